#include "runtime/layer/deferred_operations.hpp"

#include <chrono>
#include <mutex>
#include <thread>

#include "runtime/layer/hooks.hpp"

namespace hone::layer {

VkResult DeferredWork::join() {
  if (!is_started_.exchange(true)) result_ = command_(this);
  if (result_ != VK_NOT_READY) return VK_SUCCESS;
  const std::shared_lock lock(helpers_);
  if (drivers_operation_ == VK_NULL_HANDLE) return VK_THREAD_IDLE_KHR;
  const VkResult joined = device_.next.DeferredOperationJoinKHR(device_.handle, drivers_operation_);
  // Only the first thread can say that the command is complete: it has yet to hand over the results.
  return joined == VK_SUCCESS ? VK_THREAD_DONE_KHR : joined;
}

VkResult DeferredWork::finish(VkDeferredOperationKHR operation, VkResult result) {
  const DeviceCommands& next = device_.next;
  if (result == VK_OPERATION_DEFERRED_KHR) {
    publish(operation);
    while (next.DeferredOperationJoinKHR(device_.handle, operation) != VK_SUCCESS &&
           next.GetDeferredOperationResultKHR(device_.handle, operation) == VK_NOT_READY) {
      std::this_thread::sleep_for(std::chrono::microseconds(200));
    }
    publish(VK_NULL_HANDLE);
    result = next.GetDeferredOperationResultKHR(device_.handle, operation);
  }
  next.DestroyDeferredOperationKHR(device_.handle, operation, nullptr);
  return result == VK_OPERATION_NOT_DEFERRED_KHR ? VK_SUCCESS : result;
}

void DeferredWork::publish(VkDeferredOperationKHR operation) {
  const std::scoped_lock lock(helpers_);
  drivers_operation_ = operation;
}

namespace {

VKAPI_ATTR VkResult VKAPI_CALL join(VkDevice handle, VkDeferredOperationKHR operation) {
  const Device& device = device_of(handle);
  const auto work = device.deferred.find(operation);
  return work ? work->join() : device.next.DeferredOperationJoinKHR(handle, operation);
}

VKAPI_ATTR VkResult VKAPI_CALL get_result(VkDevice handle, VkDeferredOperationKHR operation) {
  const Device& device = device_of(handle);
  const auto work = device.deferred.find(operation);
  return work ? work->result() : device.next.GetDeferredOperationResultKHR(handle, operation);
}

VKAPI_ATTR std::uint32_t VKAPI_CALL get_concurrency(VkDevice handle, VkDeferredOperationKHR operation) {
  const Device& device = device_of(handle);
  const auto work = device.deferred.find(operation);
  if (!work) return device.next.GetDeferredOperationMaxConcurrencyKHR(handle, operation);
  constexpr std::uint32_t unknown = UINT32_MAX;  // the driver has not seen the command yet
  return work->result() == VK_NOT_READY ? unknown : 0;
}

// Any other command on an operation ends the layer's use of it: from then on the driver answers for it.
template <const char* name, typename Function>
struct HandOver;

template <const char* name, typename Result, typename... Rest>
struct HandOver<name, Result(VKAPI_PTR*)(VkDevice, VkDeferredOperationKHR, Rest...)> {
  static VKAPI_ATTR Result VKAPI_CALL call(VkDevice handle, VkDeferredOperationKHR operation, Rest... rest) {
    Device& device = device_of(handle);
    device.deferred.take(operation);
    return reinterpret_cast<decltype(&call)>(device.next.GetDeviceProcAddr(handle, name))(handle, operation, rest...);
  }
};

#define HONE_HAND_OVER(command)                             \
  [] {                                                      \
    static constexpr char text[] = #command;                \
    return Hook(text, HandOver<text, PFN_##command>::call); \
  }()

}  // namespace

PFN_vkVoidFunction deferred_operation_hook(std::string_view name) {
  const Hook hooks[] = {
      {"vkDeferredOperationJoinKHR", join},
      {"vkGetDeferredOperationResultKHR", get_result},
      {"vkGetDeferredOperationMaxConcurrencyKHR", get_concurrency},
      HONE_HAND_OVER(vkDestroyDeferredOperationKHR),
      HONE_HAND_OVER(vkBuildAccelerationStructuresKHR),
      HONE_HAND_OVER(vkCopyAccelerationStructureKHR),
      HONE_HAND_OVER(vkCopyAccelerationStructureToMemoryKHR),
      HONE_HAND_OVER(vkCopyMemoryToAccelerationStructureKHR),
      HONE_HAND_OVER(vkBuildMicromapsEXT),
      HONE_HAND_OVER(vkCopyMicromapEXT),
      HONE_HAND_OVER(vkCopyMicromapToMemoryEXT),
      HONE_HAND_OVER(vkCopyMemoryToMicromapEXT),
#ifdef VK_ARM_data_graph
      HONE_HAND_OVER(vkCreateDataGraphPipelinesARM),
#endif
  };
  return find_hook(hooks, name);
}

}  // namespace hone::layer
