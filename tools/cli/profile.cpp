#include "tools/cli/profile.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/files.hpp"
#include "base/text.hpp"
#include "runtime/spirv_needs.hpp"
#include "spirv/emulation.hpp"
#include "tools/cli/arguments.hpp"

namespace hone::tools {
namespace {

using nlohmann::json;
using runtime::Abilities;

const json& part_of(const json& object, const char* name) {
  static const json nothing = json::object();
  return object.contains(name) ? object.at(name) : nothing;
}

// A structure has had several names as its extension was promoted.
void add_member(Abilities& abilities, std::string_view structure, const std::string& member) {
  abilities.insert({member, std::string(structure) + "." + member});
  while (!structure.empty() && structure.back() >= 'A' && structure.back() <= 'Z') structure.remove_suffix(1);
  for (const char* vendor : {".", "KHR.", "EXT."}) abilities.insert(std::string(structure) + vendor + member);
}

Abilities abilities_in(const json& block) {
  Abilities abilities;
  for (const auto& extension : part_of(block, "extensions").items()) abilities.insert(extension.key());
  for (const char* kind : {"features", "properties"}) {
    for (const auto& structure : part_of(block, kind).items()) {
      for (const auto& member : structure.value().items()) {
        if (member.value() == true) add_member(abilities, structure.key(), member.key());
        if (member.key().ends_with("upportedOperations") && member.value().is_array())
          for (const json& bit : member.value()) abilities.insert(bit.get<std::string>());
      }
    }
  }
  return abilities;
}

// What read(choice) gives for all of the choices.
template <class Read>
Abilities common_to(const json& choices, Read read) {
  std::optional<Abilities> common;
  for (const json& choice : choices) {
    const Abilities abilities = read(choice);
    if (!common) common = abilities;
    std::erase_if(*common, [&](const std::string& name) { return !abilities.contains(name); });
  }
  return common.value_or(Abilities());
}

Abilities abilities_of(const json& profile, const json& blocks) {
  const auto named = [&](const json& name) { return abilities_in(blocks.at(name.get<std::string>())); };
  Abilities abilities;
  // A list in the list means any one of those blocks.
  for (const json& entry : profile.at("capabilities"))
    abilities.merge(entry.is_array() ? common_to(entry, named) : named(entry));
  const std::string version = profile.at("api-version").get<std::string>();
  if (version.size() < 3 || !version.starts_with("1.") || version[2] < '0' || version[2] > '9')
    throw std::invalid_argument("its api-version is '" + version + "'");
  for (char minor = '0'; minor <= version[2]; ++minor) abilities.insert(std::string("VK_VERSION_1_") + minor);
  return abilities;
}

}  // namespace

std::vector<std::string> read_profile(const std::string& path) {
  const auto refusal = [&](std::string_view cause) {
    return UsageError(path + " is not a Vulkan profile, as `vulkaninfo --json` writes one: " + std::string(cause));
  };
  try {
    const json file = json::parse(base::decode_text(base::read_file(path)));
    if (part_of(file, "profiles").empty()) throw std::invalid_argument("it has no \"profiles\"");
    const Abilities abilities = common_to(
        file.at("profiles"), [&](const json& profile) { return abilities_of(profile, file.at("capabilities")); });
    return {abilities.begin(), abilities.end()};
  } catch (const json::exception& error) {
    // The library's own code for the error comes first, in brackets.
    const std::string_view message = error.what();
    throw refusal(message.substr(message.find(' ') + 1));
  } catch (const std::invalid_argument& error) {
    throw refusal(error.what());
  } catch (const std::system_error& error) {
    throw UsageError(std::string("--profile: ") + error.what());
  }
}

void lower_what_profile_lacks(Options& options) {
  if (!options.device_features) return;
  options.lower = spirv::with_lowerings_for(spirv::features_missing_from(*options.device_features), options.lower);
  options.device_features.reset();
}

std::vector<Diagnostic> check_against_profile(std::span<const std::uint32_t> spirv, const Options& options,
                                              const std::string& file) {
  std::vector<Diagnostic> warnings;
  if (!options.device_features) return warnings;
  const Abilities abilities(options.device_features->begin(), options.device_features->end());
  for (const runtime::Need& need : runtime::unmet_needs(spirv, abilities)) {
    std::vector<std::string> names;
    for (const std::string& name : base::split(need.alternatives, ' '))
      if (std::string member = name.substr(name.find('.') + 1); !std::ranges::count(names, member))
        names.push_back(std::move(member));
    const std::string lack =
        names.empty() ? "Hone knows no Vulkan feature for it" : "the profile lacks " + base::join(names, " or ");
    warnings.push_back({Severity::warning, "the shader still needs " + need.name + ", and " + lack, {file}});
  }
  return warnings;
}

}  // namespace hone::tools
