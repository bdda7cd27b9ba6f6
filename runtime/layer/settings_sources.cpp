#include "runtime/layer/settings_sources.hpp"

#include <sys/auxv.h>

#include <cstdlib>

#include "runtime/layer/files.hpp"
#include "runtime/layer/structures.hpp"

namespace hone::layer {
namespace {

// Unset in a set-user-id program, where the settings would choose files for another user to write.
std::string environment(const std::string& name) {
  const char* value = secure_getenv(name.c_str());
  return value ? value : "";
}

void set(GatheredSettings& gathered, const std::string& source, std::string_view key, std::string_view value) {
  if (const auto refusal = gathered.settings.set(key, value)) {
    gathered.problems.push_back("ignoring " + source + ": " + *refusal);
  }
}

std::string setting_text(const VkLayerSettingEXT& setting) {
  std::vector<std::string> values;
  for (std::uint32_t index = 0; index < setting.valueCount; ++index) {
    switch (setting.type) {
      case VK_LAYER_SETTING_TYPE_STRING_EXT:
        values.emplace_back(static_cast<const char* const*>(setting.pValues)[index]);
        break;
      case VK_LAYER_SETTING_TYPE_BOOL32_EXT:
      case VK_LAYER_SETTING_TYPE_INT32_EXT:
      case VK_LAYER_SETTING_TYPE_UINT32_EXT:
        values.push_back(std::to_string(static_cast<const std::uint32_t*>(setting.pValues)[index]));
        break;
      default: values.emplace_back("a floating-point or 64-bit value");
    }
  }
  return join_list(values, ",");
}

void read_application_settings(GatheredSettings& gathered, const void* chain) {
  while (const auto* info =
             find_structure<VkLayerSettingsCreateInfoEXT>(chain, VK_STRUCTURE_TYPE_LAYER_SETTINGS_CREATE_INFO_EXT)) {
    for (const VkLayerSettingEXT& setting : std::span(info->pSettings, info->settingCount)) {
      if (setting.pLayerName != layer_name) continue;
      set(gathered, std::string("layer setting ") + setting.pSettingName, setting.pSettingName, setting_text(setting));
    }
    chain = info->pNext;
  }
}

// The last place is where vkconfig writes. A set-user-id program must not trust its working directory either.
std::vector<std::filesystem::path> settings_file_places() {
  const std::filesystem::path name = "vk_layer_settings.txt";
  if (const std::filesystem::path chosen = environment("VK_LAYER_SETTINGS_PATH"); !chosen.empty()) {
    return {chosen / name, chosen};
  }
  if (getauxval(AT_SECURE) != 0) return {};
  std::filesystem::path data = environment("XDG_DATA_HOME");
  if (const std::string home = environment("HOME"); data.empty() && !home.empty()) data = home + "/.local/share";
  if (data.empty()) return {name};
  return {name, data / "vulkan/settings.d" / name};
}

void read_settings_file(GatheredSettings& gathered) {
  constexpr std::string_view prefix = "hone_compiler.";
  for (const std::filesystem::path& place : settings_file_places()) {
    const std::optional<std::string> text = read_file(place);
    if (!text) continue;
    for (const std::string& whole_line : split_list(*text, '\n')) {
      const std::string_view line = std::string_view(whole_line).substr(0, whole_line.find('#'));
      const std::size_t equals = line.find('=');
      if (!line.starts_with(prefix) || equals == std::string_view::npos) continue;
      const std::string_view name = trim(line.substr(0, equals));
      set(gathered, std::string(name) + " in " + place.string(), name.substr(prefix.size()),
          trim(line.substr(equals + 1)));
    }
    return;
  }
}

void read_environment(GatheredSettings& gathered) {
  for (const std::string_view key : setting_keys()) {
    const std::string variable = environment_variable(key);
    if (const std::string value = environment(variable); !value.empty()) set(gathered, variable, key, value);
  }
}

}  // namespace

GatheredSettings gather_settings(const VkInstanceCreateInfo& info) {
  GatheredSettings gathered;
  read_application_settings(gathered, info.pNext);
  read_settings_file(gathered);
  read_environment(gathered);
  return gathered;
}

}  // namespace hone::layer
