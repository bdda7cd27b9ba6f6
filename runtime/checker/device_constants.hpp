// What a program asks its device before it specializes a shader: the size of a subgroup, and the shapes of cooperative
// matrices. The defaults of such constants suit one kind of GPU at best.
#pragma once

#include <span>
#include <vector>

#include "runtime/device/device.hpp"
#include "runtime/device/interface.hpp"

namespace hone::checker {

// Values for those of the module's constants, but for the ones that the user has set.
[[nodiscard]] std::vector<Specialization> constants_for_device(std::span<const std::uint32_t> spirv,
                                                               const runtime::Interface& interface,
                                                               std::span<const Specialization> frozen,
                                                               runtime::Device& device);

// Takes a module without specialization constants. Throws script::Unsupported for a matrix that the device lacks.
void require_matrix_shapes(std::span<const std::uint32_t> spirv, std::uint32_t workgroup_width,
                           runtime::Device& device);

[[nodiscard]] VkPhysicalDeviceSubgroupProperties subgroups_of(const runtime::Device& device);

}  // namespace hone::checker
