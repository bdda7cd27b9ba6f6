#include "runtime/script/execute/session.hpp"

#include <algorithm>

#include "runtime/script/execute/acceleration.hpp"
#include "runtime/script/execute/limits.hpp"

namespace hone::script {
namespace {

std::vector<runtime::SpecializationValue> specialization_values(const PipelineStage& stage, const Module& module) {
  std::vector<runtime::SpecializationValue> values;
  for (const SpecializationConstant& constant : stage.constants) {
    std::vector<std::byte> bytes = runtime::bytes_of(constant.bits);
    const auto split = std::ranges::find(module.split_specializations, constant.id, &SplitSpecialization::id);
    const bool is_split = split != module.split_specializations.end();
    if (is_split) values.push_back({split->high_word_id, {bytes.begin() + 4, bytes.end()}});
    bytes.resize(is_split ? 4 : constant.size);
    values.push_back({constant.id, std::move(bytes)});
  }
  return values;
}

}  // namespace

VkDescriptorBufferInfo Session::buffer_range(const Binding& binding) {
  const bool is_uniform =
      binding.type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER || binding.type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC;
  const runtime::MappedBuffer& buffer = storage.buffer(*binding.buffer, is_uniform ? Access::read : Access::write);
  const std::string& name = script.buffers[*binding.buffer].name;
  const VkDeviceSize start = binding.offset + binding.dynamic_offset;
  const VkDeviceSize rest = buffer.bytes.size() - std::min<VkDeviceSize>(start, buffer.bytes.size());
  const VkDeviceSize range = binding.range == VK_WHOLE_SIZE ? rest : binding.range;
  if (range == 0 || range > rest) throw std::invalid_argument("the bound range lies outside buffer " + name);

  const VkPhysicalDeviceLimits& limits = context.limits();
  if ((binding.offset | binding.dynamic_offset) %
      (is_uniform ? limits.minUniformBufferOffsetAlignment : limits.minStorageBufferOffsetAlignment)) {
    throw Unsupported("binding " + name + " at offset " + std::to_string(start));
  }
  if (range > (is_uniform ? limits.maxUniformBufferRange : limits.maxStorageBufferRange)) {
    throw Unsupported("binding " + std::to_string(range) + " bytes of " + name);
  }
  return {buffer.handle, binding.offset, storage.padded(range)};
}

runtime::Descriptor Session::describe(const Binding& binding) {
  if (binding.set >= context.limits().maxBoundDescriptorSets)
    throw Unsupported("descriptor set " + std::to_string(binding.set));
  runtime::Descriptor descriptor{.set = binding.set,
                                 .binding = binding.binding,
                                 .type = binding.type,
                                 .dynamic_offset = binding.dynamic_offset,
                                 .image = {.imageLayout = image_layout}};
  if (binding.sampler) {
    VkSampler& sampler = samplers_[*binding.sampler];
    if (!sampler) sampler = objects.create(vkCreateSampler, vkDestroySampler, script.samplers[*binding.sampler]);
    descriptor.image.sampler = sampler;
  }
  if (binding.structure) {
    VkAccelerationStructureKHR& structure = structures_[*binding.structure];
    if (!structure) structure = build_scene(script, *binding.structure, objects);
    descriptor.acceleration_structure = structure;
  }
  if (const VkImageUsageFlags usage = image_usage_of(binding.type)) {
    descriptor.image.imageView = storage.shader_view(
        *binding.buffer, binding.mip_level, usage == VK_IMAGE_USAGE_STORAGE_BIT ? Access::write : Access::read);
  } else if (const VkBufferUsageFlags texel_usage = texel_usage_of(binding.type)) {
    descriptor.texels = storage.texel_view(
        *binding.buffer, texel_usage == VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT ? Access::write : Access::read);
  } else if (binding.buffer) {
    descriptor.buffer = buffer_range(binding);
  }
  return descriptor;
}

const runtime::Bindings& Session::prepare_bindings(Index index) {
  const Pipeline& pipeline = script.pipelines[index];
  std::vector<runtime::Descriptor> descriptors(pipeline.bindings.size());
  std::ranges::transform(pipeline.bindings, descriptors.begin(),
                         [&](const Binding& binding) { return describe(binding); });
  std::span<const std::byte> constants;
  if (pipeline.push_constants) constants = storage.contents(*pipeline.push_constants).bytes;
  if (constants.size() > context.limits().maxPushConstantsSize) {
    throw Unsupported(std::to_string(constants.size()) + " bytes of push constants");
  }
  runtime::Bindings& bindings = bindings_[index];
  if (!bindings.layout) bindings = objects.bindings(std::move(descriptors), std::vector<std::byte>(constants.size()));
  std::ranges::copy(constants, bindings.push_constants.begin());
  return bindings;
}

void Session::submit_run(const std::function<void(VkCommandBuffer)>& record) {
  run_seconds ? run_seconds->push_back(context.submit_timed(record)) : context.submit(record);
}

const void* Session::subgroup_size_request(const PipelineStage& stage) {
  const std::uint32_t size = required_subgroup_size(script, stage, context);
  return &(subgroup_sizes_[size] = {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO, nullptr,
                                    size});
}

std::vector<VkPipelineShaderStageCreateInfo> Session::create_stages(const Pipeline& pipeline) {
  std::vector<VkPipelineShaderStageCreateInfo> stages;
  for (const PipelineStage& stage : pipeline.stages) {
    const Module& module = modules_[stage.shader];
    auto& info = stages.emplace_back(
        objects.stage(stage.stage, module.spirv, stage.entry_point, specialization_values(stage, module)));
    info.flags = stage.flags;
    if (stage.subgroup_size) info.pNext = subgroup_size_request(stage);
  }
  return stages;
}

}  // namespace hone::script
