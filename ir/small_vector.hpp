// A vector of trivially copyable elements that allocates only past its first N. Its sizes follow from types that
// nothing has validated, so each access is checked.
#pragma once

#include <algorithm>
#include <cstddef>
#include <initializer_list>
#include <span>
#include <type_traits>
#include <vector>

#include "ir/error.hpp"

namespace hone::ir {

[[noreturn, gnu::cold, gnu::noinline]] inline void throw_missing_element() {
  throw InvalidModule("an operand has fewer parts than its use needs");
}

template <class T, std::size_t N = 8>
class SmallVector {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  SmallVector() = default;
  SmallVector(std::initializer_list<T> items) { append({items.begin(), items.size()}); }
  explicit SmallVector(std::span<const T> items) { append(items); }

  void push_back(T item) {
    if (heap_.empty() && size_ < N) {
      inline_[size_++] = item;
      return;
    }
    if (heap_.empty()) heap_.assign(inline_, inline_ + N);
    heap_.resize(size_++);
    heap_.push_back(item);
  }
  void append(std::span<const T> items) {
    for (const T& item : items) push_back(item);
  }
  void pop_back() { size_ = checked(size_ - 1); }
  void clear() { size_ = 0; }

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }
  T* data() { return heap_.empty() ? inline_ : heap_.data(); }
  [[nodiscard]] const T* data() const { return heap_.empty() ? inline_ : heap_.data(); }
  T* begin() { return data(); }
  T* end() { return data() + size_; }
  [[nodiscard]] const T* begin() const { return data(); }
  [[nodiscard]] const T* end() const { return data() + size_; }
  T& operator[](std::size_t index) { return data()[checked(index)]; }
  const T& operator[](std::size_t index) const { return data()[checked(index)]; }
  T& back() { return data()[checked(size_ - 1)]; }
  [[nodiscard]] const T& back() const { return data()[checked(size_ - 1)]; }

 private:
  [[nodiscard]] std::size_t checked(std::size_t index) const {
    if (index >= size_) [[unlikely]]
      throw_missing_element();
    return index;
  }

  T inline_[N] = {};
  std::size_t size_ = 0;
  std::vector<T> heap_;
};

}  // namespace hone::ir
