#include "runtime/device/compute.hpp"

#include "runtime/device/objects.hpp"

namespace hone::runtime {

struct Buffer::State {
  State(Device& device, std::size_t size) : objects(device.context()), mapped(objects.buffer(size)) {}

  Objects objects;
  MappedBuffer mapped;
};

Buffer::Buffer(Device& device, std::size_t size) : state_(std::make_unique<State>(device, size)) {}
Buffer::Buffer(Buffer&&) noexcept = default;
Buffer& Buffer::operator=(Buffer&&) noexcept = default;
Buffer::~Buffer() = default;

std::span<std::byte> Buffer::bytes() const { return state_->mapped.bytes; }

std::uint64_t Buffer::address() const {
  if (state_->mapped.address == 0) throw DeviceError("the device lacks bufferDeviceAddress");
  return state_->mapped.address;
}

struct ComputePipeline::State {
  explicit State(Device& device) : objects(device.context()) {}

  Objects objects;
  Bindings bindings;
  VkPipeline pipeline = VK_NULL_HANDLE;
};

ComputePipeline::ComputePipeline(Device& device, const ComputeShader& shader)
    : state_(std::make_unique<State>(device)) {
  if (const auto missing = device.missing_for(shader.spirv)) throw DeviceError("the device lacks " + *missing);
  std::vector<Descriptor> descriptors(shader.bindings.size());
  std::ranges::transform(shader.bindings, descriptors.begin(), [](const BufferBinding& binding) {
    return Descriptor{.set = binding.set,
                      .binding = binding.binding,
                      .type = binding.uniform ? VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER : VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                      .buffer = {binding.buffer->state_->mapped.handle, 0, VK_WHOLE_SIZE}};
  });
  Objects& objects = state_->objects;
  state_->bindings = objects.bindings(std::move(descriptors), shader.push_constants);
  state_->pipeline = objects.compute_pipeline(
      objects.stage(VK_SHADER_STAGE_COMPUTE_BIT, shader.spirv, shader.entry_point, shader.specializations),
      state_->bindings.layout);
}

ComputePipeline::ComputePipeline(ComputePipeline&&) noexcept = default;
ComputePipeline& ComputePipeline::operator=(ComputePipeline&&) noexcept = default;
ComputePipeline::~ComputePipeline() = default;

double ComputePipeline::dispatch(GroupCounts groups, std::uint32_t repeats) {
  return state_->objects.context().submit_timed([&](VkCommandBuffer commands) {
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, state_->pipeline);
    state_->bindings.bind(commands, VK_PIPELINE_BIND_POINT_COMPUTE);
    for (std::uint32_t i = 0; i < repeats; ++i) {
      if (i > 0) full_barrier(commands);
      vkCmdDispatch(commands, groups.x, groups.y, groups.z);
    }
  });
}

}  // namespace hone::runtime
