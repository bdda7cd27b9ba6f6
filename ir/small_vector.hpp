// A vector of trivially copyable elements that allocates only past its first N. Its sizes follow from types that
// nothing has validated, so each access is checked.
#pragma once

#include <algorithm>
#include <cstddef>
#include <initializer_list>
#include <memory>
#include <span>
#include <type_traits>

#include "ir/error.hpp"

namespace hone::ir {

[[noreturn, gnu::cold, gnu::noinline]] inline void throw_missing_element() {
  throw InvalidModule("an operand has fewer parts than its use needs");
}

template <class T, std::size_t N = 8>
class SmallVector {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  SmallVector() {}  // not defaulted, which would have `= {}` fill the storage with zeros
  SmallVector(std::initializer_list<T> items) { append({items.begin(), items.size()}); }
  explicit SmallVector(std::span<const T> items) { append(items); }
  SmallVector(const SmallVector& other) { append(other); }
  SmallVector& operator=(const SmallVector& other) {
    if (this == &other) return *this;
    clear();
    append(other);
    return *this;
  }
  ~SmallVector() { release(); }

  void push_back(T item) {
    if (size_ == capacity_) [[unlikely]]
      grow();
    std::construct_at(data_ + size_++, item);
  }
  // `items` must not be this vector's own.
  void append(std::span<const T> items) {
    for (const T& item : items) push_back(item);
  }
  void pop_back() { size_ = checked(size_ - 1); }
  void clear() { size_ = 0; }
  void assign(std::size_t count, T item) {
    for (clear(); capacity_ < count;) grow();
    std::uninitialized_fill_n(data_, size_ = count, item);
  }

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }
  T* data() { return data_; }
  [[nodiscard]] const T* data() const { return data_; }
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

  [[gnu::noinline]] void grow() {
    T* const grown = std::allocator<T>().allocate(2 * capacity_);
    std::uninitialized_copy_n(data_, size_, grown);
    release();
    data_ = grown;
    capacity_ *= 2;
  }
  void release() {
    if (capacity_ != N) std::allocator<T>().deallocate(data_, capacity_);
  }

  alignas(T) std::byte storage_[N * sizeof(T)];
  T* data_ = reinterpret_cast<T*>(storage_);
  std::size_t size_ = 0;
  std::size_t capacity_ = N;
};

}  // namespace hone::ir
