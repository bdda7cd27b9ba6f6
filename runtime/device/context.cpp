#include "runtime/device/context.hpp"

#include <algorithm>
#include <chrono>

#include "runtime/device/features.hpp"
#include "runtime/device/objects.hpp"

namespace hone::runtime {
namespace {

std::string describe(VkResult result) {
  switch (result) {
    case VK_ERROR_OUT_OF_HOST_MEMORY: return "out of host memory";
    case VK_ERROR_OUT_OF_DEVICE_MEMORY: return "out of device memory";
    case VK_ERROR_INITIALIZATION_FAILED: return "initialization failed";
    case VK_ERROR_DEVICE_LOST: return "the device was lost";
    case VK_ERROR_EXTENSION_NOT_PRESENT: return "an extension is missing";
    case VK_ERROR_FEATURE_NOT_PRESENT: return "a feature is missing";
    default: return "VkResult " + std::to_string(result);
  }
}

}  // namespace

void check(VkResult result, std::string_view action) {
  if (result != VK_SUCCESS) throw DeviceError("cannot " + std::string(action) + ": " + describe(result));
}

Context::Context(const DeviceOptions& options)
    : instance_(options.validate), info_(instance_.select(options.selector)) {
  vkGetPhysicalDeviceProperties(physical(), &properties_);
  const auto families = enumerate<VkQueueFamilyProperties>(vkGetPhysicalDeviceQueueFamilyProperties, physical());
  const auto family = std::ranges::max_element(families, {}, [](const VkQueueFamilyProperties& candidate) {
    return candidate.queueFlags & (VK_QUEUE_COMPUTE_BIT | VK_QUEUE_GRAPHICS_BIT);
  });
  if (family == families.end() || !(family->queueFlags & VK_QUEUE_COMPUTE_BIT)) {
    throw DeviceError(info_.name + " cannot run compute shaders");
  }
  queue_properties_ = *family;
  queue_family_ = static_cast<std::uint32_t>(family - families.begin());

  VkResult result = open(Features(physical(), options.also_enable, options.with_shader_extensions));
  // In a container, say, NVIDIA's driver offers extensions whose kernel modules it cannot reach.
  if (result != VK_SUCCESS && options.with_shader_extensions) result = open(Features(physical(), options.also_enable));
  check(result, "open " + info_.name);
  vkGetDeviceQueue(device_, queue_family_, 0, &queue_);
}

VkResult Context::open(const Features& features) {
  enabled_ = features.enabled();
  // What the instance alone offers changes nothing about the device.
  std::ranges::set_difference(info_.offered, features.offered(), std::inserter(enabled_, enabled_.end()));
  const float priority = 1;
  const VkDeviceQueueCreateInfo queue{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                      .queueFamilyIndex = queue_family_,
                                      .queueCount = 1,
                                      .pQueuePriorities = &priority};
  const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                .pNext = &features.chain(),
                                .queueCreateInfoCount = 1,
                                .pQueueCreateInfos = &queue,
                                .enabledExtensionCount = count_of(features.extensions()),
                                .ppEnabledExtensionNames = features.extensions().data()};
  const VkResult result = vkCreateDevice(physical(), &info, nullptr, &device_);
  const std::vector<std::string> objections = instance_.take_validation_errors();
  if (objections.empty()) return result;
  if (result == VK_SUCCESS) vkDestroyDevice(device_, nullptr);
  throw InvalidOpening("validation error while opening " + info_.name + ": " + objections.front());
}

Context::~Context() { vkDestroyDevice(device_, nullptr); }

void Context::submit(const std::function<void(VkCommandBuffer)>& record) {
  Objects objects(*this);
  VkCommandPool pool =
      objects.create(vkCreateCommandPool, vkDestroyCommandPool,
                     {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, .queueFamilyIndex = queue_family_});
  const VkCommandBufferAllocateInfo allocation{
      .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = pool, .commandBufferCount = 1};
  VkCommandBuffer commands = VK_NULL_HANDLE;
  check(vkAllocateCommandBuffers(device_, &allocation, &commands), "allocate a command buffer");
  const VkCommandBufferBeginInfo begin{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                       .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
  check(vkBeginCommandBuffer(commands, &begin), "record commands");
  record(commands);
  full_barrier(commands);
  check(vkEndCommandBuffer(commands), "record commands");

  const VkSubmitInfo submission{
      .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
  const std::lock_guard lock(queue_mutex_);
  check(vkQueueSubmit(queue_, 1, &submission, VK_NULL_HANDLE), "submit commands");
  check(vkQueueWaitIdle(queue_), "finish commands");
}

double Context::submit_timed(const std::function<void(VkCommandBuffer)>& record) {
  if (queue_properties_.timestampValidBits == 0) {
    const auto start = std::chrono::steady_clock::now();
    submit(record);
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  }
  Objects objects(*this);
  VkQueryPool timestamps = objects.create(
      vkCreateQueryPool, vkDestroyQueryPool,
      {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO, .queryType = VK_QUERY_TYPE_TIMESTAMP, .queryCount = 2});
  submit([&](VkCommandBuffer commands) {
    vkCmdResetQueryPool(commands, timestamps, 0, 2);
    vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, timestamps, 0);
    record(commands);
    vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, timestamps, 1);
  });
  std::uint64_t ticks[2] = {};
  check(vkGetQueryPoolResults(device_, timestamps, 0, 2, sizeof ticks, ticks, sizeof ticks[0],
                              VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT),
        "read timestamps");
  const std::uint64_t valid_bits = ~std::uint64_t{0} >> (64 - queue_properties_.timestampValidBits);
  return static_cast<double>((ticks[1] - ticks[0]) & valid_bits) * limits().timestampPeriod * 1e-9;
}

void full_barrier(VkCommandBuffer commands) {
  const VkMemoryBarrier barrier{.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                                .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                       VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &barrier, 0, nullptr, 0,
                       nullptr);
}

}  // namespace hone::runtime
