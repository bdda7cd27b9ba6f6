#include "base/windows/pipe.hpp"

#include <utility>

#include "base/channel.hpp"
#include "base/windows/security.hpp"

namespace hone::base {

std::string pipe_path(const std::string& name) try {
  for_this_user_alone();
  return R"(\\.\pipe\hone-)" + this_user() + "-" + name;
} catch (const std::system_error& error) {
  throw ChannelError(error.what());
}

Handle create_pipe(const std::string& path, DWORD flags) {
  constexpr DWORD buffer_size = 1 << 16;
  return own(CreateNamedPipeW(wide(path).c_str(), PIPE_ACCESS_DUPLEX | FILE_FLAG_OVERLAPPED | flags,
                              PIPE_TYPE_BYTE | PIPE_REJECT_REMOTE_CLIENTS, PIPE_UNLIMITED_INSTANCES, buffer_size,
                              buffer_size, 0, for_this_user_alone()));
}

// Anyone can make a pipe of any name, but not in another's ownership. Nor may its server act as this user.
Handle open_pipe(const std::string& path) {
  Handle pipe = own(CreateFileW(wide(path).c_str(), GENERIC_READ | GENERIC_WRITE, 0, nullptr, OPEN_EXISTING,
                                FILE_FLAG_OVERLAPPED | SECURITY_SQOS_PRESENT | SECURITY_ANONYMOUS, nullptr));
  return pipe && is_owned_by_this_user(pipe) ? std::move(pipe) : Handle();
}

Operation::Operation(const Handle& pipe)
    : pipe_(native(pipe)), event_(own(CreateEventW(nullptr, TRUE, FALSE, nullptr))) {
  state_.hEvent = native(event_);
}

void Operation::begin(BOOL is_done) {
  has_begun_ = is_done || GetLastError() == ERROR_IO_PENDING;
  if (has_begun_) return;
  has_succeeded_ = GetLastError() == ERROR_PIPE_CONNECTED;  // the caller came first
  SetEvent(event());
}

bool Operation::finish(std::chrono::milliseconds timeout) {
  if (!std::exchange(has_begun_, false)) return has_succeeded_;
  if (WaitForSingleObject(event(), static_cast<DWORD>(timeout.count())) != WAIT_OBJECT_0) CancelIoEx(pipe_, &state_);
  has_succeeded_ = GetOverlappedResult(pipe_, &state_, &transferred_, TRUE);
  return has_succeeded_;
}

}  // namespace hone::base
