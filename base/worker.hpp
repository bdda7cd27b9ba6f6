// A child process that answers requests, so that a crash or a hang costs one request.
//
// The child is a copy of this process. Windows makes none: there the child runs the same command line from the start,
// and serves where it would first send. So there all of a process's workers need the same handler, and what comes
// before must be safe to repeat.
#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/channel.hpp"
#include "base/service.hpp"

namespace hone::base {

// The fields hold no zero byte; very long ones are cut short.
using Message = std::vector<std::string>;

class Worker {
 public:
  // Runs in the child. It may send notes of its progress before it returns the answer.
  using Handler = std::function<Message(const Message& request, const std::function<void(const Message&)>& note)>;

  struct Reply {
    Message message;       // the answer, or else the last note
    std::string accident;  // why there is no answer
    double seconds = 0;
    bool timed_out = false;
  };

  // With `times_each_step`, each note starts the timeout again.
  explicit Worker(Handler handler, bool times_each_step = false)
      : handler_(std::move(handler)), times_each_step_(times_each_step) {}
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker() { stop(); }

  // Starts the process if there is none.
  void send(const Message& request, std::chrono::duration<double> timeout);
  // The next request then gets a new process. Returns how the old one ended.
  std::string stop();
  [[nodiscard]] bool is_busy() const { return is_busy_; }

  // Blocks until a busy worker has something to read or is out of time.
  static void wait_for_any(std::span<Worker* const> workers);
  // Does not block.
  std::optional<Reply> take_reply();
  // Sends, and waits for the reply.
  Reply ask(const Message& request, std::chrono::duration<double> timeout);

 private:
  void start();
  [[nodiscard]] std::chrono::duration<double> elapsed() const { return std::chrono::steady_clock::now() - sent_; }
  Reply finish(std::string accident);

  Handler handler_;
  bool times_each_step_;
  ProcessId process_ = 0;
  std::optional<Channel> channel_;
  bool is_busy_ = false;
  std::chrono::steady_clock::time_point sent_;
  std::chrono::duration<double> timeout_{};
  std::chrono::duration<double> earlier_steps_{};
  Message latest_;
};

}  // namespace hone::base
