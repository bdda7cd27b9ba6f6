#include "base/channel.hpp"

#include <cstdint>

namespace hone::base {
namespace {

using Length = std::uint32_t;

}  // namespace

std::string Channel::frame(std::string_view message) {
  const auto length = static_cast<Length>(message.size());
  if (length != message.size()) throw ChannelError("the message is too long");
  return std::string(reinterpret_cast<const char*>(&length), sizeof length).append(message);
}

void Channel::send(std::string_view message) {
  const std::string bytes = frame(message);
  for (std::string_view rest = bytes; !rest.empty();) rest.remove_prefix(send_some(rest));
}

std::string Channel::receive() {
  Length length = 0;
  receive_exactly({reinterpret_cast<char*>(&length), sizeof length});
  std::string message(length, '\0');
  receive_exactly(message);
  return message;
}

void Channel::receive_exactly(std::span<char> bytes) {
  while (!bytes.empty()) bytes = bytes.subspan(receive_some(bytes));
}

}  // namespace hone::base
