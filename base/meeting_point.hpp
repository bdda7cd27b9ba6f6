// Where processes of one user find each other by a name that no other user can reach: a socket in a private folder,
// or on Windows a named pipe.
#pragma once

#include <chrono>
#include <functional>
#include <string>

#include "base/channel.hpp"

namespace hone::base {

// Gets what is listened on, and its path. It must pass both to a Listener in another process.
using StartListener = std::function<void(const Handle&, const std::string&)>;

// Calls `start` where no listener can take this caller. Throws ChannelError.
Channel connect_or_start(const std::string& name, const StartListener& start);

// Leaves nothing behind when it ends.
class Listener {
 public:
  // Serves one caller, and returns whether its process should serve another. It may throw ChannelError.
  using Answer = std::function<bool(Channel&)>;

  Listener(Handle socket, std::string path);
  Listener(const Listener&) = delete;
  Listener& operator=(const Listener&) = delete;
  ~Listener();

  // Until none has called for `idle_time`. Callers at the same time each have a process: a copy of this one, which
  // must have one thread, or on Windows a listener of their own.
  void serve(std::chrono::seconds idle_time, const Answer& answer);

 private:
  Handle socket_;
  std::string path_;
  std::string identity_;
};

}  // namespace hone::base
