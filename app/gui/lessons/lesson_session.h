#pragma once

#include "app/gui/state/workspace.h"
#include "core/lessons/lesson.h"

namespace warpslot {

/// Where the user is in a lesson. It puts each step's scenario into the workspace and plays it. While a step asks its
/// question, its starting point or the step before is on show, so that nothing gives the answer away.
class LessonSession : public QObject {
  Q_OBJECT

 public:
  struct Reply {
    int choice = -1;
    QString guess;
  };

  LessonSession(Workspace& workspace, QObject* parent);

  Workspace& workspace() { return workspace_; }
  void open(std::shared_ptr<const Lesson> lesson, int index = 0);
  /// The scenario stays, to be explored. Opening another document closes the lesson too.
  void close();
  /// Null while none is open; all that follows needs one.
  const std::shared_ptr<const Lesson>& lesson() const { return lesson_; }

  int index() const { return index_; }
  const Step& step() const { return lesson_->steps[index_]; }
  bool isAsking() const { return step().question && !revealed_; }
  bool atStart() const { return index_ == 0 && (isAsking() || !step().question); }
  bool atEnd() const { return index_ + 1 == std::ssize(lesson_->steps) && !isAsking(); }
  /// Nothing until its numbers have been worked out.
  const std::optional<Result<WorkedStep>>& words() const { return words_[index_]; }
  /// The step whose scenario is on show; null while the first step asks.
  const Step* staged() const;
  /// The workspace still has the results of what came before the staged step.
  bool isAwaited() const { return awaited_; }
  /// Its words and its picture have both arrived.
  bool isReady() const { return words() && !awaited_; }
  /// The cycles that the staged step plays.
  Cycle stagedCycles() const;

  const Reply& reply() const { return replies_[index_]; }
  void setReply(Reply reply);
  /// To the answer, or else to the next step.
  void next();
  /// Undoes next().
  void back();
  void goTo(int index, bool revealed = false);
  /// The staged step as it is written, from its first cycle.
  void replay();

 Q_SIGNALS:
  /// The lesson, the place in it, the words or the reply.
  void changed();
  /// The staged step has been simulated, or has played to its end: views should now be set as it says.
  void stagingDue();

 private:
  void requestWords();
  void startPlaying();
  void stopAtEnd();

  Workspace& workspace_;
  std::shared_ptr<const Lesson> lesson_;
  int index_ = 0;
  bool revealed_ = false;
  std::vector<std::optional<Result<WorkedStep>>> words_;
  std::vector<Reply> replies_;
  const Step* shown_ = nullptr;
  bool resetting_ = false;
  bool awaited_ = false;
  std::optional<Cycle> stopAt_;
  std::shared_ptr<OutcomeCache> cache_;
  LatestJob<std::pair<int, Result<WorkedStep>>> working_;
};

}  // namespace warpslot
