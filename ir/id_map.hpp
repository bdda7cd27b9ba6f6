#pragma once

#include <algorithm>
#include <memory>
#include <utility>

#include "ir/instruction.hpp"

namespace hone::ir {

// A side table with an entry for each instruction. One that was never written reads as T{}.
template <class T>
class IdMap {
 public:
  // Grows as it is written, which suits few keys.
  IdMap() = default;
  // Starts with room for all of the module.
  explicit IdMap(const Module& module) { resize(id_bound(module)); }
  IdMap(const IdMap& other) {
    resize(other.size_);
    std::copy_n(other.entries_.get(), size_, entries_.get());
  }
  IdMap(IdMap&& other) noexcept : entries_(std::move(other.entries_)), size_(std::exchange(other.size_, 0)) {}
  IdMap& operator=(IdMap other) noexcept {
    entries_.swap(other.entries_);
    std::swap(size_, other.size_);
    return *this;
  }

  [[nodiscard]] T get(Instruction key) const { return key.id() < size_ ? entries_[key.id()] : T{}; }
  T& operator[](Instruction key) {
    const std::size_t id = key.id();
    if (id >= size_) [[unlikely]]
      resize(std::max(id + id / 8 + 16, 2 * size_));
    return entries_[id];
  }
  void clear() { size_ = 0; }

 private:
  [[gnu::noinline]] void resize(std::size_t size) {
    auto larger = std::make_unique<T[]>(size);
    std::move(entries_.get(), entries_.get() + size_, larger.get());
    entries_ = std::move(larger);
    size_ = size;
  }

  // Not a vector, which has no real bools, and must work its size out at each access.
  std::unique_ptr<T[]> entries_;
  std::size_t size_ = 0;
};

}  // namespace hone::ir
