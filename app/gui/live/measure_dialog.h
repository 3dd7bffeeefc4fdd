#pragma once

#include <QComboBox>
#include <QDialog>
#include <QLabel>
#include <QLineEdit>
#include <QSpinBox>

#include "app/gui/live/lab.h"

namespace warpslot {

/// Where the GPU is, what to measure on it, and recordings. Every change goes straight into the user's settings.
class MeasureDialog : public QDialog {
 public:
  MeasureDialog(Lab& lab, QWidget* parent);

 private:
  QLayout* makeConnection();
  QLayout* makeRecordings();
  void keepConnection();
  void findGpus();
  void showGpus(const std::vector<GpuInfo>& gpus);
  void follow();

  Lab& lab_;
  QLineEdit* host_;
  QLineEdit* prefix_;
  QLineEdit* program_;
  QComboBox* gpu_;
  QSpinBox* seconds_;
  QLabel* command_;
  QLabel* searchProblem_;
  QPushButton* find_;
  QPushButton* sweep_;
  QPushButton* save_;
  QLabel* origin_;
  QComboBox* recorded_;
  std::shared_ptr<const Recording> listed_;
  ChildRun search_;
};

/// Each asks for a file, and shows what goes wrong.
void askToOpenRecording(Lab& lab, QWidget* parent);
void askToSaveRecording(const Lab& lab, QWidget* parent);

}  // namespace warpslot
