// VK_EXT_shader_module_identifier.
//
// For a module without variants the application gets the driver's identifier of the rewritten code, masked with the
// salt: one that was stored under other settings then matches nothing, and the application falls back on its SPIR-V.
// No one piece of the driver's code stands for a module with variants, so its identifier is the layer's own. That
// leads to the module in the disk cache, and from there to the pipeline's variant.
#pragma once

#include <optional>
#include <span>

#include "runtime/layer/objects.hpp"

namespace hone::layer {

// The hash of a module with variants, if this identifies one under the device's salt.
[[nodiscard]] std::optional<Hash> module_identified_by(const Device& device, std::span<const std::uint8_t> identifier);

// The driver's own identifier.
[[nodiscard]] VkShaderModuleIdentifierEXT identify_in_driver(const Device& device, std::span<const std::uint32_t> code);

}  // namespace hone::layer
