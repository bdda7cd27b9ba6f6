#include "runtime/device/features.hpp"

#include <algorithm>
#include <cstddef>
#include <span>

#include "base/text.hpp"
#include "runtime/device/calls.hpp"

namespace hone::runtime {

struct FeatureFlag {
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
  std::span<const FeatureFlag> flags;
};

namespace {

struct NamedBit {
  const char* name;
  VkFlags bit;
};

struct Dependency {
  std::string_view extension;
  std::string_view alternatives;  // with commas between; each is a list of versions and extensions
};

#include "runtime/features.inc"

constexpr const char* core_struct = "VkPhysicalDeviceFeatures";

// Shaders rely on these with no capability to show for it. Each is needed until the Vulkan version beside it.
constexpr std::pair<std::string_view, std::uint32_t> unannounced_extensions[] = {
    {"VK_EXT_scalar_block_layout", 2},
    {"VK_KHR_shader_subgroup_extended_types", 2},
    {"VK_KHR_uniform_buffer_standard_layout", 2},
    {"VK_KHR_maintenance4", 3},
    {"VK_KHR_zero_initialize_workgroup_memory", 3},
};

// Robustness would hide an out-of-bounds access that a compiler introduced. The others do nothing for a shader, and
// restrict what else a device can do.
bool is_only_on_request(std::string_view feature) {
  return feature.starts_with("robust") || feature.ends_with("UpdateAfterBind") || feature.ends_with("MultiDevice") ||
         feature.find("CaptureReplay") != std::string_view::npos || feature == "protectedMemory";
}

int distance_from_core(std::string_view extension) {
  return extension.starts_with("VK_KHR_") ? 0 : extension.starts_with("VK_EXT_") ? 1 : 2;
}

}  // namespace

std::uint32_t usable_minor_version(VkPhysicalDevice device) {
  VkPhysicalDeviceProperties properties;
  vkGetPhysicalDeviceProperties(device, &properties);
  return VK_API_VERSION_MINOR(std::min(properties.apiVersion, VK_HEADER_VERSION_COMPLETE));
}

Features::Features(VkPhysicalDevice device, const Abilities& wanted, bool with_shader_extensions)
    : minor_version_(usable_minor_version(device)) {
  for (std::uint32_t minor = 0; minor <= minor_version_; ++minor) add("VK_VERSION_1_" + std::to_string(minor));
  for (const auto& extension :
       enumerate<VkExtensionProperties>(vkEnumerateDeviceExtensionProperties, device, nullptr)) {
    offered_.insert(extension.extensionName);
  }
  query_features(device);
  query_properties(device);

  enable_extension("VK_KHR_portability_subset");  // a device that offers it demands it
  for (const auto& [extension, core_since] : unannounced_extensions) {
    if (minor_version_ < core_since) enable_extension(extension);
  }
  if (with_shader_extensions) {
    for (const std::string_view extension : shader_extensions) enable_extension(extension);
  }
  for (const std::string& name : wanted) name.starts_with("VK_") ? enable_extension(name) : enable_provider(name);
  enable_features(wanted);
  check_robustness(device);
}

void Features::add(const std::string& name) {
  offered_.insert(name);
  enabled_.insert(name);
}

bool Features::is_available(const FeatureStruct& kind, const Abilities& extensions) const {
  return minor_version_ < kind.merged_since &&
         (minor_version_ >= kind.core_since || has_any(extensions, kind.extensions));
}

void Features::link(const Abilities& extensions) {
  chain_.pNext = nullptr;
  for (Queried& queried : structs_) {
    if (!is_available(*queried.kind, extensions)) continue;
    auto* header = reinterpret_cast<VkBaseOutStructure*>(queried.bytes.data());
    *header = {queried.kind->type, static_cast<VkBaseOutStructure*>(chain_.pNext)};
    chain_.pNext = header;
  }
}

void Features::query_features(VkPhysicalDevice device) {
  for (const FeatureStruct& kind : feature_structs) {
    if (is_available(kind, offered_)) structs_.push_back({&kind, std::vector<std::uint64_t>((kind.size + 7) / 8)});
  }
  link(offered_);
  vkGetPhysicalDeviceFeatures2(device, &chain_);
  const auto offer = [&](const std::string& struct_name, std::span<const FeatureFlag> flags, void* structure) {
    for (const FeatureFlag& flag : flags) {
      if (flag.in(structure)) offered_.insert({flag.name, struct_name + "." + flag.name});
    }
  };
  offer(core_struct, flags_of_VkPhysicalDeviceFeatures, &chain_.features);
  for (Queried& queried : structs_) offer(queried.kind->name, queried.kind->flags, queried.bytes.data());
}

void Features::query_properties(VkPhysicalDevice device) {
  const auto subgroup = runtime::query_properties<VkPhysicalDeviceSubgroupProperties>(
      device, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES);
  for (const NamedBit& operation : subgroup_operations) {
    if (subgroup.supportedOperations & operation.bit) add(operation.name);
  }
  if (!has_any(offered_, "VK_VERSION_1_2 VK_KHR_shader_float_controls")) return;
  auto float_controls = runtime::query_properties<VkPhysicalDeviceFloatControlsProperties>(
      device, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FLOAT_CONTROLS_PROPERTIES);
  for (const FeatureFlag& flag : flags_of_VkPhysicalDeviceFloatControlsProperties) {
    if (flag.in(&float_controls)) add(flag.name);
  }
}

// Of the ways to meet an extension's dependencies, it takes the one that adds the fewest.
void Features::enable_extension(std::string_view name) {
  if (!offered_.contains(name) || enabled_.contains(name)) return;
  extensions_.push_back(enabled_.emplace(name).first->c_str());
  const Dependency* dependency = std::ranges::find(dependencies, name, &Dependency::extension);
  if (dependency == std::end(dependencies)) return;
  std::optional<std::vector<std::string>> fewest;
  for (const std::string& alternative : base::split(dependency->alternatives, ',')) {
    std::vector<std::string> lacking = base::split(alternative, ' ');
    std::erase_if(lacking, [&](const std::string& needed) { return enabled_.contains(needed); });
    const bool is_offered = std::ranges::all_of(lacking, [&](const auto& needed) { return offered_.contains(needed); });
    if (is_offered && (!fewest || lacking.size() < fewest->size())) fewest = std::move(lacking);
  }
  if (!fewest) return;
  for (const std::string& needed : *fewest) enable_extension(needed);
}

// `feature` may start with the name of its struct.
void Features::enable_provider(std::string_view feature) {
  std::vector<std::string> providers;
  for (const Queried& queried : structs_) {
    const std::string prefix = std::string(queried.kind->name) + ".";
    if (!feature.starts_with(prefix) && !offered_.contains(prefix + std::string(feature))) continue;
    if (is_available(*queried.kind, enabled_)) return;
    for (std::string& extension : base::split(queried.kind->extensions, ' ')) {
      if (offered_.contains(extension)) providers.push_back(std::move(extension));
    }
  }
  if (!providers.empty()) enable_extension(std::ranges::min(providers, {}, distance_from_core));
}

void Features::enable_features(const Abilities& wanted) {
  link(enabled_);
  // The stricter kind of robustness is valid only together with the first.
  const bool wants_robust_buffers =
      std::ranges::any_of(wanted, [](const std::string& name) { return name.ends_with("robustBufferAccess2"); });
  const auto enable = [&](const std::string& struct_name, std::span<const FeatureFlag> flags, void* structure) {
    for (const FeatureFlag& flag : flags) {
      const std::string name = flag.name;
      const bool is_wanted = wanted.contains(name) || wanted.contains(struct_name + "." + name) ||
                             (wants_robust_buffers && name == "robustBufferAccess");
      if (is_only_on_request(name) && !is_wanted) flag.in(structure) = VK_FALSE;
      if (flag.in(structure)) enabled_.insert({name, struct_name + "." + name});
    }
  };
  enable(core_struct, flags_of_VkPhysicalDeviceFeatures, &chain_.features);
  for (Queried& queried : structs_) {
    if (is_available(*queried.kind, enabled_)) enable(queried.kind->name, queried.kind->flags, queried.bytes.data());
  }
}

void Features::check_robustness(VkPhysicalDevice device) const {
  const auto updates_buffers = [](const std::string& name) { return name.ends_with("BufferUpdateAfterBind"); };
  if (!chain_.features.robustBufferAccess || std::ranges::none_of(enabled_, updates_buffers)) return;
  const auto indexing = runtime::query_properties<VkPhysicalDeviceDescriptorIndexingProperties>(
      device, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DESCRIPTOR_INDEXING_PROPERTIES);
  if (!indexing.robustBufferAccessUpdateAfterBind) throw DeviceError("it lacks robustBufferAccessUpdateAfterBind");
}

}  // namespace hone::runtime
