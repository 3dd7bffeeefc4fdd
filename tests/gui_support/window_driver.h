#pragma once

#include <gtest/gtest.h>
#include <QMessageBox>
#include <QTest>
#include "app/gui/panels/live_figure.h"
#include "app/gui/window/features.h"
#include "core/scenario/presets.h"

namespace warpslot::test {

/// The real window, shown and paused, and what a user does to it.
class WindowDriver {
 public:
  explicit WindowDriver(Scenario scenario = welcomeScenario(), QSize size = {1280, 720});

  MainWindow& window() { return *window_; }
  Workspace& workspace() { return window_->workspace(); }
  const Scenario& scenario() { return workspace().scenario(); }

  /// By object name. Throws if there is none.
  template <typename T = QWidget>
  T& find(const QString& name) {
    T* found = window_->findChild<T*>(name);
    if (found == nullptr) throw std::logic_error("the window has no " + name.toStdString());
    return *found;
  }

  /// Until every simulation has arrived.
  void settle();
  void click(const QString& name);
  /// Presses on the handle, moves in steps and lets go.
  void drag(const QString& slider, int value);
  /// Picks a list's item by its text, as the keyboard would.
  void choose(const QString& combo, const QString& text);
  void chooseChip(int index, const QString& product);
  void type(const QString& name, const QString& text);
  /// To whatever has the focus.
  void press(Qt::Key key, Qt::KeyboardModifiers modifiers = {});
  /// On a cell of the slot view; `row` counts through all chips.
  void clickCell(int row, Cycle column);
  std::string textOf(const QString& label);
  /// The text of the message box that is open, which is then closed; empty if there is none.
  std::string takeProblem();
  /// Presses this button on the next message box that blocks.
  void answerNextQuestion(QMessageBox::StandardButton answer);

 private:
  std::unique_ptr<MainWindow> window_;
};

}  // namespace warpslot::test
