#include "app/gui/lessons/lesson_panel.h"

#include "app/gui/controls/parts.h"
#include "app/gui/lessons/step_card.h"

namespace warpslot {

LessonPanel::LessonPanel(LessonSession& session, const std::function<void()>& chooseLesson)
    : session_(session),
      lesson_(named(plainLabel({}, "muted"), "lesson-title", "")),
      steps_(comboBox("lesson-steps", "Step", "quiet")),
      title_(named(plainLabel({}, "title"), "lesson-step-title", "")),
      card_(new StepCard(session, "lesson", false)),
      invitation_(plainLabel("Try it", "muted")) {
  auto* body = new QFrame;
  QVBoxLayout* words = scrollingCard(body);
  QVBoxLayout* layout = column(this, 8);
  layout->addWidget(body, 1);
  layout->addLayout(makeFoot(chooseLesson));

  QPushButton* leave = named(button(
                                 "Leave the lesson", [this] { session_.close(); }, "link"),
                             "lesson-leave", "Leave the lesson");
  leave->setToolTip("Keeps this scenario, with every control");
  QHBoxLayout* head = row(nullptr, 6);
  head->addWidget(steps_);
  head->addStretch(1);
  head->addWidget(leave);
  words->addLayout(head);
  words->addWidget(lesson_);
  words->addWidget(title_);
  words->addWidget(card_);
  words->addSpacing(8);
  words->addWidget(invitation_);
  words->addWidget(stepControls(session, false));
  words->addStretch(1);

  connect(steps_, &QComboBox::activated, this, [this](int index) { session_.goTo(index); });
  connect(&session, &LessonSession::changed, this, &LessonPanel::follow);
  follow();
}

QLayout* LessonPanel::makeFoot(const std::function<void()>& chooseLesson) {
  back_ = named(button("Back", [this] { session_.back(); }), "lesson-back", "Back");
  back_->setToolTip("Page Up");
  replay_ = named(button("Replay", [this] { session_.replay(); }), "lesson-replay", "Replay");
  replay_->setToolTip("Puts the step's own settings back, and plays it again");
  const auto goOn = [=, this] { session_.atEnd() ? chooseLesson() : session_.next(); };
  next_ = named(button({}, goOn, "primary"), "lesson-next", "");
  next_->setToolTip("Page Down");
  QHBoxLayout* foot = row(nullptr, 6);
  foot->addWidget(back_);
  foot->addWidget(replay_);
  foot->addWidget(next_, 1);
  return foot;
}

void LessonPanel::resizeEvent(QResizeEvent* /*event*/) {
  const int pixels = std::clamp(std::min(width() / 22, height() / 40), 14, 20);
  title_->setStyleSheet(QString("font-size: %1px").arg(pixels + 4));
  card_->setStyleSheet(QString("QLabel, QLineEdit { font-size: %1px }").arg(pixels));
}

QWidget* LessonPanel::wantedFocus() const {
  return card_->guessField();
}

void LessonPanel::follow() {
  if (!session_.lesson()) return;
  const std::vector<Step>& steps = session_.lesson()->steps;
  QList<std::pair<QString, QVariant>> items;
  for (int i = 0; i < std::ssize(steps); ++i) items.append({qs(fmt::format("Step {} of {}", i + 1, steps.size())), i});
  fillCombo(steps_, items, session_.index());
  lesson_->setText(qs(session_.lesson()->title));
  title_->setText(qs(session_.step().title));
  invitation_->setVisible(!session_.isAsking() && !session_.step().staging.controls.empty());
  back_->setEnabled(!session_.atStart());
  replay_->setEnabled(session_.staged() != nullptr);
  next_->setText(session_.isAsking() ? "Show the answer" : session_.atEnd() ? "Choose another lesson" : "Next");
  next_->setAccessibleName(next_->text());
}

}  // namespace warpslot
