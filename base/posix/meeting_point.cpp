#include "base/meeting_point.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include <cerrno>
#include <optional>
#include <thread>

#include "base/environment.hpp"
#include "base/posix/channel.hpp"

namespace hone::base {
namespace {

constexpr int max_lock_attempts = 500;
constexpr std::chrono::milliseconds lock_retry_time{2};

std::string parent_folder() {
  for (const char* name : {"XDG_RUNTIME_DIR", "TMPDIR"}) {
    if (std::string folder = variable(name); folder.starts_with('/')) return folder;
  }
  return "/tmp";
}

// Through the open folder: its path may be too long for an address, and may lead elsewhere since it was checked.
class Address {
 public:
  Address(const Handle& folder, const std::string& name) {
    address_.sun_family = AF_UNIX;
    ("/proc/self/fd/" + std::to_string(folder.number()) + "/" + name)
        .copy(address_.sun_path, sizeof address_.sun_path - 1);
  }

  bool connect(const Handle& socket) const { return ::connect(socket.number(), generic(), sizeof address_) == 0; }
  bool bind(const Handle& socket) const { return ::bind(socket.number(), generic(), sizeof address_) == 0; }

 private:
  [[nodiscard]] const sockaddr* generic() const { return reinterpret_cast<const sockaddr*>(&address_); }

  sockaddr_un address_{};
};

Handle make_socket() { return Handle(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0)); }

// It gives up in the end, since the holder may be suspended.
class FolderLock {
 public:
  explicit FolderLock(const Handle& folder) : folder_(folder) {
    for (int attempt = 0; flock(folder.number(), LOCK_EX | LOCK_NB) != 0; ++attempt) {
      if (errno != EWOULDBLOCK || attempt == max_lock_attempts) throw ChannelError("cannot lock the folder");
      std::this_thread::sleep_for(lock_retry_time);
    }
  }
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;
  ~FolderLock() { flock(folder_.number(), LOCK_UN); }

 private:
  const Handle& folder_;
};

// "hone-UID" in $XDG_RUNTIME_DIR, $TMPDIR or /tmp. It is made if need be.
class MeetingFolder {
 public:
  // Throws ChannelError, also if the folder is a link, another user's, or open to others.
  MeetingFolder();

  // Of callers that race, one starts the listener.
  [[nodiscard]] Channel connect_or_start(const std::string& name, const StartListener& start) const;

 private:
  // Nothing unless a process of this user listens.
  [[nodiscard]] std::optional<Channel> connect(const std::string& name) const;

  std::string path_;
  Handle folder_;
};

MeetingFolder::MeetingFolder() : path_(parent_folder() + "/hone-" + std::to_string(geteuid())) {
  const auto open_folder = [&] { return Handle(open(path_.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC)); };
  folder_ = open_folder();
  if (!folder_) {
    mkdir(path_.c_str(), S_IRWXU);
    folder_ = open_folder();
  }
  struct stat status{};
  if (fstat(folder_.number(), &status) != 0 || status.st_uid != geteuid() ||
      (status.st_mode & (S_IRWXG | S_IRWXO)) != 0) {
    throw ChannelError("'" + path_ + "' is no private folder");
  }
}

std::optional<Channel> MeetingFolder::connect(const std::string& name) const {
  Handle socket = make_socket();
  if (!Address(folder_, name).connect(socket) || fcntl(socket.number(), F_SETFL, 0) != 0) return std::nullopt;
  Channel channel(std::move(socket));
  return leads_to_this_user(channel) ? std::optional(std::move(channel)) : std::nullopt;
}

Channel MeetingFolder::connect_or_start(const std::string& name, const StartListener& start) const {
  if (auto channel = connect(name)) return std::move(*channel);
  const Handle listening = make_socket();
  {
    const FolderLock lock(folder_);
    if (auto channel = connect(name)) return std::move(*channel);
    unlinkat(folder_.number(), name.c_str(), 0);  // what a killed listener left
    if (!Address(folder_, name).bind(listening) || listen(listening.number(), SOMAXCONN) != 0) {
      throw ChannelError("cannot listen in '" + path_ + "'");
    }
  }
  // From here on callers queue, while the listener starts.
  try {
    std::optional<Channel> channel = connect(name);
    if (!channel) throw ChannelError("cannot connect in '" + path_ + "'");
    start(listening, path_ + "/" + name);
    return std::move(*channel);
  } catch (...) {
    unlinkat(folder_.number(), name.c_str(), 0);
    throw;
  }
}

}  // namespace

Channel connect_or_start(const std::string& name, const StartListener& start) {
  return MeetingFolder().connect_or_start(name, start);
}

}  // namespace hone::base
