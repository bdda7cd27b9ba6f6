// Memory from the application's allocator, for the standard containers. Without one it comes from the C++ runtime.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <new>
#include <utility>
#include <vector>

#include "runtime/layer/vulkan_api.hpp"

namespace hone::layer {

// It holds the callbacks by value, as Vulkan asks of whoever uses them after the call that brought them.
template <typename T>
class HostAllocator {
 public:
  using value_type = T;

  HostAllocator() = default;
  template <typename Other>
  HostAllocator(const HostAllocator<Other>& other) : callbacks_(other.callbacks_), scope_(other.scope_) {}

  // For something inside this scope, which may bring an allocator of its own.
  [[nodiscard]] HostAllocator within(VkSystemAllocationScope scope, const VkAllocationCallbacks* own) const {
    HostAllocator inner = *this;
    inner.scope_ = scope;
    if (own) inner.callbacks_ = *own;
    return inner;
  }

  [[nodiscard]] const VkAllocationCallbacks* callbacks() const {
    return callbacks_.pfnAllocation ? &callbacks_ : nullptr;
  }

  T* allocate(std::size_t count) {
    if (!callbacks()) return std::allocator<T>().allocate(count);
    void* memory =
        callbacks_.pfnAllocation(callbacks_.pUserData, std::max<std::size_t>(count * sizeof(T), 1), alignof(T), scope_);
    if (!memory) throw std::bad_alloc();
    return static_cast<T*>(memory);
  }

  void deallocate(T* memory, std::size_t count) {
    callbacks() ? callbacks_.pfnFree(callbacks_.pUserData, static_cast<void*>(memory))
                : std::allocator<T>().deallocate(memory, count);
  }

  bool operator==(const HostAllocator& other) const {
    return callbacks_.pfnFree == other.callbacks_.pfnFree && callbacks_.pUserData == other.callbacks_.pUserData;
  }

 private:
  template <typename Other>
  friend class HostAllocator;

  VkAllocationCallbacks callbacks_{};
  VkSystemAllocationScope scope_ = VK_SYSTEM_ALLOCATION_SCOPE_INSTANCE;
};

using HostMemory = HostAllocator<std::byte>;

template <typename T>
using HostVector = std::vector<T, HostAllocator<T>>;

using Code = HostVector<std::uint32_t>;

template <typename T, typename... Arguments>
std::shared_ptr<T> make_in(const HostMemory& memory, Arguments&&... arguments) {
  return std::allocate_shared<T>(HostAllocator<T>(memory), std::forward<Arguments>(arguments)...);
}

}  // namespace hone::layer
