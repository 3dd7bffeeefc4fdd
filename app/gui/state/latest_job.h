#pragma once

#include <QObject>
#include <QThreadPool>
#include <atomic>
#include <functional>
#include <memory>
#include <optional>

namespace warpslot {

/// Work off the GUI thread, of which only the newest request matters. One piece runs at a time and one waits.
template <typename T>
class LatestJob {
 public:
  /// Work may look at its argument, and give up once that is true.
  using Work = std::function<T(const std::atomic<bool>&)>;
  /// While a slider moves, an overtaken result is still the best picture there is; other work is just dropped.
  enum class Overtaken { Deliver, Drop };

  /// `deliver` runs on the thread that made this job.
  LatestJob(Overtaken overtaken, std::function<void(T)> deliver) : overtaken_(overtaken), deliver_(std::move(deliver)) {
    pool_.setMaxThreadCount(1);
  }
  LatestJob(const LatestJob&) = delete;
  LatestJob& operator=(const LatestJob&) = delete;
  ~LatestJob() {
    cancel();
    pool_.waitForDone();
  }

  void request(Work work) {
    waiting_ = std::move(work);
    if (overtaken_ == Overtaken::Drop) cancelled_ = true;
    if (!running_) startNext();
  }
  void cancel() {
    waiting_ = nullptr;
    cancelled_ = true;
  }
  bool busy() const { return running_; }

 private:
  void startNext() {
    running_ = true;
    cancelled_ = false;
    pool_.start([this, work = std::exchange(waiting_, nullptr)] {
      result_.emplace(work(cancelled_));
      finished_.store(true, std::memory_order_release);
      QMetaObject::invokeMethod(
          &pool_, [this] { finish(); }, Qt::QueuedConnection);
    });
  }

  void finish() {
    if (!finished_.exchange(false, std::memory_order_acquire)) return;
    std::optional<T> result = std::exchange(result_, std::nullopt);
    const bool wanted = !cancelled_;
    running_ = false;
    if (waiting_) startNext();
    if (wanted) deliver_(*std::move(result));
  }

  Overtaken overtaken_;
  std::function<void(T)> deliver_;
  Work waiting_;
  bool running_ = false;
  std::atomic<bool> cancelled_ = false;
  std::atomic<bool> finished_ = false;
  std::optional<T> result_;
  QThreadPool pool_;
};

}  // namespace warpslot
