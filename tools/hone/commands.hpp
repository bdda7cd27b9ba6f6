// The subcommands of `hone`. Each takes the arguments after its name and returns the exit status. It may throw: a
// UsageError exits with 2, anything else with 1.
#pragma once

#include <span>
#include <string>

#include "runtime/machine_code/measure.hpp"

namespace hone::tools {

int run_compile(std::span<const std::string> arguments);
int run_test(std::span<const std::string> arguments);
int run_check(std::span<const std::string> arguments);
int run_devices(std::span<const std::string> arguments);
int run_exec(std::span<const std::string> arguments);
int run_report(std::span<const std::string> arguments);

using CommandFunction = int (*)(std::span<const std::string> arguments);

// The commands that need Vulkan are a library of their own. This is the type of its one symbol, hone_device_commands.
struct DeviceCommands {
  CommandFunction test;
  CommandFunction check;
  CommandFunction devices;
  CommandFunction exec;
  decltype(&machine_code::measure) measure;
};

// Loads that library.
const DeviceCommands& device_commands();

}  // namespace hone::tools
