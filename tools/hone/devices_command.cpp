#include <string>
#include <utility>

#include "base/files.hpp"
#include "runtime/device/device.hpp"
#include "tools/cli/arguments.hpp"
#include "tools/hone/commands.hpp"

namespace hone::tools {
namespace {

constexpr std::string_view help = R"(Usage: hone devices [--all]

Lists the Vulkan devices. The first is the one that `hone test` takes unless told otherwise.

  --all                     List every feature and extension, not only those that matter most to shaders
)";

constexpr std::string_view notable_features[] = {
    "shaderInt8",        "shaderInt16",        "shaderInt64",         "shaderBufferInt64Atomics",
    "shaderFloat16",     "shaderFloat64",      "bufferDeviceAddress", "variablePointers",
    "scalarBlockLayout", "vulkanMemoryModel",  "subgroupSizeControl", "shaderMaximalReconvergence",
    "geometryShader",    "tessellationShader", "meshShader",          "rayTracingPipeline",
    "rayQuery",          "cooperativeMatrix"};

std::string wrap(std::string line, const std::vector<std::string_view>& words) {
  constexpr std::size_t width = 100;
  const std::string indent(line.size(), ' ');
  std::string text;
  for (const std::string_view word : words) {
    if (line.size() + word.size() >= width) text += std::exchange(line, indent) + '\n';
    line.append(" ").append(word);
  }
  return words.empty() ? "" : text + line + '\n';
}

std::string describe(const runtime::DeviceInfo& device, bool lists_all) {
  std::vector<std::string_view> present;
  std::vector<std::string_view> absent;
  for (const std::string_view feature : notable_features)
    (device.offered.contains(feature) ? present : absent).push_back(feature);
  if (lists_all) {
    present.assign(device.offered.begin(), device.offered.end());
    // Each feature is there twice, with and without the name of its struct.
    std::erase_if(present, [](std::string_view name) { return name.find('.') != name.npos; });
  }
  return std::to_string(device.index) + ": " + device.name + " (" + device.kind + ")\n   " + device.driver +
         " (version " + device.driver_version + ")" + ", Vulkan " + device.vulkan_version + ", subgroups of " +
         std::to_string(device.subgroup_size) + "\n" + wrap("   has:  ", present) + wrap("   lacks:", absent);
}

}  // namespace

int run_devices(std::span<const std::string> command_line) {
  bool lists_all = false;
  for (Arguments arguments(command_line); !arguments.empty();) {
    if (arguments.flag("--help") || arguments.flag("-h")) {
      base::write_output("-", help);
      return 0;
    }
    if (!arguments.flag("--all", lists_all)) throw UsageError("unexpected argument '" + arguments.operand() + "'");
  }
  const std::vector<runtime::DeviceInfo> devices = runtime::list_devices();
  if (devices.empty()) throw runtime::DeviceError("no device with Vulkan 1.1 or later was found");
  for (const runtime::DeviceInfo& device : devices) base::write_output("-", describe(device, lists_all));
  return 0;
}

}  // namespace hone::tools
