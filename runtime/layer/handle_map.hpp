// A thread-safe map from Vulkan handles to the layer's state for them.
#pragma once

#include <memory>
#include <mutex>
#include <shared_mutex>
#include <unordered_map>

namespace hone::layer {

template <typename Handle, typename Value>
class HandleMap {
 public:
  using Pointer = std::shared_ptr<Value>;

  void set(Handle handle, Pointer value) {
    const std::scoped_lock lock(mutex_);
    // The old value is destroyed after the lock is released: its destructor may call the application's allocator.
    values_[handle].swap(value);
  }

  [[nodiscard]] Pointer find(Handle handle) const {
    const std::shared_lock lock(mutex_);
    const auto found = values_.find(handle);
    return found == values_.end() ? nullptr : found->second;
  }

  // Call this before the driver destroys the object: from then on it may give another thread the same handle.
  Pointer take(Handle handle) {
    const std::scoped_lock lock(mutex_);
    auto node = values_.extract(handle);
    return node ? std::move(node.mapped()) : nullptr;
  }

  template <typename Visit>
  void for_each(Visit visit) const {
    const std::shared_lock lock(mutex_);
    for (const auto& [handle, value] : values_) visit(*value);
  }

 private:
  mutable std::shared_mutex mutex_;
  std::unordered_map<Handle, Pointer> values_;
};

}  // namespace hone::layer
