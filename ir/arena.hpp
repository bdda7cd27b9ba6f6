// Memory that never moves, and is all freed at once. Handles can therefore be plain pointers.
#pragma once

#include <cstddef>
#include <memory>
#include <vector>

namespace hone::ir {

class Arena {
 public:
  static constexpr std::size_t alignment = 8;

  // Room for `count` objects, which are not constructed, and never destroyed.
  template <class T>
  T* allocate(std::size_t count = 1) {
    static_assert(std::is_trivially_destructible_v<T> && alignof(T) <= alignment);
    const std::size_t bytes = (count * sizeof(T) + alignment - 1) / alignment * alignment;
    if (bytes > left_) [[unlikely]]
      add_chunk(bytes);
    T* const place = reinterpret_cast<T*>(next_);
    next_ += bytes;
    left_ -= bytes;
    return place;
  }

  // Makes the next chunk at least this large.
  void expect(std::size_t bytes) { expected_ = bytes; }
  [[nodiscard]] std::size_t size() const { return size_ - left_; }

  // Growing past this throws UnsupportedModule.
  std::size_t max_bytes = 0;

 private:
  void add_chunk(std::size_t least);

  std::vector<std::unique_ptr<std::byte[]>> chunks_;
  std::byte* next_ = nullptr;
  std::size_t left_ = 0;
  std::size_t size_ = 0;
  std::size_t expected_ = 0;
};

}  // namespace hone::ir
