#include "api/assembly.hpp"

#include <algorithm>
#include <vector>

#include "base/float_environment.hpp"
#include "frontend/assembly.hpp"
#include "validate/type_limits.hpp"
#include "validate/validator.hpp"

namespace hone::api {
namespace {

std::vector<std::uint32_t> candidate_versions(std::string_view text, const CompileOptions& options) {
  if (options.spirv_minor) return {*options.spirv_minor};
  std::vector<std::uint32_t> versions;
  const auto add = [&](std::uint32_t minor) {
    const bool fits = spirv::required_vulkan_minor(minor) <= options.vulkan_minor.value_or(spirv::newest_vulkan_minor);
    if (fits && std::ranges::count(versions, minor) == 0) versions.push_back(minor);
  };
  if (const auto minor = frontend::version_comment(text)) add(*minor);
  if (options.vulkan_minor) add(spirv::guaranteed_spirv_minor(*options.vulkan_minor));
  for (std::uint32_t minor = 0; minor <= spirv::newest_spirv_minor; ++minor) add(minor);
  return versions;
}

// Of a module that is valid at no version, the one at which the validator gets furthest shows the real mistake.
void choose_version(spirv::Words& spirv, std::string_view text, const CompileOptions& options) {
  const std::vector<std::uint32_t> versions = candidate_versions(text, options);
  const auto set_version = [&](std::uint32_t minor) { spirv[1] = 1U << 16 | minor << 8; };
  const validation::Leniency leniency{.before_hlsl_legalization =
                                          options.before_hlsl_legalization || options.legalize_hlsl};
  std::uint32_t best = versions.front();
  std::size_t furthest = 0;
  for (const std::uint32_t minor : versions) {
    set_version(minor);
    const auto violation =
        versions.size() == 1 ? std::nullopt : validation::validate(spirv, options.vulkan_minor, leniency);
    if (!violation) return;
    if (violation->instruction > furthest) {
      furthest = violation->instruction;
      best = minor;
    }
  }
  set_version(best);
}

}  // namespace

std::optional<spirv::Words> assemble(std::string_view text, std::string_view name, const CompileOptions& options,
                                     base::Diagnostics& diagnostics) {
  std::optional<spirv::Words> spirv = frontend::assemble(text, name, diagnostics);
  if (spirv) choose_version(*spirv, text, options);
  return spirv;
}

}  // namespace hone::api

std::optional<std::string> hone::disassemble(SpirvView spirv) {
  const base::DefaultFloatEnvironment float_environment;
  return frontend::disassemble(spirv, !validation::exceeded_type_limit(spirv));
}
