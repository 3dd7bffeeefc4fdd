#pragma once

#include <QComboBox>
#include <QLabel>
#include <QListWidget>
#include <QVBoxLayout>
#include "app/gui/listing/listing_editor.h"
#include "core/sass/listing.h"

namespace warpslot {

/// Opens SASS, chooses its target, kernel, loop and branches, and edits it.
class ListingTab : public QWidget {
 public:
  explicit ListingTab(Workspace& workspace);

  /// Reads in the background, then runs the listing's default kernel.
  void open(const std::filesystem::path& path);
  /// For the file that the scenario's kernel already came from: only fills the lists.
  void offerKernelsOf(const std::filesystem::path& path);
  bool isBusy() const { return reading_.busy(); }

  /// Further controls, beside the Open button and under the editor.
  void addOpener(QWidget* control) { openers_->addWidget(control, 1); }
  void addBelowEditor(QWidget* control) { layout_->addWidget(control); }

 private:
  struct Opened {
    std::shared_ptr<const Listing> listing;
    std::optional<Kernel> kernel;
  };

  void read(std::function<Listing()> load, bool runIt);
  void take(Result<Opened> opened);
  void chooseKernel(const KernelEntry& entry);
  void chooseTarget(const std::string& target);
  void follow();
  void showKernels(const Kernel& kernel);
  void showPath(const Kernel& kernel);

  Workspace& workspace_;
  std::shared_ptr<const Listing> listing_;
  QVBoxLayout* layout_;
  QHBoxLayout* openers_;
  QComboBox* targets_;
  QComboBox* kernels_;
  QComboBox* loops_;
  ListingEditor* editor_;
  QLabel* status_;
  QLabel* problem_;
  QListWidget* branches_;
  int loopLine_ = 0;
  LatestJob<Result<Opened>> reading_;
};

}  // namespace warpslot
