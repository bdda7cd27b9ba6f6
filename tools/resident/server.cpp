#include "tools/resident/server.hpp"

#include <algorithm>
#include <list>

#include "base/service.hpp"
#include "tools/resident/conversation.hpp"

namespace hone::resident {
namespace {

using Clock = std::chrono::steady_clock;

// A caller beyond these compiles by itself.
constexpr std::size_t max_workers = 256;
constexpr std::chrono::seconds max_worker_idle_time{1};
// A worker that has grown by more ends after its caller, so that neither a leak nor one large shader stays.
constexpr double max_worker_growth = 64 << 20;
// A caller that is silent for longer may be suspended. If it wakes, it compiles by itself.
constexpr std::chrono::seconds max_wait_for_caller{10};
constexpr std::chrono::milliseconds time_between_checks{250};

void work(base::Channel& server, RunGlslang run) {
  const double max_bytes = base::current_usage().peak_bytes + max_worker_growth;
  try {
    for (;;) {
      base::Channel caller = server.receive_channel();
      caller.set_timeout(max_wait_for_caller);
      answer(caller, run);
      if (base::current_usage().peak_bytes > max_bytes) return;
      server.send("idle");
    }
  } catch (const base::ChannelError&) {
    return;  // dismissed, or left by the caller
  }
}

class Worker {
 public:
  // Throws base::ChannelError.
  explicit Worker(RunGlslang run) {
    std::pair<base::Channel, base::Channel> ends = base::Channel::make_pair();
    const auto process = base::fork_service(ends.second.handle(), [&] { work(ends.second, run); });
    if (!process) throw base::ChannelError("cannot start a worker");
    process_ = *process;
    channel_ = std::move(ends.first);
  }
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  // Only for one that is idle or has ended, so the wait is short.
  ~Worker() {
    channel_.reset();
    base::ended_in_crash(process_);
  }

  // These two throw base::ChannelError if the worker has ended.
  void assign(const base::Channel& caller) {
    channel_->send_channel(caller);
    idle_since_.reset();
  }
  void take_report() {
    channel_->receive();
    idle_since_ = Clock::now();
  }

  [[nodiscard]] const base::Handle& handle() const { return channel_->handle(); }
  [[nodiscard]] std::optional<Clock::time_point> idle_since() const { return idle_since_; }

 private:
  std::optional<base::Channel> channel_;
  base::ProcessId process_ = 0;
  std::optional<Clock::time_point> idle_since_ = Clock::now();
};

class Pool {
 public:
  explicit Pool(RunGlslang run) : run_(run) {}

  [[nodiscard]] bool empty() const { return workers_.empty(); }

  // Takes the workers' reports meanwhile. Returns whether a caller waits.
  bool wait_for_caller(const base::Listener& listener) {
    std::vector<const base::Handle*> handles = {&listener.handle()};
    for (const Worker& worker : workers_) handles.push_back(&worker.handle());
    const std::vector<bool> has_input = base::wait_for_input(handles, time_between_checks);
    std::size_t index = 0;
    for (auto worker = workers_.begin(); worker != workers_.end();) {
      worker = stays(*worker, has_input[++index]) ? std::next(worker) : workers_.erase(worker);
    }
    return has_input[0];
  }

  // Where that fails, the caller sees its channel close.
  void assign(const base::Channel& caller) {
    // The one that worked last has the warmest caches, and lets the others go.
    const auto latest = std::ranges::max_element(workers_, {}, &Worker::idle_since);
    try {
      if (latest != workers_.end() && latest->idle_since()) {
        latest->assign(caller);
      } else if (workers_.size() < max_workers) {
        workers_.emplace_back(run_).assign(caller);
      }
    } catch (const base::ChannelError&) {
      return;
    }
  }

 private:
  static bool stays(Worker& worker, bool has_input) {
    try {
      if (has_input) worker.take_report();
    } catch (const base::ChannelError&) {
      return false;
    }
    return !worker.idle_since() || Clock::now() - *worker.idle_since() < max_worker_idle_time;
  }

  RunGlslang run_;
  std::list<Worker> workers_;
};

}  // namespace

void serve(base::Listener& listener, std::chrono::seconds idle_time, RunGlslang run) {
  Pool pool(run);
  for (auto last_call = Clock::now(); !pool.empty() || Clock::now() - last_call < idle_time;) {
    if (!pool.wait_for_caller(listener)) continue;
    if (const std::optional<base::Channel> caller = listener.accept()) {
      pool.assign(*caller);
      last_call = Clock::now();
    }
  }
}

}  // namespace hone::resident
