#include "tests/layer/application.hpp"

#include <algorithm>
#include <array>
#include <deque>
#include <stdexcept>

#include "hone/hone.hpp"
#include "runtime/device/calls.hpp"
#include "runtime/device/device.hpp"

namespace hone::testing {
namespace {

using runtime::check;
using runtime::count_of;

struct Extension {
  const char* name;
  VkStructureType features = {};  // none if zero
};

constexpr Extension wanted_extensions[] = {
    {"VK_KHR_pipeline_library"},
    {"VK_KHR_deferred_host_operations"},
    {"VK_EXT_graphics_pipeline_library", VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_GRAPHICS_PIPELINE_LIBRARY_FEATURES_EXT},
    {"VK_EXT_vertex_input_dynamic_state", VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VERTEX_INPUT_DYNAMIC_STATE_FEATURES_EXT},
    {"VK_EXT_mesh_shader", VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MESH_SHADER_FEATURES_EXT},
    {"VK_KHR_acceleration_structure", VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ACCELERATION_STRUCTURE_FEATURES_KHR},
    {"VK_KHR_ray_tracing_pipeline", VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_RAY_TRACING_PIPELINE_FEATURES_KHR},
    {"VK_EXT_shader_module_identifier", VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_MODULE_IDENTIFIER_FEATURES_EXT},
#ifdef VK_EXT_shader_object
    {"VK_EXT_shader_object", VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_OBJECT_FEATURES_EXT},
#endif
#ifdef VK_KHR_pipeline_binary
    {"VK_KHR_maintenance5", VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_5_FEATURES_KHR},
    {"VK_KHR_pipeline_binary", VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_BINARY_FEATURES_KHR},
#endif
};

// Room for any structure of features.
struct AnyFeatures {
  VkStructureType sType;
  void* pNext;
  std::array<VkBool32, 64> features;
};

VKAPI_ATTR VkBool32 VKAPI_CALL record_message(VkDebugUtilsMessageSeverityFlagBitsEXT, VkDebugUtilsMessageTypeFlagsEXT,
                                              const VkDebugUtilsMessengerCallbackDataEXT* data, void* messages) {
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  static_cast<std::vector<std::string>*>(messages)->emplace_back(data->pMessage);
  return VK_FALSE;
}

}  // namespace

Words compile_shader(std::string_view source, std::string_view name) {
  CompileOptions options;
  options.level = OptimizationLevel::none;
  options.vulkan_minor = 3;
  options.spirv_minor = 5;
  CompileResult result = compile(source, name, options);
  if (!result.ok()) throw std::runtime_error(std::string(name) + ": " + result.diagnostics.front().message);
  return std::move(result.spirv);
}

VkShaderModuleCreateInfo module_info(const Words& code) {
  return {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, nullptr, 0, std::span(code).size_bytes(), code.data()};
}

Application::Application(const ApplicationOptions& options) {
  create_instance(options);
  create_device();
  create_buffer();
  create_descriptor_set();
  const VkCommandPoolCreateInfo pool{VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO};
  check(vkCreateCommandPool(device, &pool, nullptr, &command_pool_), "create a command pool");
  at_exit([this] { vkDestroyCommandPool(device, command_pool_, nullptr); });
}

Application::~Application() {
  for (; !destroyers_.empty(); destroyers_.pop_back()) destroyers_.back()();
}

void Application::at_exit(std::function<void()> destroy) {
  const std::scoped_lock lock(mutex_);
  destroyers_.push_back(std::move(destroy));
}

void Application::create_instance(const ApplicationOptions& options) {
  runtime::expose_bundled_vulkan();
  const VkApplicationInfo about{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_3};
  std::vector<const char*> extensions{VK_EXT_DEBUG_UTILS_EXTENSION_NAME};
#ifdef VK_EXT_layer_settings  // an older loader refuses the name, but passes the settings on
  if (options.instance_chain) extensions.push_back(VK_EXT_LAYER_SETTINGS_EXTENSION_NAME);
#endif
  const VkInstanceCreateInfo info{VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                  options.instance_chain,
                                  0,
                                  &about,
                                  count_of(options.layers),
                                  options.layers.data(),
                                  count_of(extensions),
                                  extensions.data()};
  check(vkCreateInstance(&info, options.instance_allocator, &instance), "create an instance");
  at_exit([this, allocator = options.instance_allocator] { vkDestroyInstance(instance, allocator); });

  if (options.validation_messages) {
    const VkDebugUtilsMessengerCreateInfoEXT listener{
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
        .messageSeverity =
            VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
        .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
        .pfnUserCallback = record_message,
        .pUserData = options.validation_messages};
    VkDebugUtilsMessengerEXT messenger = VK_NULL_HANDLE;
    const auto create = vkGetInstanceProcAddr(instance, "vkCreateDebugUtilsMessengerEXT");
    const auto destroy = vkGetInstanceProcAddr(instance, "vkDestroyDebugUtilsMessengerEXT");
    check(reinterpret_cast<PFN_vkCreateDebugUtilsMessengerEXT>(create)(instance, &listener, nullptr, &messenger),
          "listen");
    at_exit(
        [=, this] { reinterpret_cast<PFN_vkDestroyDebugUtilsMessengerEXT>(destroy)(instance, messenger, nullptr); });
  }

  const auto candidates = runtime::enumerate<VkPhysicalDevice>(vkEnumeratePhysicalDevices, instance);
  if (candidates.empty()) throw std::runtime_error("there is no Vulkan device");
  physical_device = std::ranges::max(candidates, {}, [&](VkPhysicalDevice candidate) {
    VkPhysicalDeviceProperties properties;
    vkGetPhysicalDeviceProperties(candidate, &properties);
    const bool is_software = properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
    return std::pair(is_software, properties.apiVersion);
  });
}

void Application::create_device() {
  for (const VkExtensionProperties& extension :
       runtime::enumerate<VkExtensionProperties>(vkEnumerateDeviceExtensionProperties, physical_device, nullptr)) {
    extensions_.emplace(extension.extensionName);
  }

  // The core features end the chain, so that a layer that changes them must copy everything before.
  VkPhysicalDeviceFeatures2 core{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2};
  std::deque<AnyFeatures> chain{{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES}};
  chain.push_front({VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES, &chain.front()});
  std::vector<const char*> names;
  for (const Extension& extension : wanted_extensions) {
    if (!has(extension.name)) continue;
    names.push_back(extension.name);
    if (extension.features) chain.push_front({extension.features, &chain.front()});
  }
  core.pNext = &chain.front();
  vkGetPhysicalDeviceFeatures2(physical_device, &core);
  core.pNext = nullptr;
  core.features.robustBufferAccess = VK_FALSE;
  chain.back().pNext = &core;

  const float priority = 1;
  const VkDeviceQueueCreateInfo queue{VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, nullptr, 0, 0, 1, &priority};
  const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                .pNext = &chain.front(),
                                .queueCreateInfoCount = 1,
                                .pQueueCreateInfos = &queue,
                                .enabledExtensionCount = count_of(names),
                                .ppEnabledExtensionNames = names.data()};
  check(vkCreateDevice(physical_device, &info, nullptr, &device), "create a device");
  at_exit([this] { vkDestroyDevice(device, nullptr); });
}

VkResult Application::try_another_device(const void* chain, const VkPhysicalDeviceFeatures* features) const {
  const float priority = 1;
  const VkDeviceQueueCreateInfo queue{VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, nullptr, 0, 0, 1, &priority};
  const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                .pNext = chain,
                                .queueCreateInfoCount = 1,
                                .pQueueCreateInfos = &queue,
                                .pEnabledFeatures = features};
  VkDevice another = VK_NULL_HANDLE;
  const VkResult result = vkCreateDevice(physical_device, &info, nullptr, &another);
  if (result == VK_SUCCESS) vkDestroyDevice(another, nullptr);
  return result;
}

void Application::create_buffer() {
  VkBufferCreateInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = buffer_size};
  info.usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_VERTEX_BUFFER_BIT |
               VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;
  if (has("VK_KHR_ray_tracing_pipeline")) info.usage |= VK_BUFFER_USAGE_SHADER_BINDING_TABLE_BIT_KHR;
  check(vkCreateBuffer(device, &info, nullptr, &buffer), "create a buffer");

  VkMemoryRequirements needs;
  vkGetBufferMemoryRequirements(device, buffer, &needs);
  VkPhysicalDeviceMemoryProperties kinds;
  vkGetPhysicalDeviceMemoryProperties(physical_device, &kinds);
  const VkMemoryAllocateFlagsInfo addressable{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO, nullptr,
                                              VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
  VkMemoryAllocateInfo allocation{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, &addressable, needs.size};
  for (std::uint32_t& kind = allocation.memoryTypeIndex; kind < kinds.memoryTypeCount; ++kind) {
    if ((needs.memoryTypeBits >> kind & 1) &&
        (kinds.memoryTypes[kind].propertyFlags & VK_MEMORY_PROPERTY_HOST_COHERENT_BIT))
      break;
  }
  VkDeviceMemory allocated = VK_NULL_HANDLE;
  check(vkAllocateMemory(device, &allocation, nullptr, &allocated), "allocate memory");
  at_exit([=, this] {
    vkDestroyBuffer(device, buffer, nullptr);
    vkFreeMemory(device, allocated, nullptr);
  });
  check(vkBindBufferMemory(device, buffer, allocated, 0), "bind memory");
  void* mapped = nullptr;
  check(vkMapMemory(device, allocated, 0, buffer_size, 0, &mapped), "map memory");
  memory = {static_cast<std::uint64_t*>(mapped), buffer_size / sizeof(std::uint64_t)};
  std::ranges::fill(memory, 0);
}

void Application::create_descriptor_set() {
  constexpr VkDescriptorType type = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
  const VkDescriptorSetLayoutBinding binding{0, type, 1, VK_SHADER_STAGE_ALL};
  const VkDescriptorSetLayoutCreateInfo bindings{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, nullptr, 0, 1,
                                                 &binding};
  check(vkCreateDescriptorSetLayout(device, &bindings, nullptr, &set_layout), "create a set layout");
  const VkPipelineLayoutCreateInfo sets{VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr, 0, 1, &set_layout};
  check(vkCreatePipelineLayout(device, &sets, nullptr, &layout), "create a pipeline layout");
  const VkDescriptorPoolSize size{type, 1};
  const VkDescriptorPoolCreateInfo sizes{VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, nullptr, 0, 1, 1, &size};
  VkDescriptorPool pool = VK_NULL_HANDLE;
  check(vkCreateDescriptorPool(device, &sizes, nullptr, &pool), "create a descriptor pool");
  at_exit([=, this] {
    vkDestroyDescriptorPool(device, pool, nullptr);
    vkDestroyPipelineLayout(device, layout, nullptr);
    vkDestroyDescriptorSetLayout(device, set_layout, nullptr);
  });

  const VkDescriptorSetAllocateInfo allocation{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr, pool, 1,
                                               &set_layout};
  check(vkAllocateDescriptorSets(device, &allocation, &set_), "allocate a descriptor set");
  const VkDescriptorBufferInfo whole{buffer, 0, buffer_size};
  const VkWriteDescriptorSet write{
      VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, nullptr, set_, 0, 0, 1, type, nullptr, &whole};
  vkUpdateDescriptorSets(device, 1, &write, 0, nullptr);
}

VkShaderModule Application::make_module(const Words& code) {
  const VkShaderModuleCreateInfo info = module_info(code);
  VkShaderModule module = VK_NULL_HANDLE;
  check(vkCreateShaderModule(device, &info, nullptr, &module), "create a shader module");
  at_exit([=, this] { vkDestroyShaderModule(device, module, nullptr); });
  return module;
}

VkComputePipelineCreateInfo Application::compute_info(const VkPipelineShaderStageCreateInfo& stage) const {
  return {.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO, .stage = stage, .layout = layout};
}

VkPipeline Application::make_compute_pipeline(const VkPipelineShaderStageCreateInfo& stage, VkPipelineCache cache) {
  const VkComputePipelineCreateInfo info = compute_info(stage);
  VkPipeline pipeline = VK_NULL_HANDLE;
  check(vkCreateComputePipelines(device, cache, 1, &info, nullptr, &pipeline), "create a compute pipeline");
  return keep(pipeline);
}

VkPipeline Application::keep(VkPipeline pipeline) {
  at_exit([=, this] { vkDestroyPipeline(device, pipeline, nullptr); });
  return pipeline;
}

void Application::run(VkPipelineBindPoint bind_point, const std::function<void(VkCommandBuffer)>& record) {
  const VkCommandBufferAllocateInfo allocation{VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, nullptr, command_pool_,
                                               VK_COMMAND_BUFFER_LEVEL_PRIMARY, 1};
  VkCommandBuffer commands = VK_NULL_HANDLE;
  check(vkAllocateCommandBuffers(device, &allocation, &commands), "allocate a command buffer");
  const VkCommandBufferBeginInfo begin{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  check(vkBeginCommandBuffer(commands, &begin), "begin a command buffer");
  vkCmdBindDescriptorSets(commands, bind_point, layout, 0, 1, &set_, 0, nullptr);
  record(commands);
  const VkMemoryBarrier to_host{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, VK_ACCESS_MEMORY_WRITE_BIT,
                                VK_ACCESS_HOST_READ_BIT};
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &to_host, 0,
                       nullptr, 0, nullptr);
  check(vkEndCommandBuffer(commands), "end a command buffer");

  VkQueue queue = VK_NULL_HANDLE;
  vkGetDeviceQueue(device, 0, 0, &queue);
  const VkSubmitInfo submit{
      .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
  check(vkQueueSubmit(queue, 1, &submit, VK_NULL_HANDLE), "submit");
  check(vkQueueWaitIdle(queue), "wait for the queue");
  vkFreeCommandBuffers(device, command_pool_, 1, &commands);
}

void Application::dispatch(VkPipeline pipeline) {
  run(VK_PIPELINE_BIND_POINT_COMPUTE, [&](VkCommandBuffer commands) {
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    vkCmdDispatch(commands, 1, 1, 1);
  });
}

#ifdef VK_EXT_shader_object
Application::ShaderObject Application::dispatch_shader_object(VkShaderCodeTypeEXT type, std::span<const std::byte> code,
                                                              const VkSpecializationInfo* constants) {
  const VkShaderCreateInfoEXT info{.sType = VK_STRUCTURE_TYPE_SHADER_CREATE_INFO_EXT,
                                   .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                                   .codeType = type,
                                   .codeSize = code.size(),
                                   .pCode = code.data(),
                                   .pName = "main",
                                   .setLayoutCount = 1,
                                   .pSetLayouts = &set_layout,
                                   .pSpecializationInfo = constants};
  VkShaderEXT shader = VK_NULL_HANDLE;
  const VkResult result = HONE_COMMAND(*this, vkCreateShadersEXT)(device, 1, &info, nullptr, &shader);
  if (result != VK_SUCCESS) return {result, shader};
  at_exit([=, this] { HONE_COMMAND(*this, vkDestroyShaderEXT)(device, shader, nullptr); });
  run(VK_PIPELINE_BIND_POINT_COMPUTE, [&](VkCommandBuffer commands) {
    HONE_COMMAND(*this, vkCmdBindShadersEXT)(commands, 1, &info.stage, &shader);
    vkCmdDispatch(commands, 1, 1, 1);
  });
  return {result, shader};
}
#endif

}  // namespace hone::testing
