#include "base/channel.hpp"

#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>
#include <cstdint>
#include <cstring>

namespace hone::base {
namespace {

using Length = std::uint32_t;

// Repeats a call that a signal interrupted. Transferring nothing means that the other end has closed.
template <typename Call>
std::size_t transfer(Call call) {
  for (;;) {
    const ssize_t count = call();
    if (count > 0) return count;
    if (count == 0 || errno != EINTR) throw ChannelError("the other process is gone or does not answer");
  }
}

// One byte, with room for a handle to travel beside it.
class Parcel {
 public:
  Parcel() {
    message.msg_iov = &data_;
    message.msg_iovlen = 1;
    message.msg_control = control_;
    message.msg_controllen = sizeof control_;
  }
  Parcel(const Parcel&) = delete;
  Parcel& operator=(const Parcel&) = delete;

  msghdr message{};

 private:
  char byte_ = 0;
  iovec data_{&byte_, 1};
  alignas(cmsghdr) char control_[CMSG_SPACE(sizeof(int))] = {};
};

}  // namespace

std::pair<Channel, Channel> Channel::make_pair() {
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) throw ChannelError("cannot make a channel");
  return {Channel(Handle(ends[0])), Channel(Handle(ends[1]))};
}

std::string Channel::frame(std::string_view message) {
  const auto length = static_cast<Length>(message.size());
  if (length != message.size()) throw ChannelError("the message is too long");
  return std::string(reinterpret_cast<const char*>(&length), sizeof length).append(message);
}

void Channel::send(std::string_view message) {
  const std::string bytes = frame(message);
  for (std::string_view rest = bytes; !rest.empty();) {
    rest.remove_prefix(transfer([&] { return ::send(socket_.number(), rest.data(), rest.size(), MSG_NOSIGNAL); }));
  }
}

std::string Channel::receive() {
  Length length = 0;
  receive_exactly({reinterpret_cast<char*>(&length), sizeof length});
  std::string message(length, '\0');
  receive_exactly(message);
  return message;
}

void Channel::receive_exactly(std::span<char> bytes) {
  while (!bytes.empty())
    bytes = bytes.subspan(transfer([&] { return read(socket_.number(), bytes.data(), bytes.size()); }));
}

void Channel::send_channel(const Channel& channel) {
  Parcel parcel;
  const int number = channel.socket_.number();
  cmsghdr* header = CMSG_FIRSTHDR(&parcel.message);
  header->cmsg_len = CMSG_LEN(sizeof number);
  header->cmsg_level = SOL_SOCKET;
  header->cmsg_type = SCM_RIGHTS;
  std::memcpy(CMSG_DATA(header), &number, sizeof number);
  transfer([&] { return sendmsg(socket_.number(), &parcel.message, MSG_NOSIGNAL); });
}

Channel Channel::receive_channel() {
  Parcel parcel;
  transfer([&] { return recvmsg(socket_.number(), &parcel.message, MSG_CMSG_CLOEXEC); });
  const cmsghdr* header = CMSG_FIRSTHDR(&parcel.message);
  if (header == nullptr || header->cmsg_type != SCM_RIGHTS) throw ChannelError("no channel came");
  int number = -1;
  std::memcpy(&number, CMSG_DATA(header), sizeof number);
  return Channel(Handle(number));
}

void Channel::set_timeout(std::chrono::seconds timeout) {
  const timeval time{.tv_sec = static_cast<time_t>(timeout.count())};
  for (const int direction : {SO_RCVTIMEO, SO_SNDTIMEO}) {
    if (setsockopt(socket_.number(), SOL_SOCKET, direction, &time, sizeof time) != 0)
      throw ChannelError("cannot set a timeout");
  }
}

bool Channel::leads_to_this_user() const {
  ucred peer{};
  socklen_t size = sizeof peer;
  return getsockopt(socket_.number(), SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 && peer.uid == geteuid();
}

std::vector<bool> wait_for_input(std::span<const Handle* const> handles, std::chrono::milliseconds timeout) {
  std::vector<pollfd> watched;
  for (const Handle* handle : handles) watched.push_back({handle->number(), POLLIN, 0});
  poll(watched.data(), watched.size(), static_cast<int>(timeout.count()));
  std::vector<bool> is_ready(watched.size());
  for (std::size_t i = 0; i < watched.size(); ++i) is_ready[i] = watched[i].revents != 0;
  return is_ready;
}

}  // namespace hone::base
