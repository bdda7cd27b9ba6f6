#pragma once

#include <utility>

namespace hone::base {

// Owns a file descriptor, or on Windows a HANDLE, of which only 32 bits count.
class Handle {
 public:
  Handle() = default;
  // A negative number gives an empty handle. One that belongs to a closed standard stream is exchanged for another,
  // lest messages end up here.
  explicit Handle(int number);
  Handle(Handle&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Handle& operator=(Handle&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Handle();

  [[nodiscard]] int number() const { return number_; }
  [[nodiscard]] int release() { return std::exchange(number_, -1); }
  explicit operator bool() const { return number_ >= 0; }

 private:
  int number_ = -1;
};

}  // namespace hone::base
