#pragma once

#include <QFrame>
#include <QTabBar>
#include <QVBoxLayout>
#include "app/gui/state/workspace.h"

namespace warpslot {

/// What runs: a tab for each source of instructions, then the settings that they share.
class WorkloadPanel : public QFrame {
 public:
  explicit WorkloadPanel(Workspace& workspace);
  /// In the order of Source's enumerators.
  void addSource(const QString& title, QWidget* tab);

 private:
  void addSettings(QVBoxLayout& layout);
  void follow();

  Document& document_;
  QTabBar* tabs_;
  QVBoxLayout* sources_;
  QVBoxLayout* layout_;
};

}  // namespace warpslot
