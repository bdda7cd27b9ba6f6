#include "runtime/device/device.hpp"

#include "runtime/device/context.hpp"

namespace hone::runtime {

std::vector<DeviceInfo> list_devices() {
  const Instance instance(false);
  std::vector<DeviceInfo> devices(instance.devices().size());
  for (std::uint32_t index = 0; index < devices.size(); ++index) devices[index] = instance.describe(index);
  return devices;
}

Device::Device(const DeviceOptions& options) : context_(std::make_unique<Context>(options)) {}

Device::~Device() = default;

Device& Device::shared() {
  // Never destroyed: at exit, the driver's own statics may already be gone.
  static auto* const device = new Device();
  return *device;
}

const DeviceInfo& Device::info() const { return context_->info(); }

bool Device::has(std::string_view ability) const { return context_->enabled().contains(ability); }

std::vector<std::string> Device::take_validation_errors() { return context_->instance().take_validation_errors(); }

}  // namespace hone::runtime
