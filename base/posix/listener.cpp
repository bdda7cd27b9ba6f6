// A listener keeps a pool of copies of itself, and hands each caller to one of them.

#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <list>

#include "base/files.hpp"
#include "base/meeting_point.hpp"
#include "base/posix/channel.hpp"
#include "base/posix/service.hpp"

namespace hone::base {
namespace {

using Clock = std::chrono::steady_clock;

// A caller beyond these does its own work.
constexpr std::size_t max_workers = 256;
constexpr std::chrono::seconds max_worker_idle_time{1};
constexpr std::chrono::milliseconds time_between_checks{250};

void work(Channel& server, const Listener::Answer& answer) {
  try {
    for (;;) {
      Channel caller = receive_channel(server);
      if (!answer(caller)) return;
      server.send("idle");
    }
  } catch (const ChannelError&) {
    return;  // dismissed, or left by the caller
  }
}

class Copy {
 public:
  // Throws ChannelError.
  explicit Copy(const Listener::Answer& answer) {
    std::pair<Channel, Channel> ends = Channel::make_pair();
    const auto process = fork_service(ends.second.handle(), [&] { work(ends.second, answer); });
    if (!process) throw ChannelError("cannot start a worker");
    process_ = *process;
    channel_ = std::move(ends.first);
  }
  Copy(const Copy&) = delete;
  Copy& operator=(const Copy&) = delete;
  // Only for one that is idle or has ended, so the wait is short.
  ~Copy() {
    channel_.reset();
    ended_in_crash(process_);
  }

  // These two throw ChannelError if the worker has ended.
  void assign(const Channel& caller) {
    send_channel(*channel_, caller);
    idle_since_.reset();
  }
  void take_report() {
    channel_->receive();
    idle_since_ = Clock::now();
  }

  [[nodiscard]] const Handle& handle() const { return channel_->handle(); }
  [[nodiscard]] std::optional<Clock::time_point> idle_since() const { return idle_since_; }

 private:
  std::optional<Channel> channel_;
  ProcessId process_ = 0;
  std::optional<Clock::time_point> idle_since_ = Clock::now();
};

class Pool {
 public:
  explicit Pool(const Listener::Answer& answer) : answer_(answer) {}

  [[nodiscard]] bool empty() const { return workers_.empty(); }

  // Takes the workers' reports meanwhile. Returns whether a caller waits.
  bool wait_for_caller(const Handle& listening) {
    std::vector<const Handle*> handles = {&listening};
    for (const Copy& worker : workers_) handles.push_back(&worker.handle());
    const std::vector<bool> has_input = wait_for_input(handles, time_between_checks);
    std::size_t index = 0;
    for (auto worker = workers_.begin(); worker != workers_.end();) {
      worker = stays(*worker, has_input[++index]) ? std::next(worker) : workers_.erase(worker);
    }
    return has_input[0];
  }

  // Where that fails, the caller sees its channel close.
  void assign(const Channel& caller) {
    // The one that worked last has the warmest caches, and lets the others go.
    const auto latest = std::ranges::max_element(workers_, {}, &Copy::idle_since);
    try {
      if (latest != workers_.end() && latest->idle_since()) {
        latest->assign(caller);
      } else if (workers_.size() < max_workers) {
        workers_.emplace_back(answer_).assign(caller);
      }
    } catch (const ChannelError&) {
      return;
    }
  }

 private:
  static bool stays(Copy& worker, bool has_input) {
    try {
      if (has_input) worker.take_report();
    } catch (const ChannelError&) {
      return false;
    }
    return !worker.idle_since() || Clock::now() - *worker.idle_since() < max_worker_idle_time;
  }

  const Listener::Answer& answer_;
  std::list<Copy> workers_;
};

}  // namespace

Listener::Listener(Handle socket, std::string path)
    : socket_(std::move(socket)), path_(std::move(path)), identity_(file_identity(path_)) {}

Listener::~Listener() {
  if (file_identity(path_) != identity_) return;  // a successor's by now
  unlink(path_.c_str());
  rmdir(path_.substr(0, path_.rfind('/')).c_str());
}

void Listener::serve(std::chrono::seconds idle_time, const Answer& answer) {
  Pool pool(answer);
  for (auto last_call = Clock::now(); !pool.empty() || Clock::now() - last_call < idle_time;) {
    if (!pool.wait_for_caller(socket_)) continue;
    const Channel caller(Handle(accept4(socket_.number(), nullptr, nullptr, SOCK_CLOEXEC)));
    if (!leads_to_this_user(caller)) continue;
    pool.assign(caller);
    last_call = Clock::now();
  }
}

}  // namespace hone::base
