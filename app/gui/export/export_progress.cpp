#include "app/gui/export/export_progress.h"

#include <QProgressBar>
#include "app/gui/controls/parts.h"

namespace warpslot {

ExportProgress::ExportProgress(QWidget* parent, std::unique_ptr<ExportJob> job)
    : QDialog(parent),
      job_(std::move(job)),
      working_(decltype(working_)::Overtaken::Drop, [this](const std::string& problem) { conclude(problem); }) {
  named(this, "export-progress", "Export in progress");
  setWindowTitle("Exporting");
  setAttribute(Qt::WA_DeleteOnClose);
  setMinimumWidth(380);
  QVBoxLayout* layout = column(this, 12, {16, 16, 16, 16});
  auto* bar = named(new QProgressBar, "export-progress-bar", "Progress");
  layout->addWidget(plainLabel("Writing " + QString::fromStdU16String(job_->path().u16string())));
  layout->addWidget(bar);
  layout->addWidget(named(button("Cancel", [this] { reject(); }), "export-cancel", "Cancel the export"), 0,
                    Qt::AlignRight);
  connect(&ticker_, &QTimer::timeout, bar, [=, this] { bar->setValue(static_cast<int>(100 * share_)); });
  connect(this, &QDialog::rejected, this, [this] { working_.cancel(); });
  ticker_.start(100);

  working_.request([this](const std::atomic<bool>& cancelled) -> std::string {
    try {
      job_->work([&](double share) {
        if (cancelled) throw ExportCancelled();
        share_ = share;
      });
      return "";
    } catch (const std::runtime_error& error) {
      return error.what();
    } catch (const std::bad_alloc&) {
      return "There is not enough memory for this export.";
    }
  });
}

void ExportProgress::conclude(const std::string& problem) {
  reportingProblems(parentWidget(), "Cannot export", [&] {
    if (!problem.empty()) throw InputError(problem);
    job_->finish();
  });
  accept();
}

}  // namespace warpslot
