#pragma once

#include <QByteArray>
#include "core/export/progress.h"
#include "core/lessons/lesson.h"
#include "views/export/export_request.h"

namespace warpslot {

/// With the step's views, partition and cycles. Its subject is not made here.
ExportRequest stagedAs(ExportRequest request, const Staging& staging);
/// Simulated, with any measurement and, if a view needs one, a sweep. Refuses what a chip cannot run.
Subject subjectOf(const Step& step, const OverlayFinder& findOverlay);

/// A lesson with every step simulated, which any thread may do.
struct Handout {
  Handout(std::shared_ptr<const Lesson> whole, const OverlayFinder& findOverlay, const ProgressReport& progress);

  /// On the GUI thread. Each answer stands on the sheet after its question.
  QByteArray pdf() const;

  std::shared_ptr<const Lesson> lesson;
  std::vector<WorkedStep> words;
  std::vector<Subject> subjects;
};

}  // namespace warpslot
