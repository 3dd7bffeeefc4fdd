#pragma once

#include <QDialog>
#include <QTimer>
#include "app/gui/state/latest_job.h"
#include "views/export/export_job.h"

namespace warpslot {

/// Runs a long export off the GUI thread while the user goes on. Closing it cancels; it deletes itself.
class ExportProgress : public QDialog {
 public:
  ExportProgress(QWidget* parent, std::unique_ptr<ExportJob> job);

 private:
  void conclude(const std::string& problem);

  std::unique_ptr<ExportJob> job_;
  std::atomic<double> share_ = 0;
  QTimer ticker_;
  LatestJob<std::string> working_;  // last, so that it is waited for before the rest goes
};

}  // namespace warpslot
