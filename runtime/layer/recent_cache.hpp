// A thread-safe map that keeps its most recently used values, up to a total size.
#pragma once

#include <cstddef>
#include <list>
#include <map>
#include <memory>
#include <mutex>

#include "runtime/layer/hash.hpp"

namespace hone::layer {

template <typename Value>
class RecentCache {
 public:
  using Pointer = std::shared_ptr<const Value>;

  explicit RecentCache(std::size_t capacity) : capacity_(capacity) {}

  Pointer find(const Hash& key) {
    const std::scoped_lock lock(mutex_);
    const auto found = index_.find(key);
    if (found == index_.end()) return nullptr;
    entries_.splice(entries_.begin(), entries_, found->second);
    return found->second->value;
  }

  // Returns the value that the key has afterwards: another thread's, if that came first.
  Pointer insert(const Hash& key, Pointer value, std::size_t size) {
    Entries added{{key, value, size}};
    const std::scoped_lock lock(mutex_);
    const auto [position, is_new] = index_.emplace(key, added.begin());
    if (!is_new) return position->second->value;
    entries_.splice(entries_.begin(), added);
    for (size_ += size; size_ > capacity_; entries_.pop_back()) {
      size_ -= entries_.back().size;
      index_.erase(entries_.back().key);
    }
    return value;
  }

 private:
  struct Entry {
    Hash key;
    Pointer value;
    std::size_t size;
  };
  using Entries = std::list<Entry>;

  std::mutex mutex_;
  Entries entries_;  // most recent first
  std::map<Hash, typename Entries::iterator> index_;
  std::size_t size_ = 0;
  std::size_t capacity_;
};

}  // namespace hone::layer
