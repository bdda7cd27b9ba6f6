// VK_KHR_deferred_host_operations, for a command whose rewriting must wait for the application's threads too.
#pragma once

#include <atomic>
#include <functional>
#include <shared_mutex>

#include "runtime/layer/objects.hpp"

namespace hone::layer {

// The first thread to join does the layer's part and sees the command through. The others help the driver with its.
class DeferredWork {
 public:
  DeferredWork(const Device& device, std::function<VkResult(DeferredWork*)> command)
      : device_(device), command_(std::move(command)) {}

  VkResult join();
  // VK_NOT_READY until the command is complete.
  [[nodiscard]] VkResult result() const { return result_; }

  // For the command: makes a deferrable call with an operation of the layer's own, and returns that call's result.
  template <typename Call>
  VkResult share_with_joiners(Call call_driver) {
    VkDeferredOperationKHR operation = VK_NULL_HANDLE;
    if (device_.next.CreateDeferredOperationKHR(device_.handle, nullptr, &operation) != VK_SUCCESS) {
      return call_driver(VK_NULL_HANDLE);
    }
    return finish(operation, call_driver(operation));
  }

 private:
  VkResult finish(VkDeferredOperationKHR operation, VkResult result);
  void publish(VkDeferredOperationKHR operation);

  const Device& device_;
  std::function<VkResult(DeferredWork*)> command_;
  std::atomic<bool> is_started_ = false;
  std::atomic<VkResult> result_ = VK_NOT_READY;
  std::shared_mutex helpers_;  // each holds it while in the driver
  VkDeferredOperationKHR drivers_operation_ = VK_NULL_HANDLE;
};

}  // namespace hone::layer
