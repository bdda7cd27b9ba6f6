// Creates Vulkan objects and owns them as a group.
#pragma once

#include <vulkan/vulkan_core.h>

#include <cstddef>
#include <deque>
#include <functional>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "runtime/device/compute.hpp"
#include "runtime/device/context.hpp"

namespace hone::runtime {

struct MappedBuffer {
  VkBuffer handle = VK_NULL_HANDLE;
  std::span<std::byte> bytes;
  VkDeviceAddress address = 0;  // 0 without the bufferDeviceAddress feature
};

// One element of a binding; its type says which member counts. Several with one set and binding form an array.
struct Descriptor {
  std::uint32_t set = 0;
  std::uint32_t binding = 0;
  VkDescriptorType type = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
  VkDescriptorBufferInfo buffer{};
  std::uint32_t dynamic_offset = 0;
  VkDescriptorImageInfo image{};
  VkBufferView texels = VK_NULL_HANDLE;
  VkAccelerationStructureKHR acceleration_structure = VK_NULL_HANDLE;
};

// All that a pipeline's shaders read through its layout.
struct Bindings {
  VkPipelineLayout layout = VK_NULL_HANDLE;
  std::vector<VkDescriptorSet> sets;
  std::vector<std::uint32_t> dynamic_offsets;
  std::vector<std::byte> push_constants;

  void bind(VkCommandBuffer commands, VkPipelineBindPoint point) const;
};

// Destroys what it created, newest first.
class Objects {
 public:
  explicit Objects(Context& context) : context_(context) {}
  Objects(const Objects&) = delete;
  Objects& operator=(const Objects&) = delete;
  ~Objects();

  [[nodiscard]] Context& context() const { return context_; }

  template <class Handle>
  using Destroy = void (*)(VkDevice, Handle, const VkAllocationCallbacks*);

  template <class Handle>
  Handle own(Handle handle, Destroy<Handle> destroy) {
    destructors_.emplace_back([=](VkDevice device) { destroy(device, handle, nullptr); });
    return handle;
  }

  template <class Handle, class Info>
  Handle create(VkResult (*function)(VkDevice, const Info*, const VkAllocationCallbacks*, Handle*),
                Destroy<Handle> destroy, const std::type_identity_t<Info>& info) {
    Handle handle = VK_NULL_HANDLE;
    check(function(context_.device(), &info, nullptr, &handle), "create a Vulkan object");
    return own(handle, destroy);
  }

  // Prefers the device's own memory among the kinds with the `required` properties.
  VkDeviceMemory allocate(const VkMemoryRequirements& requirements, VkMemoryPropertyFlags required);
  // Filled with zeros, and fit for transfers and for uniform, storage, vertex and index data.
  MappedBuffer buffer(std::size_t size, VkBufferUsageFlags extra_usage = 0);
  MappedBuffer buffer(std::span<const std::byte> contents, VkBufferUsageFlags extra_usage = 0);
  // For a pipeline that is compiled and never run. Only the descriptors' sets, bindings and types count.
  VkPipelineLayout pipeline_layout(std::vector<Descriptor> descriptors, std::uint32_t push_constant_bytes);
  Bindings bindings(std::vector<Descriptor> descriptors, std::vector<std::byte> push_constants);
  // The result points into this object.
  VkPipelineShaderStageCreateInfo stage(VkShaderStageFlagBits stage, std::span<const std::uint32_t> spirv,
                                        const std::string& entry_point, std::span<const SpecializationValue> values);
  VkPipeline compute_pipeline(const VkPipelineShaderStageCreateInfo& stage, VkPipelineLayout layout,
                              VkPipelineCreateFlags flags = 0);

 private:
  struct StageData {
    std::string entry_point;
    std::vector<VkSpecializationMapEntry> entries;
    std::vector<std::byte> values;
    VkSpecializationInfo specialization;
  };

  std::vector<VkDescriptorSetLayout> set_layouts(const std::vector<Descriptor>& sorted);
  VkPipelineLayout layout_of(std::span<const VkDescriptorSetLayout> sets, std::uint32_t push_constant_bytes);
  std::vector<VkDescriptorSet> allocate_sets(const std::vector<Descriptor>& descriptors,
                                             const std::vector<VkDescriptorSetLayout>& layouts);

  Context& context_;
  std::vector<std::function<void(VkDevice)>> destructors_;
  std::deque<StageData> stages_;
};

}  // namespace hone::runtime
