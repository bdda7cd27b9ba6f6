// Named pipes that only this user reaches. All are overlapped, which is the only way to wait with a timeout.
#pragma once

#include <chrono>
#include <string>

#include "base/windows/system.hpp"

namespace hone::base {

std::string pipe_path(const std::string& name);

// One more instance of the pipe, for one caller at a time. Empty on failure.
Handle create_pipe(const std::string& path, DWORD flags = 0);

// Empty if no instance waits for a caller, or if the pipe is another user's.
Handle open_pipe(const std::string& path);

// An operation on a pipe, which is given up at the end if it is not done by then.
class Operation {
 public:
  explicit Operation(const Handle& pipe);
  Operation(const Operation&) = delete;
  Operation& operator=(const Operation&) = delete;
  ~Operation() { finish(std::chrono::milliseconds(0)); }

  // One of these starts it.
  void read(char* bytes, std::size_t size) {
    begin(ReadFile(pipe_, bytes, static_cast<DWORD>(size), nullptr, &state_));
  }
  void write(std::string_view bytes) {
    begin(WriteFile(pipe_, bytes.data(), static_cast<DWORD>(bytes.size()), nullptr, &state_));
  }
  void accept() { begin(ConnectNamedPipe(pipe_, &state_)); }

  // Set once it has succeeded or failed.
  [[nodiscard]] HANDLE event() const { return state_.hEvent; }

  // Returns whether it succeeded within that time.
  bool finish(std::chrono::milliseconds timeout);
  [[nodiscard]] std::size_t transferred() const { return transferred_; }

  static constexpr std::chrono::milliseconds forever{INFINITE};

 private:
  void begin(BOOL is_done);

  HANDLE pipe_;
  Handle event_;
  OVERLAPPED state_{};
  DWORD transferred_ = 0;
  bool has_begun_ = false;
  bool has_succeeded_ = false;
};

}  // namespace hone::base
