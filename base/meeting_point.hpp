// Where processes of one user find each other: named sockets in a folder that no one else can enter.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "base/channel.hpp"

namespace hone::base {

// "hone-UID" in $XDG_RUNTIME_DIR, $TMPDIR or /tmp. It is made if need be.
class MeetingFolder {
 public:
  // Throws ChannelError, also if the folder is a link, another user's, or open to others.
  MeetingFolder();

  // Nothing unless a process of this user listens.
  [[nodiscard]] std::optional<Channel> connect(const std::string& name) const;

  // Where none listens, makes the socket and gives it, with its path, to `start`, which must pass it to a Listener in
  // another process. Of callers that race, one does so. Throws ChannelError.
  Channel connect_or_start(const std::string& name,
                           const std::function<void(const Handle&, const std::string&)>& start) const;

 private:
  std::string path_;
  Handle folder_;
};

// Removes its socket when it ends, and the folder if that is then empty.
class Listener {
 public:
  Listener(Handle socket, std::string path);
  Listener(const Listener&) = delete;
  Listener& operator=(const Listener&) = delete;
  ~Listener();

  // Nothing if no one waits, or if it is another user.
  std::optional<Channel> accept();
  [[nodiscard]] const Handle& handle() const { return socket_; }

 private:
  Handle socket_;
  std::string path_;
  std::string identity_;
};

}  // namespace hone::base
