#include "base/posix/channel.hpp"

#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

namespace hone::base {
namespace {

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

std::size_t Channel::send_some(std::string_view bytes) {
  return transfer([&] { return ::send(socket_.number(), bytes.data(), bytes.size(), MSG_NOSIGNAL); });
}

std::size_t Channel::receive_some(std::span<char> bytes) {
  return transfer([&] { return read(socket_.number(), bytes.data(), bytes.size()); });
}

void send_channel(const Channel& over, const Channel& channel) {
  Parcel parcel;
  const int number = channel.handle().number();
  cmsghdr* header = CMSG_FIRSTHDR(&parcel.message);
  header->cmsg_len = CMSG_LEN(sizeof number);
  header->cmsg_level = SOL_SOCKET;
  header->cmsg_type = SCM_RIGHTS;
  std::memcpy(CMSG_DATA(header), &number, sizeof number);
  transfer([&] { return sendmsg(over.handle().number(), &parcel.message, MSG_NOSIGNAL); });
}

Channel receive_channel(const Channel& over) {
  Parcel parcel;
  transfer([&] { return recvmsg(over.handle().number(), &parcel.message, MSG_CMSG_CLOEXEC); });
  const cmsghdr* header = CMSG_FIRSTHDR(&parcel.message);
  if (header == nullptr || header->cmsg_type != SCM_RIGHTS) throw ChannelError("no channel came");
  int number = -1;
  std::memcpy(&number, CMSG_DATA(header), sizeof number);
  return Channel(Handle(number));
}

void Channel::set_timeout(std::chrono::seconds timeout) {
  timeout_ = timeout;
  const timeval time{.tv_sec = static_cast<time_t>(timeout.count())};
  for (const int direction : {SO_RCVTIMEO, SO_SNDTIMEO}) {
    if (setsockopt(socket_.number(), SOL_SOCKET, direction, &time, sizeof time) != 0)
      throw ChannelError("cannot set a timeout");
  }
}

bool leads_to_this_user(const Channel& channel) {
  ucred peer{};
  socklen_t size = sizeof peer;
  return getsockopt(channel.handle().number(), SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 && peer.uid == geteuid();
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
