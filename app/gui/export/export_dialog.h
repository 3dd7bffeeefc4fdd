#pragma once

#include <QComboBox>
#include <QDialog>
#include <QDoubleSpinBox>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QSpinBox>
#include "views/export/export_request.h"

namespace warpslot {

class LiveFigure;

/// A picture of what a view has in sight.
ExportRequest requestShowing(Subject subject, const LiveFigure& view, const Theme& theme);

/// Chooses a format, what it shows and how it looks, with a preview, then saves or copies it.
class ExportDialog : public QDialog {
 public:
  /// Starts from what is on screen, as `start` has it, with the playhead in its page's viewpoint.
  ExportDialog(QWidget* parent, ExportRequest start);

 protected:
  void resizeEvent(QResizeEvent* event) override;

 private:
  void fillChoices();
  QLayout* makeOptions();
  QLayout* makeButtons();
  ExportFormat format() const;
  ExportRequest request() const;
  void showFormat();
  /// Makes the figures anew. The range is kept while it counts the same thing.
  void showViews(bool keepRange);
  void showRange(CycleRange range);
  void refresh();
  void browse();
  void followFileName();
  void save();
  void copy();

  ExportRequest start_;
  std::string rangeKind_;
  QFormLayout* form_;
  QComboBox* format_;
  QComboBox* view_;
  QComboBox* below_;
  QComboBox* partition_;
  QLabel* rangeLabel_;
  QSpinBox* first_;
  QSpinBox* last_;
  QDoubleSpinBox* speed_;
  QLineEdit* title_;
  QComboBox* theme_;
  QComboBox* background_;
  QSpinBox* width_;
  QDoubleSpinBox* scale_;
  QLineEdit* file_;
  QLabel* preview_;
  QLabel* status_;
  QWidget* copy_ = nullptr;
};

}  // namespace warpslot
