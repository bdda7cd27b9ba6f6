#include "base/channel.hpp"

#include <algorithm>
#include <atomic>
#include <deque>

#include "base/windows/pipe.hpp"

namespace hone::base {
namespace {

std::size_t transfer(Operation& operation, std::chrono::seconds timeout) {
  if (!operation.finish(timeout.count() == 0 ? Operation::forever : timeout) || operation.transferred() == 0) {
    throw ChannelError("the other process is gone or does not answer");
  }
  return operation.transferred();
}

}  // namespace

std::pair<Channel, Channel> Channel::make_pair() {
  // Each DLL counts for itself, and a pipe may outlive its process's number.
  static std::atomic<unsigned> serial = 0;
  LARGE_INTEGER now{};
  QueryPerformanceCounter(&now);
  const std::string path = pipe_path(std::to_string(GetCurrentProcessId()) + "-" + std::to_string(now.QuadPart) + "-" +
                                     std::to_string(serial++));
  Handle first = create_pipe(path, FILE_FLAG_FIRST_PIPE_INSTANCE);
  Handle second = first ? open_pipe(path) : Handle();
  if (!second) throw ChannelError("cannot make a channel");
  return {Channel(std::move(first)), Channel(std::move(second))};
}

std::size_t Channel::send_some(std::string_view bytes) {
  Operation operation(socket_);
  operation.write(bytes);
  return transfer(operation, timeout_);
}

std::size_t Channel::receive_some(std::span<char> bytes) {
  Operation operation(socket_);
  operation.read(bytes.data(), bytes.size());
  return transfer(operation, timeout_);
}

void Channel::set_timeout(std::chrono::seconds timeout) { timeout_ = timeout; }

// A read of no bytes ends when there are some, and takes none.
std::vector<bool> wait_for_input(std::span<const Handle* const> handles, std::chrono::milliseconds timeout) {
  char unused = 0;
  std::deque<Operation> reads;
  std::vector<HANDLE> events;
  for (const Handle* handle : handles) {
    reads.emplace_back(*handle).read(&unused, 0);
    events.push_back(reads.back().event());
  }
  // Those that one wait cannot take are looked at soon.
  const std::size_t count = std::min<std::size_t>(events.size(), MAXIMUM_WAIT_OBJECTS);
  if (count < events.size()) timeout = std::min(timeout, std::chrono::milliseconds(10));
  WaitForMultipleObjects(static_cast<DWORD>(count), events.data(), FALSE, static_cast<DWORD>(timeout.count()));
  std::vector<bool> is_ready(events.size());
  for (std::size_t i = 0; i < events.size(); ++i) is_ready[i] = WaitForSingleObject(events[i], 0) == WAIT_OBJECT_0;
  return is_ready;
}

}  // namespace hone::base
