#include "runtime/layer/settings_sources.hpp"

#include <algorithm>
#include <filesystem>

#include "base/environment.hpp"
#include "base/files.hpp"
#include "base/paths.hpp"
#include "base/text.hpp"
#include "runtime/layer/structures.hpp"

namespace hone::layer {
namespace {

namespace fs = std::filesystem;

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
  return base::join(values, ",");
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

// From the weakest to the strongest: where vkconfig writes, the working folder, and the place that a variable names.
std::vector<fs::path> settings_files() {
  // The settings would choose files for another user to write.
  if (base::is_privileged()) return {};
  const fs::path name = "vk_layer_settings.txt";
  std::vector<fs::path> files;
  std::error_code error;
  const auto add = [&](const fs::path& file) {
    std::erase_if(files, [&](const fs::path& earlier) { return fs::equivalent(earlier, file, error); });
    files.push_back(file);
  };
  std::ranges::for_each(base::vulkan_settings_files(name), add);
  add(name);
  if (const fs::path chosen = base::to_path(base::variable("VK_LAYER_SETTINGS_PATH")); !chosen.empty()) {
    add(fs::is_directory(chosen, error) ? chosen / name : chosen);
  }
  return files;
}

// Other layers' lines may hold anything, and must not cost Hone its own.
std::string text_of(std::string bytes) {
  try {
    return base::decode_text(bytes);
  } catch (const std::invalid_argument&) {
    std::ranges::replace(bytes, '\r', '\n');
    return bytes;
  }
}

void read_settings_file(GatheredSettings& gathered, const fs::path& file) {
  constexpr std::string_view prefix = "hone_compiler.";
  for (const std::string& whole_line : base::split(text_of(base::read_if_regular(file).value_or("")), '\n')) {
    const std::string_view line = base::trim(std::string_view(whole_line).substr(0, whole_line.find('#')));
    if (!base::lower_case(line).starts_with(prefix)) continue;
    const std::size_t equals = line.find('=');
    const std::string_view name = base::trim(line.substr(0, equals));
    const std::string source = std::string(name) + " in " + base::from_path(file);
    if (equals == std::string_view::npos) {
      gathered.problems.push_back("ignoring " + source + ": the line has no '='");
    } else {
      set(gathered, source, name.substr(prefix.size()), base::trim(line.substr(equals + 1)));
    }
  }
}

void read_environment(GatheredSettings& gathered) {
  for (const std::string_view key : setting_keys()) {
    const std::string variable = environment_variable(key);
    if (const std::string value = base::variable(variable); !value.empty()) set(gathered, variable, key, value);
  }
}

}  // namespace

GatheredSettings gather_settings(const VkInstanceCreateInfo& info) {
  GatheredSettings gathered;
  read_application_settings(gathered, info.pNext);
  for (const fs::path& file : settings_files()) read_settings_file(gathered, file);
  read_environment(gathered);
  return gathered;
}

}  // namespace hone::layer
