// What hone-vulkan.so exports. `hone` loads it only for the commands that use a device, so the others need no Vulkan.
#include "base/export.hpp"
#include "tools/hone/commands.hpp"

HONE_EXPORT const hone::tools::DeviceCommands hone_device_commands{hone::tools::run_test, hone::tools::run_check,
                                                                   hone::tools::run_devices, hone::tools::run_exec,
                                                                   hone::machine_code::measure};
