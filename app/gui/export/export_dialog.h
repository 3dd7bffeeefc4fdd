#pragma once

#include <QComboBox>
#include <QDialog>
#include <QDoubleSpinBox>
#include <QLabel>
#include <QLineEdit>
#include <QSpinBox>
#include "app/gui/state/workspace.h"
#include "views/export/page.h"
#include "views/figure/catalogue.h"

namespace warpslot {

/// Chooses what a figure shows and how it looks, with a preview, then saves or copies it.
class ExportDialog : public QDialog {
 public:
  /// Starts from what is on screen. The subject is a snapshot, which later edits leave alone.
  ExportDialog(QWidget* parent, Subject subject, const FigureKind& kind, const Viewpoint& viewpoint,
               const Theme& theme);

 protected:
  void resizeEvent(QResizeEvent* event) override;

 private:
  QLayout* makeOptions();
  QLayout* makeButtons();
  void showKind();
  PageOptions options() const;
  void refresh();
  void browse();
  void save();
  void copy();

  Subject subject_;
  Viewpoint viewpoint_;
  std::unique_ptr<Figure> figure_;
  QComboBox* view_;
  QComboBox* partition_;
  QLineEdit* title_;
  QLabel* rangeLabel_;
  QSpinBox* first_;
  QSpinBox* last_;
  QComboBox* theme_;
  QComboBox* background_;
  QSpinBox* width_;
  QComboBox* format_;
  QDoubleSpinBox* scale_;
  QLineEdit* file_;
  QLabel* preview_;
  QLabel* status_;
};

}  // namespace warpslot
