// Which SPIR-V a device accepts.
#include <algorithm>
#include <spirv/unified1/spirv.hpp>

#include "base/text.hpp"
#include "runtime/device/context.hpp"
#include "runtime/device/features.hpp"
#include "spirv/instructions.hpp"

namespace hone::runtime {
namespace {

std::vector<Need> needs_of(std::span<const std::uint32_t> spirv, const Abilities& enabled) {
  if (spirv.size() < spirv::header_words || spirv[0] != spv::MagicNumber) throw DeviceError("the shader is not SPIR-V");
  return unmet_needs(spirv, enabled);
}

}  // namespace

std::optional<std::string> Device::missing_for(std::span<const std::uint32_t> spirv) const {
  const std::vector<Need> needs = needs_of(spirv, context_->enabled());
  return needs.empty() ? std::nullopt : std::optional(needs.front().name);
}

Abilities Device::disabled_for(std::span<const std::uint32_t> spirv) const {
  Abilities disabled;
  for (const Need& need : needs_of(spirv, context_->enabled())) {
    const std::vector<std::string> names = base::split(need.alternatives, ' ');
    const auto first = std::ranges::find_if(names, [&](const auto& name) { return info().offered.contains(name); });
    if (first != names.end()) disabled.insert(*first);
  }
  return disabled;
}

}  // namespace hone::runtime
