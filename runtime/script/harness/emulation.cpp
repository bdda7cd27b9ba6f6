#include "runtime/script/harness/emulation.hpp"

#include "base/text.hpp"
#include "runtime/device/context.hpp"
#include "runtime/script/errors.hpp"

namespace hone::script {

Emulation::Emulation(const Settings& settings, bool is_native, const runtime::Abilities& offered)
    : is_native_(is_native), offered_(offered) {
  for (const spirv::TypeFeature& feature : spirv::type_features())
    if (!offered.contains(feature.name)) lacking_ |= feature.bit;
  if (is_native) return;
  forced_ = spirv::features_lowered_by(settings.options.lower);
  allowed_ = forced_ | (settings.emulate & lacking_);
}

spirv::TypeFeatures Emulation::to_lower(std::span<const std::uint32_t> spirv) const {
  return spirv::features_to_lower(spirv::features_used_by(spirv), allowed_);
}

void Emulation::waive(std::vector<std::string>& requirements) {
  std::erase_if(requirements, [&](const std::string& requirement) {
    const std::string name = requirement.substr(requirement.find('.') + 1);
    spirv::TypeFeatures providers = 0;
    for (const spirv::TypeFeature& feature : spirv::type_features())
      if (std::ranges::count(spirv::abilities_of(feature.bit), name)) providers |= feature.bit;
    if (offered_.contains(name)) return false;
    // Any one feature brings its extension.
    if (!name.starts_with("VK_") || !(providers & allowed_)) needed_ |= providers & lacking_;
    return (providers & (lacking_ | allowed_)) != 0;
  });
}

void Emulation::check_module(std::span<const std::uint32_t> spirv, const runtime::Device& device) {
  needed_ |= spirv::features_used_by(spirv) & lacking_;
  runtime::Abilities abilities = device.context().enabled();
  for (std::string& name : spirv::abilities_of(lacking_ | allowed_)) abilities.insert(std::move(name));
  const std::vector<runtime::Need> needs = runtime::unmet_needs(spirv, abilities);
  if (!needs.empty()) throw Unsupported(needs.front().name);
}

void Emulation::require_permission() const {
  if (!(needed_ & ~allowed_)) return;
  throw Unsupported(spirv::abilities_of(needed_ & ~allowed_).front() +
                    "; --emulate=" + base::join(spirv::lowerings_for(needed_ & ~forced_), ",") +
                    (is_native_ ? " in place of --native" : "") + " would run it");
}

void Emulation::skip_if_refused(std::span<const std::uint32_t> spirv, const std::string& message) const {
  const spirv::TypeFeatures lowered = to_lower(spirv) & ~forced_;
  if (lowered && message.starts_with("cannot lower "))
    throw Unsupported(spirv::abilities_of(lowered).front() + "; Hone " + message);
}

void Emulation::skip_if_unmet_before(std::span<const std::uint32_t> spirv, const std::string& need,
                                     const runtime::Device& device) {
  if (std::ranges::count(runtime::unmet_needs(spirv, device.context().enabled()), need, &runtime::Need::name))
    throw Unsupported(need);
}

}  // namespace hone::script
