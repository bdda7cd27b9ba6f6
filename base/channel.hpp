// Messages between two processes on this machine, over a socket or a pipe.
#pragma once

#include <chrono>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/handle.hpp"

namespace hone::base {

// The other end is gone, silent or makes no sense, or the system has no channel to give.
class ChannelError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Every method may throw ChannelError. None raises a signal.
class Channel {
 public:
  explicit Channel(Handle socket) : socket_(std::move(socket)) {}
  static std::pair<Channel, Channel> make_pair();

  void send(std::string_view message);
  std::string receive();

  // For each wait from now on. At first there is none.
  void set_timeout(std::chrono::seconds timeout);

  [[nodiscard]] const Handle& handle() const { return socket_; }

  // The bytes that send() writes, for a signal handler to write later.
  static std::string frame(std::string_view message);

 private:
  void receive_exactly(std::span<char> bytes);
  // At least one byte.
  std::size_t send_some(std::string_view bytes);
  std::size_t receive_some(std::span<char> bytes);

  Handle socket_;
  std::chrono::seconds timeout_{};
};

// For each handle, whether reading it would not wait. Returns once that is so of any, or after `timeout`.
std::vector<bool> wait_for_input(std::span<const Handle* const> handles, std::chrono::milliseconds timeout);

}  // namespace hone::base
