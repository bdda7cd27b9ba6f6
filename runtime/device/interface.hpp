// A module's reflection in Vulkan's terms, for making a pipeline of a shader that comes without its program.
#pragma once

#include <vulkan/vulkan_core.h>

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "hone/reflection.hpp"
#include "runtime/device/compute.hpp"
#include "spirv/scalars.hpp"
#include "spirv/stage.hpp"

namespace hone::runtime {

// The part of one location that an input or output takes. A 64-bit vector may go on into the next location.
struct StageSlot {
  std::uint32_t location = 0;
  std::uint32_t component = 0;
  std::uint32_t index = 0;  // 1 for the second source of blending
  spirv::ScalarType scalar;
  std::uint32_t count = 1;
};

struct DescriptorSlot {
  std::uint32_t set = 0;
  std::uint32_t binding = 0;
  VkDescriptorType type{};                     // VK_DESCRIPTOR_TYPE_MAX_ENUM for a kind that Hone does not know
  std::uint32_t count = 0;                     // 0 where the module leaves it open
  std::vector<Reflection::Binding> variables;  // those that share it
};

// What one entry point uses.
struct Interface {
  Reflection::EntryPoint entry_point;
  const spirv::StageInfo* stage = nullptr;
  std::vector<StageSlot> inputs;
  std::vector<StageSlot> outputs;
  std::vector<DescriptorSlot> descriptors;
  std::vector<Reflection::SpecializationConstant> constants;  // the whole module's
  std::optional<Reflection::Variable> push_constants;
};

[[nodiscard]] spirv::ScalarType scalar_of(const Reflection::Type& type);

// Of the compute, fragment and vertex entry points. Throws std::invalid_argument.
[[nodiscard]] std::vector<Interface> read_interfaces(std::span<const std::uint32_t> spirv);

// The values of the constants that the module has; of two for one id, the later. Throws std::invalid_argument.
[[nodiscard]] std::vector<SpecializationValue> values_for(const Interface& interface,
                                                          std::span<const Specialization> wanted);

// A format of 1 to 4 channels that a shader reads or writes as this type. Narrow types get 32-bit channels.
[[nodiscard]] VkFormat format_of(spirv::ScalarType scalar, std::uint32_t channels);

}  // namespace hone::runtime
