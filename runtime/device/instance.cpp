#include "runtime/device/instance.hpp"

#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <mutex>
#include <utility>

#include "base/environment.hpp"
#include "base/private_files.hpp"
#include "base/text.hpp"
#include "runtime/device/calls.hpp"
#include "runtime/device/features.hpp"

namespace hone::runtime {
namespace {

constexpr const char* validation_layer = "VK_LAYER_KHRONOS_validation";

struct DeviceKind {
  VkPhysicalDeviceType type;
  const char* name;
};

// In order of preference.
constexpr DeviceKind device_kinds[] = {
    {VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU, "discrete GPU"},
    {VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU, "integrated GPU"},
    {VK_PHYSICAL_DEVICE_TYPE_VIRTUAL_GPU, "virtual GPU"},
    {VK_PHYSICAL_DEVICE_TYPE_CPU, "software"},
    {VK_PHYSICAL_DEVICE_TYPE_OTHER, "other"},
};

const DeviceKind* kind_of(const VkPhysicalDeviceProperties& properties) {
  return std::ranges::find(device_kinds, std::end(device_kinds) - 1, properties.deviceType, &DeviceKind::type);
}

VkPhysicalDeviceProperties properties_of(VkPhysicalDevice device) {
  VkPhysicalDeviceProperties properties;
  vkGetPhysicalDeviceProperties(device, &properties);
  return properties;
}

[[maybe_unused]] void append_to_path(const char* variable, const std::string& folder) {
  const std::string old = base::variable(variable);
  if (old.find(folder) != std::string::npos) return;
  base::set_variable(variable, old.empty() ? folder : old + base::path_list_separator + folder);
}

std::string version_text(std::uint32_t version) {
  return std::to_string(version >> 22) + "." + std::to_string(VK_API_VERSION_MINOR(version)) + "." +
         std::to_string(VK_API_VERSION_PATCH(version));
}

std::string driver_version(const VkPhysicalDeviceProperties& properties) {
  constexpr std::uint32_t nvidia = 0x10de;  // which packs the numbers in its own way
  const std::uint32_t version = properties.driverVersion;
  if (properties.vendorID != nvidia) return version_text(version);
  return std::to_string(version >> 22) + "." + std::to_string(version >> 14 & 0xff) + "." +
         std::to_string(version >> 6 & 0xff);
}

std::string pci_id(const VkPhysicalDeviceProperties& properties) {
  char text[20];
  std::snprintf(text, sizeof text, "%04x:%04x", properties.vendorID, properties.deviceID);
  return text;
}

std::vector<VkExtensionProperties> instance_extensions() {
  return enumerate<VkExtensionProperties>(vkEnumerateInstanceExtensionProperties, nullptr);
}

}  // namespace

void expose_bundled_vulkan() {
  // The loader ignores these where the user chose drivers or layers with VK_DRIVER_FILES or VK_LAYER_PATH.
  static std::once_flag once;
  std::call_once(once, [] {
    const std::optional<std::string> link = base::find_private_file("vulkan");
    if (!link) return;
    const std::string folder = std::filesystem::canonical(*link).string();
    append_to_path("VK_ADD_DRIVER_FILES", folder + "/icd.d");
    append_to_path("VK_ADD_LAYER_PATH", folder + "/explicit_layer.d");
  });
}

Instance::Instance(bool validate) {
  expose_bundled_vulkan();
  const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                      .pApplicationName = "hone",
                                      .apiVersion = VK_HEADER_VERSION_COMPLETE};
  const char* const debug_extension = VK_EXT_DEBUG_UTILS_EXTENSION_NAME;
  const VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                  .pApplicationInfo = &application,
                                  .enabledLayerCount = validate,
                                  .ppEnabledLayerNames = &validation_layer,
                                  .enabledExtensionCount = validate,
                                  .ppEnabledExtensionNames = &debug_extension};
  const VkResult result = vkCreateInstance(&info, nullptr, &instance_);
  if (result == VK_ERROR_LAYER_NOT_PRESENT) throw DeviceError("the Vulkan validation layer is not installed");
  if (result == VK_ERROR_INCOMPATIBLE_DRIVER) throw DeviceError("no Vulkan driver is installed");
  check(result, "start Vulkan");
  if (validate) listen_to_validation();

  devices_ = enumerate<VkPhysicalDevice>(vkEnumeratePhysicalDevices, instance_);
  std::erase_if(devices_, [](VkPhysicalDevice device) { return usable_minor_version(device) < 1; });
  std::ranges::stable_sort(devices_, {}, [](VkPhysicalDevice device) {
    const VkPhysicalDeviceProperties properties = properties_of(device);
    return std::pair(kind_of(properties), ~properties.apiVersion);
  });
}

Instance::~Instance() {
  if (messenger_) {
    reinterpret_cast<PFN_vkDestroyDebugUtilsMessengerEXT>(
        vkGetInstanceProcAddr(instance_, "vkDestroyDebugUtilsMessengerEXT"))(instance_, messenger_, nullptr);
  }
  vkDestroyInstance(instance_, nullptr);
}

void Instance::listen_to_validation() {
  const VkDebugUtilsMessengerCreateInfoEXT info{
      .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
      .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
      .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
      .pfnUserCallback = [](VkDebugUtilsMessageSeverityFlagBitsEXT, VkDebugUtilsMessageTypeFlagsEXT,
                            const VkDebugUtilsMessengerCallbackDataEXT* data, void* user) -> VkBool32 {
        auto& self = *static_cast<Instance*>(user);
        const std::lock_guard lock(self.errors_mutex_);
        self.errors_.push_back(std::string(data->pMessageIdName ? data->pMessageIdName : "") + ": " + data->pMessage);
        return VK_TRUE;  // the call is dropped: a crash in the driver would take the message with it
      },
      .pUserData = this};
  const auto create = reinterpret_cast<PFN_vkCreateDebugUtilsMessengerEXT>(
      vkGetInstanceProcAddr(instance_, "vkCreateDebugUtilsMessengerEXT"));
  check(create(instance_, &info, nullptr, &messenger_), "listen to the validation layer");
}

std::vector<std::string> Instance::take_validation_errors() {
  const std::lock_guard lock(errors_mutex_);
  return std::exchange(errors_, {});
}

DeviceInfo Instance::describe(std::uint32_t index) const {
  VkPhysicalDevice device = devices_.at(index);
  const VkPhysicalDeviceProperties properties = properties_of(device);
  DeviceInfo info{.index = index,
                  .name = properties.deviceName,
                  .kind = kind_of(properties)->name,
                  .driver_version = driver_version(properties),
                  .vulkan_version = version_text(properties.apiVersion),
                  .pci_id = pci_id(properties),
                  .is_software = properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU,
                  .subgroup_size = query_properties<VkPhysicalDeviceSubgroupProperties>(
                                       device, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES)
                                       .subgroupSize,
                  .offered = Features(device).offered()};
  for (const VkExtensionProperties& extension : instance_extensions()) info.offered.insert(extension.extensionName);
  if (has_any(info.offered, "VK_VERSION_1_2 VK_KHR_driver_properties")) {
    const auto driver =
        query_properties<VkPhysicalDeviceDriverProperties>(device, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES);
    info.driver = std::string(driver.driverName) + " " + driver.driverInfo;
  }
  return info;
}

DeviceInfo Instance::select(std::string selector) const {
  if (devices_.empty()) throw DeviceError("no device with Vulkan 1.1 or later was found");
  if (selector.empty()) selector = base::variable("HONE_DEVICE");
  const bool by_index =
      !selector.empty() && selector.size() <= 2 && selector.find_first_not_of("0123456789") == selector.npos;
  std::string choices;
  for (std::uint32_t index = 0; index < devices_.size(); ++index) {
    DeviceInfo info = describe(index);
    const std::string label = info.name + ", " + info.driver;
    const bool is_named = base::lower_case(label).find(base::lower_case(selector)) != std::string::npos;
    if (by_index ? std::stoul(selector) == index : is_named) return info;
    choices += "\n  " + std::to_string(index) + ": " + label;
  }
  throw DeviceError("no device matches '" + selector + "'; there are:" + choices);
}

}  // namespace hone::runtime
