#include "views/export/export_job.h"

#include "core/base/files.h"
#include "core/export/trace_files.h"
#include "views/export/page_formats.h"
#include "views/export/replay.h"
#include "views/export/worksheet.h"

namespace warpslot {

ExportJob::ExportJob(ExportRequest request) : scene_(std::move(request)) {
  if (scene_.request().format != ExportFormat::Frames) {
    const std::filesystem::path folder = std::filesystem::absolute(path()).parent_path();
    if (!is_directory(folder)) refuse("cannot write {}: there is no folder {}", path().string(), folder.string());
    if (is_directory(path())) refuse("cannot write {}: it is a folder", path().string());
  }
  planWork();
}

void ExportJob::planWork() {
  const ExportRequest& request = scene_.request();
  if (request.isAnimation()) animation_.emplace(scene_);
  std::vector<const Trace*> traces;
  for (const ChipRun& run : request.subject.analysis->runs) traces.push_back(run.trace.get());
  switch (request.format) {
    case ExportFormat::Gif:
      work_ = [this](const ProgressReport& progress) { bytes_ = animation_->gif(progress); };
      break;
    case ExportFormat::Frames:
      frames_.emplace(path());
      work_ = [this](const ProgressReport& progress) { animation_->writeFrames(*frames_, progress); };
      break;
    case ExportFormat::Handout:
      if (!request.lesson) refuse("a handout is made from a lesson, and none is chosen");
      work_ = [&](const ProgressReport& progress) { handout_.emplace(request.lesson, request.findOverlay, progress); };
      break;
    case ExportFormat::Html:
      checkReplaySize(scene_);
      work_ = [this](const ProgressReport& progress) { bytes_ = replayHtml(scene_, progress); };
      break;
    case ExportFormat::Csv:
      checkCsvSize(traces, scene_.range());
      work_ = [=, this](const ProgressReport& progress) { bytes_ = traceCsv(traces, scene_.range(), progress); };
      break;
    case ExportFormat::Perfetto:
      checkPerfettoSize(traces, scene_.range());
      work_ = [=, this](const ProgressReport& progress) { bytes_ = perfettoTrace(traces, scene_.range(), progress); };
      break;
    default:
      break;
  }
}

void ExportJob::work(const ProgressReport& progress) {
  if (work_) work_(progress);
  progress(1);
}

QByteArray ExportJob::pictureBytes() const {
  switch (scene_.request().format) {
    case ExportFormat::Svg:
      return pageSvg(scene_.page());
    case ExportFormat::Pdf:
      return pagePdf(scene_.page());
    case ExportFormat::Worksheet:
      return worksheetPdf(scene_);
    case ExportFormat::Handout:
      return handout_.value().pdf();
    default:
      return pagePng(scene_.page(), scene_.request().scale);
  }
}

void ExportJob::finish() {
  if (frames_) {
    frames_->publish();
    return;
  }
  if (!bytes_) bytes_ = pictureBytes().toStdString();
  writeAtomically(path(), *bytes_);
}

}  // namespace warpslot
