#include "runtime/device/features.hpp"

#include <algorithm>
#include <cstddef>
#include <span>

#include "runtime/device/calls.hpp"

namespace hone::runtime {
namespace {

struct Flag {
  const char* name;
  std::size_t offset;

  [[nodiscard]] VkBool32& in(void* structure) const {
    return *reinterpret_cast<VkBool32*>(static_cast<std::byte*>(structure) + offset);
  }
};

struct FeatureStruct {
  const char* name;
  VkStructureType type;
  std::size_t size;
  std::uint32_t core_since;
  std::uint32_t merged_since;
  const char* extensions;
  std::span<const Flag> flags;
};

struct NamedBit {
  const char* name;
  VkFlags bit;
};

#include "runtime/features.inc"

// Robustness would hide an out-of-bounds access that a compiler introduced.
bool is_robustness(std::string_view feature) { return feature.starts_with("robust"); }

}  // namespace

std::uint32_t usable_minor_version(VkPhysicalDevice device) {
  VkPhysicalDeviceProperties properties;
  vkGetPhysicalDeviceProperties(device, &properties);
  return VK_API_VERSION_MINOR(std::min(properties.apiVersion, VK_HEADER_VERSION_COMPLETE));
}

bool has_any(const Abilities& abilities, std::string_view names) {
  for (std::size_t begin = 0, end = 0; begin < names.size(); begin = end + 1) {
    end = std::min(names.find(' ', begin), names.size());
    if (abilities.contains(names.substr(begin, end - begin))) return true;
  }
  return false;
}

Features::Features(VkPhysicalDevice device, const Abilities& also_enable)
    : minor_version_(usable_minor_version(device)) {
  for (std::uint32_t minor = 0; minor <= minor_version_; ++minor) add("VK_VERSION_1_" + std::to_string(minor));
  add_extensions(device, also_enable);
  add_features(device, also_enable);
  add_properties(device);
}

void Features::add(const std::string& name, bool enable) {
  offered_.insert(name);
  if (enable) enabled_.insert(name);
}

void Features::add_extensions(VkPhysicalDevice device, const Abilities& also_enable) {
  for (const auto& extension :
       enumerate<VkExtensionProperties>(vkEnumerateDeviceExtensionProperties, device, nullptr)) {
    const std::string name = extension.extensionName;
    const bool enable = std::ranges::count(default_extensions, name) != 0 || also_enable.contains(name) ||
                        name == "VK_KHR_portability_subset";
    add(name, enable);
    if (enable) extensions_.push_back(enabled_.find(name)->c_str());
  }
}

void Features::add_features(VkPhysicalDevice device, const Abilities& also_enable) {
  std::vector<const FeatureStruct*> kinds;
  for (const FeatureStruct& kind : feature_structs) {
    if (minor_version_ >= kind.merged_since) continue;
    if (minor_version_ < kind.core_since && !has_any(enabled_, kind.extensions)) continue;
    kinds.push_back(&kind);
    auto* header = reinterpret_cast<VkBaseOutStructure*>(chained_structs_.emplace_back((kind.size + 7) / 8).data());
    *header = {kind.type, static_cast<VkBaseOutStructure*>(chain_.pNext)};
    chain_.pNext = header;
  }
  vkGetPhysicalDeviceFeatures2(device, &chain_);

  // The stricter kinds of robustness are valid only together with robustBufferAccess.
  const bool robust = std::ranges::any_of(also_enable, is_robustness);
  const auto add_flags = [&](const std::string& struct_name, std::span<const Flag> flags, void* structure) {
    for (const Flag& flag : flags) {
      if (!flag.in(structure)) continue;
      const bool enable = robust || !is_robustness(flag.name);
      flag.in(structure) = enable;
      add(flag.name, enable);
      add(struct_name + "." + flag.name, enable);
    }
  };
  add_flags("VkPhysicalDeviceFeatures", flags_of_VkPhysicalDeviceFeatures, &chain_.features);
  for (std::size_t i = 0; i < kinds.size(); ++i) add_flags(kinds[i]->name, kinds[i]->flags, chained_structs_[i].data());
}

void Features::add_properties(VkPhysicalDevice device) {
  const auto subgroup = query_properties<VkPhysicalDeviceSubgroupProperties>(
      device, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES);
  for (const NamedBit& operation : subgroup_operations) {
    if (subgroup.supportedOperations & operation.bit) add(operation.name);
  }
  if (!has_any(enabled_, "VK_VERSION_1_2 VK_KHR_shader_float_controls")) return;
  auto float_controls = query_properties<VkPhysicalDeviceFloatControlsProperties>(
      device, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FLOAT_CONTROLS_PROPERTIES);
  for (const Flag& flag : flags_of_VkPhysicalDeviceFloatControlsProperties) {
    if (flag.in(&float_controls)) add(flag.name);
  }
}

}  // namespace hone::runtime
