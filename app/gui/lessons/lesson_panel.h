#pragma once

#include <QComboBox>
#include <QFrame>
#include <QLabel>
#include <QPushButton>
#include "app/gui/lessons/lesson_session.h"

namespace warpslot {

class StepCard;

/// Stands in for the workload panel during a lesson: the step's words, its sliders, and the way on.
class LessonPanel : public QFrame {
 public:
  /// `chooseLesson` is where the last step leads.
  LessonPanel(LessonSession& session, const std::function<void()>& chooseLesson);

  /// What the keyboard should go to first; null for nothing of this panel's.
  QWidget* wantedFocus() const;

 protected:
  void resizeEvent(QResizeEvent* event) override;

 private:
  QLayout* makeFoot(const std::function<void()>& chooseLesson);
  void follow();

  LessonSession& session_;
  QLabel* lesson_;
  QComboBox* steps_;
  QLabel* title_;
  StepCard* card_;
  QLabel* invitation_;
  QPushButton* back_ = nullptr;
  QPushButton* replay_ = nullptr;
  QPushButton* next_ = nullptr;
};

}  // namespace warpslot
