#include "runtime/machine_code/compile.hpp"

#include <algorithm>
#include <cmath>
#include <ctime>

#include "runtime/machine_code/graphics_library.hpp"

namespace hone::machine_code {
namespace {

using runtime::DeviceError;

constexpr VkPipelineCreateFlags with_statistics = VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR;

// A compute shader whose main() returns at once.
// clang-format off
constexpr std::uint32_t empty_shader[] = {
    0x07230203, 0x10000, 0, 5, 0,
    0x20011, 1,                    // OpCapability Shader
    0x3000e, 0, 1,                 // OpMemoryModel Logical GLSL450
    0x5000f, 5, 1, 0x6e69616d, 0,  // OpEntryPoint GLCompute %1 "main"
    0x60010, 1, 17, 1, 1, 1,       // OpExecutionMode %1 LocalSize 1 1 1
    0x20013, 2,                    // %2 = OpTypeVoid
    0x30021, 3, 2,                 // %3 = OpTypeFunction %2
    0x50036, 2, 1, 0, 3,           // %1 = OpFunction %2 None %3
    0x200f8, 4, 0x100fd, 0x10038,  // OpLabel, OpReturn, OpFunctionEnd
};
// clang-format on

VkPipelineLayout create_layout(runtime::Objects& objects, std::span<const runtime::DescriptorSlot> slots) {
  // The length of an array of descriptors does not show in the code.
  constexpr std::uint32_t open_length = 64;
  constexpr std::uint32_t most = 1 << 16;
  std::vector<runtime::Descriptor> descriptors;
  for (const runtime::DescriptorSlot& slot : slots) {
    if (slot.type == VK_DESCRIPTOR_TYPE_MAX_ENUM) {
      throw DeviceError("binding " + std::to_string(slot.binding) + " has an unknown kind of descriptor");
    }
    descriptors.insert(descriptors.end(), slot.count == 0 ? open_length : std::min(slot.count, most),
                       {slot.set, slot.binding, slot.type});
  }
  return objects.pipeline_layout(std::move(descriptors), objects.context().limits().maxPushConstantsSize);
}

double value_of(const VkPipelineExecutableStatisticKHR& statistic) {
  switch (statistic.format) {
    case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_BOOL32_KHR: return statistic.value.b32;
    case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_INT64_KHR: return static_cast<double>(statistic.value.i64);
    case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_UINT64_KHR: return static_cast<double>(statistic.value.u64);
    default: return std::isfinite(statistic.value.f64) ? statistic.value.f64 : 0;
  }
}

template <class Item, class Function, class Info>
std::vector<Item> query(VkStructureType type, Function function, VkDevice device, const Info& info) {
  std::uint32_t count = 0;
  runtime::check(function(device, &info, &count, nullptr), "get the pipeline's statistics");
  std::vector<Item> items(count, Item{type});
  runtime::check(function(device, &info, &count, items.data()), "get the pipeline's statistics");
  return items;
}

std::vector<Executable> executables_of(const runtime::Context& context, VkPipeline pipeline) {
  const auto listed = query<VkPipelineExecutablePropertiesKHR>(
      VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_PROPERTIES_KHR, HONE_LOAD(context, vkGetPipelineExecutablePropertiesKHR),
      context.device(), VkPipelineInfoKHR{.sType = VK_STRUCTURE_TYPE_PIPELINE_INFO_KHR, .pipeline = pipeline});
  if (listed.empty()) throw DeviceError("the driver shows no machine code for it");
  std::vector<Executable> executables;
  for (std::uint32_t index = 0; index < listed.size(); ++index) {
    Executable& executable = executables.emplace_back(Executable{listed[index].name, listed[index].subgroupSize});
    const VkPipelineExecutableInfoKHR info{VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INFO_KHR, nullptr, pipeline, index};
    for (const auto& statistic : query<VkPipelineExecutableStatisticKHR>(
             VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_STATISTIC_KHR,
             HONE_LOAD(context, vkGetPipelineExecutableStatisticsKHR), context.device(), info)) {
      executable.statistics[statistic.name] = value_of(statistic);
    }
  }
  return executables;
}

}  // namespace

Compiler::Compiler(const std::string& selector)
    : device_({.selector = selector, .also_enable = {"pipelineExecutableInfo", "graphicsPipelineLibrary"}}) {
  if (!device_.has("pipelineExecutableInfo")) {
    throw DeviceError(device_name() + " reports no statistics: it lacks VK_KHR_pipeline_executable_properties");
  }
  // A driver sets its compiler up during the first pipeline, and that time belongs to no shader.
  compile(empty_shader, 0, {});
}

std::string Compiler::device_name() const { return device_.info().name + ", " + device_.info().driver; }

Compiled Compiler::compile(std::span<const std::uint32_t> spirv, std::size_t position,
                           std::span<const Specialization> specializations) {
  const std::vector<runtime::Interface> interfaces = runtime::read_interfaces(spirv);
  if (position >= interfaces.size()) throw DeviceError("it is no compute, fragment or vertex shader");
  if (const auto missing = device_.missing_for(spirv)) throw DeviceError("the device lacks " + *missing);
  const runtime::Interface& interface = interfaces[position];
  const std::string& name = interface.entry_point.name;
  const std::vector<runtime::SpecializationValue> values = runtime::values_for(interface, specializations);
  runtime::Objects objects(device_.context());
  VkPipelineLayout layout = create_layout(objects, interface.descriptors);

  // CPU time, since other workers share the cores.
  const std::clock_t start = std::clock();
  const VkPipelineShaderStageCreateInfo stage =
      objects.stage(static_cast<VkShaderStageFlagBits>(interface.stage->vulkan_bit), spirv, name, values);
  VkPipeline pipeline = stage.stage == VK_SHADER_STAGE_COMPUTE_BIT
                            ? objects.compute_pipeline(stage, layout, with_statistics)
                            : create_graphics_library(objects, stage, layout, interface);
  const double seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
  return {{std::string(interface.stage->name), name, seconds, executables_of(device_.context(), pipeline)},
          position + 1 == interfaces.size()};
}

}  // namespace hone::machine_code
