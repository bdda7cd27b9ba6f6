// A shader whose 8- or 16-bit storage is lowered reads and writes whole words, and a driver may drop an access that
// passes the end of a range. So buffers, and the ranges in their descriptors, grow to a multiple of four bytes.

#include <cstring>

#include "runtime/layer/hooks.hpp"
#include "runtime/layer/objects.hpp"
#include "runtime/layer/structures.hpp"

namespace hone::layer {
namespace {

// VK_WHOLE_SIZE stays as it is.
VkDeviceSize in_whole_words(VkDeviceSize bytes) { return bytes > VK_WHOLE_SIZE - 3 ? bytes : (bytes + 3) / 4 * 4; }

bool is_buffer(VkDescriptorType type) {
  return type >= VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER && type <= VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC;
}

VkBufferCreateInfo grown(VkBufferCreateInfo info) {
  info.size = in_whole_words(info.size);
  return info;
}

const VkWriteDescriptorSet* grown(const VkWriteDescriptorSet* writes, std::uint32_t count, Scratch& scratch) {
  for (VkWriteDescriptorSet& write : scratch.make_writable(writes, count)) {
    if (!is_buffer(write.descriptorType)) continue;
    for (VkDescriptorBufferInfo& buffer : scratch.make_writable(write.pBufferInfo, write.descriptorCount))
      buffer.range = in_whole_words(buffer.range);
  }
  return writes;
}

// Calls visit(offset, size, is_buffer) for each descriptor in a template's data.
template <typename Visit>
void for_each_descriptor(const TemplateEntries& entries, Visit visit) {
  for (const VkDescriptorUpdateTemplateEntry& entry : entries) {
    const VkDescriptorType type = entry.descriptorType;
    if (type == VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK) {
      visit(entry.offset, entry.descriptorCount, false);
      continue;
    }
    const bool is_image = type <= VK_DESCRIPTOR_TYPE_STORAGE_IMAGE || type == VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT ||
                          type == VK_DESCRIPTOR_TYPE_SAMPLE_WEIGHT_IMAGE_QCOM ||
                          type == VK_DESCRIPTOR_TYPE_BLOCK_MATCH_IMAGE_QCOM;
    const std::size_t size = is_buffer(type) ? sizeof(VkDescriptorBufferInfo)
                             : is_image      ? sizeof(VkDescriptorImageInfo)
                                             : sizeof(VkBufferView);  // or another handle
    for (std::size_t i = 0; i < entry.descriptorCount; ++i)
      visit(entry.offset + i * entry.stride, size, is_buffer(type));
  }
}

const void* grown(const TemplateEntries& entries, const void* data, Scratch& scratch) {
  std::size_t end = 0;
  for_each_descriptor(entries, [&](std::size_t offset, std::size_t size, bool) { end = std::max(end, offset + size); });
  // What lies between the descriptors may not be there to read.
  auto* const copy = static_cast<std::byte*>(scratch.allocate(end));
  for_each_descriptor(entries, [&](std::size_t offset, std::size_t size, bool has_range) {
    std::memcpy(copy + offset, static_cast<const std::byte*>(data) + offset, size);
    if (!has_range) return;
    VkDescriptorBufferInfo buffer;
    std::memcpy(&buffer, copy + offset, sizeof buffer);
    buffer.range = in_whole_words(buffer.range);
    std::memcpy(copy + offset, &buffer, sizeof buffer);
  });
  return copy;
}

// For a command that cannot fail: gives grow(), or without memory what the application gave.
template <typename Data, typename Grow>
const Data* grown_if_possible(const Device& device, const Data* given, Grow grow) {
  if (!device.grows_buffers()) return given;
  try {
    return grow();
  } catch (const std::bad_alloc&) {
    device.instance->log.write(LogLevel::error, "out of memory while rounding the ranges of buffers");
    return given;
  }
}

const void* template_data(const Device& device, VkDescriptorUpdateTemplate layout, const void* data, Scratch& scratch) {
  const auto entries = device.templates.find(layout);
  return entries ? grown_if_possible(device, data, [&] { return grown(*entries, data, scratch); }) : data;
}

VKAPI_ATTR VkResult VKAPI_CALL create_buffer(VkDevice handle, const VkBufferCreateInfo* given,
                                             const VkAllocationCallbacks* allocator, VkBuffer* buffer) {
  const Device& device = device_of(handle);
  const VkBufferCreateInfo info = device.grows_buffers() ? grown(*given) : *given;
  return device.next.CreateBuffer(handle, &info, allocator, buffer);
}

template <PFN_vkGetDeviceBufferMemoryRequirements DeviceCommands::* next>
VKAPI_ATTR void VKAPI_CALL get_requirements(VkDevice handle, const VkDeviceBufferMemoryRequirements* given,
                                            VkMemoryRequirements2* requirements) {
  const Device& device = device_of(handle);
  const VkBufferCreateInfo info = device.grows_buffers() ? grown(*given->pCreateInfo) : *given->pCreateInfo;
  const VkDeviceBufferMemoryRequirements query{given->sType, given->pNext, &info};
  (device.next.*next)(handle, &query, requirements);
}

VKAPI_ATTR void VKAPI_CALL update_sets(VkDevice handle, std::uint32_t count, const VkWriteDescriptorSet* writes,
                                       std::uint32_t copy_count, const VkCopyDescriptorSet* copies) {
  const Device& device = device_of(handle);
  Scratch scratch(device.command_memory(nullptr));
  writes = grown_if_possible(device, writes, [&] { return grown(writes, count, scratch); });
  device.next.UpdateDescriptorSets(handle, count, writes, copy_count, copies);
}

template <PFN_vkCmdPushDescriptorSetKHR DeviceCommands::* next>
VKAPI_ATTR void VKAPI_CALL push_set(VkCommandBuffer commands, VkPipelineBindPoint point, VkPipelineLayout layout,
                                    std::uint32_t set, std::uint32_t count, const VkWriteDescriptorSet* writes) {
  const Device& device = device_of(commands);
  Scratch scratch(device.command_memory(nullptr));
  writes = grown_if_possible(device, writes, [&] { return grown(writes, count, scratch); });
  (device.next.*next)(commands, point, layout, set, count, writes);
}

template <PFN_vkCreateDescriptorUpdateTemplate DeviceCommands::* next>
VKAPI_ATTR VkResult VKAPI_CALL create_template(VkDevice handle, const VkDescriptorUpdateTemplateCreateInfo* info,
                                               const VkAllocationCallbacks* allocator,
                                               VkDescriptorUpdateTemplate* created) {
  Device& device = device_of(handle);
  return guarded(device, [&] {
    const std::span entries(info->pDescriptorUpdateEntries, info->descriptorUpdateEntryCount);
    const VkResult result = (device.next.*next)(handle, info, allocator, created);
    if (result == VK_SUCCESS && device.grows_buffers())
      device.templates.set(*created, std::make_shared<const TemplateEntries>(entries.begin(), entries.end()));
    return result;
  });
}

template <PFN_vkDestroyDescriptorUpdateTemplate DeviceCommands::* next>
VKAPI_ATTR void VKAPI_CALL destroy_template(VkDevice handle, VkDescriptorUpdateTemplate destroyed,
                                            const VkAllocationCallbacks* allocator) {
  Device& device = device_of(handle);
  device.templates.take(destroyed);
  (device.next.*next)(handle, destroyed, allocator);
}

template <PFN_vkUpdateDescriptorSetWithTemplate DeviceCommands::* next>
VKAPI_ATTR void VKAPI_CALL update_by_template(VkDevice handle, VkDescriptorSet set, VkDescriptorUpdateTemplate by,
                                              const void* data) {
  const Device& device = device_of(handle);
  Scratch scratch(device.command_memory(nullptr));
  (device.next.*next)(handle, set, by, template_data(device, by, data, scratch));
}

template <PFN_vkCmdPushDescriptorSetWithTemplateKHR DeviceCommands::* next>
VKAPI_ATTR void VKAPI_CALL push_by_template(VkCommandBuffer commands, VkDescriptorUpdateTemplate by,
                                            VkPipelineLayout layout, std::uint32_t set, const void* data) {
  const Device& device = device_of(commands);
  Scratch scratch(device.command_memory(nullptr));
  (device.next.*next)(commands, by, layout, set, template_data(device, by, data, scratch));
}

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses): the hook is a template
#define HONE_WITH_ALIAS(command, hook) \
  {"vk" #command, hook<&DeviceCommands::command>}, { "vk" #command "KHR", hook<&DeviceCommands::command##KHR> }
// NOLINTEND(bugprone-macro-parentheses)

PFN_vkVoidFunction whole_word_hook(std::string_view name) {
  const Hook hooks[] = {
      {"vkCreateBuffer", create_buffer},
      {"vkUpdateDescriptorSets", update_sets},
      HONE_WITH_ALIAS(GetDeviceBufferMemoryRequirements, get_requirements),
      HONE_WITH_ALIAS(CmdPushDescriptorSet, push_set),
      HONE_WITH_ALIAS(CreateDescriptorUpdateTemplate, create_template),
      HONE_WITH_ALIAS(DestroyDescriptorUpdateTemplate, destroy_template),
      HONE_WITH_ALIAS(UpdateDescriptorSetWithTemplate, update_by_template),
      HONE_WITH_ALIAS(CmdPushDescriptorSetWithTemplate, push_by_template),
  };
  return find_hook(hooks, name);
}

}  // namespace hone::layer
