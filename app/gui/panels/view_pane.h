#pragma once

#include <QComboBox>
#include <QFrame>
#include <QLabel>
#include <QTabBar>
#include "app/gui/panels/live_figure.h"

namespace warpslot {

/// A card with one figure and the means to choose it. Slot views are chosen by tabs, all others from a list.
class ViewPane : public QFrame {
  Q_OBJECT

 public:
  enum class Holds { Diagrams, SlotViews };
  ViewPane(Workspace& workspace, Holds holds);

  LiveFigure& view() { return *view_; }
  bool holds(const FigureKind& kind) const;

 private:
  QWidget* makeChooser();
  void addZoomButtons(QBoxLayout& header);
  void follow();

  Workspace& workspace_;
  Holds holds_;
  std::vector<const FigureKind*> kinds_;
  LiveFigure* view_ = nullptr;
  QTabBar* tabs_ = nullptr;
  QComboBox* list_ = nullptr;
  QLabel* note_;
  QComboBox* chips_;
  QComboBox* partitions_;
};

}  // namespace warpslot
