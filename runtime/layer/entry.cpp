// The layer's entry point, and the lifetimes of instances and devices.

#include "base/environment.hpp"
#include "base/program.hpp"
#include "hone/hone.h"
#include "runtime/layer/emulated_features.hpp"
#include "runtime/layer/hooks.hpp"
#include "runtime/layer/objects.hpp"
#include "runtime/layer/settings_sources.hpp"

namespace hone::layer {
namespace {

// Registers a new object's state, or else destroys the object.
template <typename Handle, typename State, typename Destroy>
VkResult adopt(HandleMap<const void*, State>& registry, const std::shared_ptr<State>& state, Handle handle,
               Destroy destroy, const VkAllocationCallbacks* allocator) noexcept {
  state->handle = handle;
  try {
    registry.set(dispatch_key(handle), state);
    return VK_SUCCESS;
  } catch (const std::exception&) {
    destroy(handle, allocator);
    return VK_ERROR_OUT_OF_HOST_MEMORY;
  }
}

// Many programs exit without destroying their instance.
void write_remaining_summaries() {
  instances().for_each([](Instance& instance) { instance.log.write_summary(); });
}

VKAPI_ATTR VkResult VKAPI_CALL create_instance(const VkInstanceCreateInfo* info, const VkAllocationCallbacks* allocator,
                                               VkInstance* handle) {
  const PFN_vkGetInstanceProcAddr get_address = take_link(*info)->pfnNextGetInstanceProcAddr;
  std::shared_ptr<Instance> instance;
  try {
    GatheredSettings gathered = gather_settings(*info);
    const HostMemory memory = HostMemory().within(VK_SYSTEM_ALLOCATION_SCOPE_INSTANCE, allocator);
    instance = make_in<Instance>(memory, std::move(gathered.settings), memory);
    for (const std::string& problem : gathered.problems) instance->log.write(LogLevel::error, problem);
  } catch (const std::exception&) {
    return VK_ERROR_OUT_OF_HOST_MEMORY;
  }

  const auto create = reinterpret_cast<PFN_vkCreateInstance>(get_address(VK_NULL_HANDLE, "vkCreateInstance"));
  if (const VkResult result = create(info, allocator, handle); result != VK_SUCCESS) return result;
  base::call_at_end(write_remaining_summaries);
  instance->connect(*handle, get_address, *info);
  return adopt(instances(), instance, *handle, instance->next.DestroyInstance, allocator);
}

VKAPI_ATTR void VKAPI_CALL destroy_instance(VkInstance handle, const VkAllocationCallbacks* allocator) {
  if (!handle) return;
  const std::shared_ptr<Instance> instance = instances().take(dispatch_key(handle));
  instance->log.write_summary();
  instance->next.DestroyInstance(handle, allocator);
}

VKAPI_ATTR VkResult VKAPI_CALL create_device(VkPhysicalDevice physical_device, const VkDeviceCreateInfo* requested,
                                             const VkAllocationCallbacks* allocator, VkDevice* handle) {
  const VkLayerDeviceLink link = *take_link(*requested);
  const std::shared_ptr<Instance> instance = instances().find(dispatch_key(physical_device));
  return guarded(instance->log, [&] {
    const HostMemory memory = instance->memory.within(VK_SYSTEM_ALLOCATION_SCOPE_DEVICE, allocator);
    const auto device = make_in<Device>(memory, instance, physical_device, *requested, memory);
    Scratch scratch(device->command_memory(nullptr));
    VkDeviceCreateInfo info = *requested;
    if (const char* hidden = find_hidden_feature(info, device->emulated)) {
      instance->log.write(LogLevel::error, std::string(hidden) + " is not available while its type is emulated");
      return VK_ERROR_FEATURE_NOT_PRESENT;
    }
    remove_emulated_features(*instance, physical_device, device->emulated, info, scratch);
    for (const spirv::TypeFeature& feature : spirv::type_features())
      if (feature.bit & device->emulated) instance->log.write(LogLevel::info, "emulating " + std::string(feature.name));

    const auto create =
        reinterpret_cast<PFN_vkCreateDevice>(link.pfnNextGetInstanceProcAddr(instance->handle, "vkCreateDevice"));
    if (const VkResult result = create(physical_device, &info, allocator, handle); result != VK_SUCCESS) return result;
    device->next.load(*handle, link.pfnNextGetDeviceProcAddr);
    return adopt(devices(), device, *handle, device->next.DestroyDevice, allocator);
  });
}

VKAPI_ATTR void VKAPI_CALL destroy_device(VkDevice handle, const VkAllocationCallbacks* allocator) {
  if (!handle) return;
  const std::shared_ptr<Device> device = devices().take(dispatch_key(handle));
  device->next.DestroyDevice(handle, allocator);
}

using HookFinder = PFN_vkVoidFunction (*)(std::string_view);

PFN_vkVoidFunction first_hook(std::initializer_list<HookFinder> finders, std::string_view name) {
  for (const HookFinder finder : finders) {
    if (const PFN_vkVoidFunction hook = finder(name)) return hook;
  }
  return nullptr;
}

PFN_vkVoidFunction device_hook(std::string_view name) {
  return first_hook({shader_module_hook, module_identifier_hook, pipeline_hook, deferred_operation_hook,
                     shader_object_hook, pipeline_cache_hook},
                    name);
}

// Whatever the layer does not intercept goes straight to the next one, and what that lacks stays null.
VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL get_device_proc_addr(VkDevice handle, const char* name) {
  const Hook own[] = {{"vkGetDeviceProcAddr", get_device_proc_addr}, {"vkDestroyDevice", destroy_device}};
  if (const PFN_vkVoidFunction hook = find_hook(own, name)) return hook;

  const Device& device = device_of(handle);
  const PFN_vkVoidFunction next = device.next.GetDeviceProcAddr(handle, name);
  PFN_vkVoidFunction hook = device_hook(name);
  if (!hook && device.emulates_vertex_formats()) hook = vertex_input_hook(name);
  if (!hook && device.grows_buffers()) hook = whole_word_hook(name);
  return next && hook ? hook : next;
}

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL get_instance_proc_addr(VkInstance handle, const char* name) {
  const Hook own[] = {{"vkGetInstanceProcAddr", get_instance_proc_addr},
                      {"vkCreateInstance", create_instance},
                      {"vkDestroyInstance", destroy_instance},
                      {"vkGetDeviceProcAddr", get_device_proc_addr},
                      {"vkCreateDevice", create_device},
                      {"vkDestroyDevice", destroy_device}};
  if (const PFN_vkVoidFunction hook = find_hook(own, name)) return hook;

  const std::shared_ptr<Instance> instance = handle ? instances().find(dispatch_key(handle)) : nullptr;
  if (!instance) return nullptr;
  const PFN_vkVoidFunction next = instance->next.GetInstanceProcAddr(handle, name);
  const PFN_vkVoidFunction hook = first_hook({tool_hook, emulated_feature_hook, vertex_format_query_hook,
                                              cache_uuid_hook, device_hook, vertex_input_hook, whole_word_hook},
                                             name);
  return next && hook ? hook : next;
}

// Of two installed copies, loader 1.3.239 takes the one that it finds last, wherever `hone exec` puts its own. So any
// copy hands over to the library that `hone exec` names, which may be itself.
VkResult negotiate_for_chosen_copy(VkNegotiateLayerInterface* versions) {
  thread_local bool is_handing_over = false;
  const std::string chosen = is_handing_over ? "" : base::variable(chosen_library_variable);
  void* entry_point =
      chosen.empty() ? nullptr : base::find_in_library(chosen, "vkNegotiateLoaderLayerInterfaceVersion");
  if (!entry_point) return negotiate(*versions, get_instance_proc_addr, get_device_proc_addr);

  is_handing_over = true;
  const VkResult result = reinterpret_cast<PFN_vkNegotiateLoaderLayerInterfaceVersion>(entry_point)(versions);
  is_handing_over = false;
  return result;
}

}  // namespace
}  // namespace hone::layer

extern "C" HONE_API VKAPI_ATTR VkResult VKAPI_CALL
vkNegotiateLoaderLayerInterfaceVersion(VkNegotiateLayerInterface* versions) {
  return hone::layer::negotiate_for_chosen_copy(versions);
}
