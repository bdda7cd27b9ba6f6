#pragma once

#include <vector>

#include "ir/instruction.hpp"

namespace hone::ir {

// A side table with an entry for each instruction. One that was never written reads as T{}.
template <class T>
class IdMap {
 public:
  // Grows as it is written, which suits few keys.
  IdMap() = default;
  // Starts with room for all of the module.
  explicit IdMap(const Module& module) : entries_(id_bound(module)) {}

  [[nodiscard]] T get(Instruction key) const { return key.id() < entries_.size() ? entries_[key.id()] : T{}; }
  T& operator[](Instruction key) {
    if (key.id() >= entries_.size()) [[unlikely]]
      grow(key.id());
    return entries_[key.id()];
  }
  void clear() { entries_.clear(); }

 private:
  [[gnu::noinline]] void grow(Id id) { entries_.resize(id + id / 4 + 16); }

  std::vector<T> entries_;
};

}  // namespace hone::ir
