#include "runtime/device/objects.hpp"

#include <algorithm>
#include <utility>

namespace hone::runtime {
namespace {

constexpr VkBufferUsageFlags common_buffer_usage =
    VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
    VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_INDEX_BUFFER_BIT | VK_BUFFER_USAGE_VERTEX_BUFFER_BIT;

std::pair<std::uint32_t, std::uint32_t> slot_of(const Descriptor& descriptor) {
  return {descriptor.set, descriptor.binding};
}

void write_descriptor(VkDevice device, VkDescriptorSet set, std::uint32_t element, const Descriptor& descriptor) {
  const VkWriteDescriptorSetAccelerationStructureKHR structure{
      .sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET_ACCELERATION_STRUCTURE_KHR,
      .accelerationStructureCount = 1,
      .pAccelerationStructures = &descriptor.acceleration_structure};
  const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                   .pNext = descriptor.acceleration_structure ? &structure : nullptr,
                                   .dstSet = set,
                                   .dstBinding = descriptor.binding,
                                   .dstArrayElement = element,
                                   .descriptorCount = 1,
                                   .descriptorType = descriptor.type,
                                   .pImageInfo = &descriptor.image,
                                   .pBufferInfo = &descriptor.buffer,
                                   .pTexelBufferView = &descriptor.texels};
  vkUpdateDescriptorSets(device, 1, &write, 0, nullptr);
}

}  // namespace

void Bindings::bind(VkCommandBuffer commands, VkPipelineBindPoint point) const {
  if (!sets.empty()) {
    vkCmdBindDescriptorSets(commands, point, layout, 0, count_of(sets), sets.data(), count_of(dynamic_offsets),
                            dynamic_offsets.data());
  }
  if (!push_constants.empty()) {
    vkCmdPushConstants(commands, layout, VK_SHADER_STAGE_ALL, 0, count_of(push_constants), push_constants.data());
  }
}

Objects::~Objects() {
  for (; !destructors_.empty(); destructors_.pop_back()) destructors_.back()(context_.device());
}

VkDeviceMemory Objects::allocate(const VkMemoryRequirements& requirements, VkMemoryPropertyFlags required) {
  VkPhysicalDeviceMemoryProperties memory;
  vkGetPhysicalDeviceMemoryProperties(context_.physical(), &memory);
  const VkMemoryAllocateFlagsInfo addressable{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                              .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
  for (const VkMemoryPropertyFlags wanted : {required | VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, required}) {
    for (std::uint32_t type = 0; type < memory.memoryTypeCount; ++type) {
      if (!(requirements.memoryTypeBits >> type & 1) || (memory.memoryTypes[type].propertyFlags & wanted) != wanted) {
        continue;
      }
      const VkMemoryAllocateInfo info{
          .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
          .pNext = context_.enabled().contains("bufferDeviceAddress") ? &addressable : nullptr,
          .allocationSize = requirements.size,
          .memoryTypeIndex = type};
      VkDeviceMemory handle = VK_NULL_HANDLE;
      if (vkAllocateMemory(context_.device(), &info, nullptr, &handle) == VK_SUCCESS) return own(handle, vkFreeMemory);
    }
  }
  throw DeviceError("cannot allocate " + std::to_string(requirements.size) + " bytes on the device");
}

MappedBuffer Objects::buffer(std::size_t size, VkBufferUsageFlags extra_usage) {
  VkDevice device = context_.device();
  const bool addressable = context_.enabled().contains("bufferDeviceAddress");
  if (addressable) extra_usage |= VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;
  MappedBuffer buffer{create(vkCreateBuffer, vkDestroyBuffer,
                             {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                              .size = std::max<std::size_t>(size, 1),
                              .usage = common_buffer_usage | extra_usage})};
  VkMemoryRequirements requirements;
  vkGetBufferMemoryRequirements(device, buffer.handle, &requirements);
  VkDeviceMemory memory =
      allocate(requirements, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
  check(vkBindBufferMemory(device, buffer.handle, memory, 0), "bind a buffer's memory");
  void* mapped = nullptr;
  check(vkMapMemory(device, memory, 0, VK_WHOLE_SIZE, 0, &mapped), "map a buffer");
  buffer.bytes = {static_cast<std::byte*>(mapped), size};
  std::ranges::fill(buffer.bytes, std::byte{});
  if (addressable) {
    const VkBufferDeviceAddressInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO,
                                         .buffer = buffer.handle};
    const bool is_core = context_.enabled().contains("VK_VERSION_1_2");
    buffer.address = context_.load<PFN_vkGetBufferDeviceAddress>(
        is_core ? "vkGetBufferDeviceAddress" : "vkGetBufferDeviceAddressKHR")(device, &info);
  }
  return buffer;
}

MappedBuffer Objects::buffer(std::span<const std::byte> contents, VkBufferUsageFlags extra_usage) {
  const MappedBuffer result = buffer(contents.size(), extra_usage);
  std::ranges::copy(contents, result.bytes.begin());
  return result;
}

std::vector<VkDescriptorSetLayout> Objects::set_layouts(const std::vector<Descriptor>& sorted) {
  if (sorted.back().set >= context_.limits().maxBoundDescriptorSets) {
    throw DeviceError("the device has no descriptor set " + std::to_string(sorted.back().set));
  }
  std::vector<std::vector<VkDescriptorSetLayoutBinding>> sets(sorted.back().set + 1);
  for (const Descriptor& descriptor : sorted) {
    auto& set = sets[descriptor.set];
    if (set.empty() || set.back().binding != descriptor.binding) {
      const bool is_attachment = descriptor.type == VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT;
      const VkShaderStageFlags stages = is_attachment ? VK_SHADER_STAGE_FRAGMENT_BIT : VK_SHADER_STAGE_ALL;
      set.push_back({descriptor.binding, descriptor.type, 0, stages});
    }
    ++set.back().descriptorCount;
  }
  std::vector<VkDescriptorSetLayout> layouts(sets.size());
  std::ranges::transform(sets, layouts.begin(), [&](const auto& set) {
    return create(vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout,
                  {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                   .bindingCount = count_of(set),
                   .pBindings = set.data()});
  });
  return layouts;
}

std::vector<VkDescriptorSet> Objects::allocate_sets(const std::vector<Descriptor>& descriptors,
                                                    const std::vector<VkDescriptorSetLayout>& layouts) {
  std::vector<VkDescriptorPoolSize> sizes(descriptors.size());
  for (std::size_t i = 0; i < sizes.size(); ++i) sizes[i] = {descriptors[i].type, 1};
  VkDescriptorPool pool = create(vkCreateDescriptorPool, vkDestroyDescriptorPool,
                                 {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                  .maxSets = count_of(layouts),
                                  .poolSizeCount = count_of(sizes),
                                  .pPoolSizes = sizes.data()});
  const VkDescriptorSetAllocateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                         .descriptorPool = pool,
                                         .descriptorSetCount = count_of(layouts),
                                         .pSetLayouts = layouts.data()};
  std::vector<VkDescriptorSet> sets(layouts.size());
  check(vkAllocateDescriptorSets(context_.device(), &info, sets.data()), "allocate descriptor sets");
  return sets;
}

Bindings Objects::bindings(std::vector<Descriptor> descriptors, std::vector<std::byte> push_constants) {
  Bindings result{.push_constants = std::move(push_constants)};
  result.push_constants.resize((result.push_constants.size() + 3) / 4 * 4);
  if (result.push_constants.size() > context_.limits().maxPushConstantsSize) {
    throw DeviceError("the device lacks room for " + std::to_string(result.push_constants.size()) +
                      " bytes of push constants");
  }
  std::ranges::stable_sort(descriptors, {}, slot_of);
  std::vector<VkDescriptorSetLayout> layouts;
  if (!descriptors.empty()) {
    layouts = set_layouts(descriptors);
    result.sets = allocate_sets(descriptors, layouts);
  }
  for (std::uint32_t i = 0, element = 0; i < descriptors.size(); ++i) {
    const Descriptor& descriptor = descriptors[i];
    element = i > 0 && slot_of(descriptors[i - 1]) == slot_of(descriptor) ? element + 1 : 0;
    write_descriptor(context_.device(), result.sets[descriptor.set], element, descriptor);
    if (descriptor.type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC ||
        descriptor.type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC) {
      result.dynamic_offsets.push_back(descriptor.dynamic_offset);
    }
  }
  result.layout = layout_of(layouts, count_of(result.push_constants));
  return result;
}

VkPipelineLayout Objects::layout_of(std::span<const VkDescriptorSetLayout> sets, std::uint32_t push_constant_bytes) {
  const VkPushConstantRange range{VK_SHADER_STAGE_ALL, 0, push_constant_bytes};
  return create(vkCreatePipelineLayout, vkDestroyPipelineLayout,
                {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                 .setLayoutCount = count_of(sets),
                 .pSetLayouts = sets.data(),
                 .pushConstantRangeCount = range.size > 0,
                 .pPushConstantRanges = &range});
}

VkPipelineLayout Objects::pipeline_layout(std::vector<Descriptor> descriptors, std::uint32_t push_constant_bytes) {
  if (descriptors.empty()) return layout_of({}, push_constant_bytes);
  std::ranges::stable_sort(descriptors, {}, slot_of);
  return layout_of(set_layouts(descriptors), push_constant_bytes);
}

VkPipelineShaderStageCreateInfo Objects::stage(VkShaderStageFlagBits stage, std::span<const std::uint32_t> spirv,
                                               const std::string& entry_point,
                                               std::span<const SpecializationValue> values) {
  StageData& data = stages_.emplace_back(StageData{entry_point});
  for (const SpecializationValue& value : values) {
    data.entries.push_back({value.id, count_of(data.values), value.bytes.size()});
    data.values.insert(data.values.end(), value.bytes.begin(), value.bytes.end());
  }
  data.specialization = {count_of(data.entries), data.entries.data(), data.values.size(), data.values.data()};
  return {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
          .stage = stage,
          .module = create(vkCreateShaderModule, vkDestroyShaderModule,
                           {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                            .codeSize = spirv.size_bytes(),
                            .pCode = spirv.data()}),
          .pName = data.entry_point.c_str(),
          .pSpecializationInfo = values.empty() ? nullptr : &data.specialization};
}

VkPipeline Objects::compute_pipeline(const VkPipelineShaderStageCreateInfo& stage, VkPipelineLayout layout,
                                     VkPipelineCreateFlags flags) {
  const VkComputePipelineCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO, .flags = flags, .stage = stage, .layout = layout};
  VkPipeline pipeline = VK_NULL_HANDLE;
  check(vkCreateComputePipelines(context_.device(), VK_NULL_HANDLE, 1, &info, nullptr, &pipeline),
        "create the compute pipeline");
  return own(pipeline, vkDestroyPipeline);
}

}  // namespace hone::runtime
