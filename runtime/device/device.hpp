// Finds and opens Vulkan devices. This header includes no Vulkan header.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/spirv_needs.hpp"

namespace hone::runtime {

// No suitable device, or a failed Vulkan call.
class DeviceError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// The validation layer objected to the way in which a device was opened.
class InvalidOpening : public DeviceError {
 public:
  using DeviceError::DeviceError;
};

struct DeviceInfo {
  std::uint32_t index = 0;
  std::string name;
  std::string kind;  // "discrete GPU", "software", ...
  std::string driver;
  std::string driver_version;
  std::string vulkan_version;
  std::string pci_id;  // the vendor's and the device's, as in "10de:2330"
  bool is_software = false;
  std::uint32_t subgroup_size = 0;
  Abilities offered;
};

struct DeviceOptions {
  // An index from list_devices(), or part of a name or driver in any case. By default the HONE_DEVICE environment
  // variable, and without it the first device.
  std::string selector;
  // Loads the Khronos validation layer, which then keeps each invalid call from the driver.
  bool validate = false;
  // The features of the device's Vulkan version are enabled, and those of each extension that is, apart from
  // robustness and its like. These are enabled too, with the extensions that they need.
  Abilities also_enable;
  // Also enables the extensions that shaders can use, unless the driver then fails.
  bool with_shader_extensions = true;
};

// Adds the drivers and layers of the environment that Hone was built against to those that the Vulkan loader finds,
// for this process and its children. Opening or listing devices does this by itself.
void expose_bundled_vulkan();

// The devices with Vulkan 1.1 or later, best first: GPUs before software, then the newest Vulkan version.
[[nodiscard]] std::vector<DeviceInfo> list_devices();

class Context;

// An open device. Threads may share it.
class Device {
 public:
  explicit Device(const DeviceOptions& options = {});
  ~Device();

  // The default device, opened on first use and kept until the process ends.
  static Device& shared();

  [[nodiscard]] const DeviceInfo& info() const;
  [[nodiscard]] bool has(std::string_view ability) const;
  // Names the first SPIR-V version, capability or extension of the module that the device lacks.
  [[nodiscard]] std::optional<std::string> missing_for(std::span<const std::uint32_t> spirv) const;
  // What the module needs that the device offers, but was opened without.
  [[nodiscard]] Abilities disabled_for(std::span<const std::uint32_t> spirv) const;
  // The errors that the validation layer reported since the last call.
  [[nodiscard]] std::vector<std::string> take_validation_errors();

  [[nodiscard]] Context& context() const { return *context_; }

 private:
  std::unique_ptr<Context> context_;
};

}  // namespace hone::runtime
