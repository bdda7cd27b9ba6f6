#include <string>
#include <vector>

#include "base/files.hpp"
#include "base/private_files.hpp"
#include "hone/core.hpp"
#include "tools/cli/arguments.hpp"
#include "tools/cli/terminal.hpp"
#include "tools/hone/commands.hpp"

namespace hone::tools {

// Vulkan, libpng and glslang take longer to load than a small shader takes to compile.
const DeviceCommands& device_commands() {
  return *static_cast<const DeviceCommands*>(base::load_private_symbol("hone-vulkan", "hone_device_commands"));
}

namespace {

template <CommandFunction DeviceCommands::* command>
int run_on_device(std::span<const std::string> arguments) {
  return (device_commands().*command)(arguments);
}

struct Command {
  std::string_view name;
  CommandFunction run;
  std::string_view summary;
};

constexpr Command commands[] = {
    {"compile", run_compile, "Compile GLSL, SPIR-V or SPIR-V assembly to optimized SPIR-V"},
    {"check", run_on_device<&DeviceCommands::check>, "Run shaders before and after Hone, and compare what they write"},
    {"test", run_on_device<&DeviceCommands::test>, "Run AmberScript and VkScript shader tests on a Vulkan device"},
    {"devices", run_on_device<&DeviceCommands::devices>, "List the Vulkan devices"},
    {"exec", run_on_device<&DeviceCommands::exec>, "Run a Vulkan program with its shaders rewritten by Hone"},
    {"report", run_report, "Compare two SPIR-V files or folders: totals, helped and hurt"},
};

std::string usage() {
  constexpr std::size_t name_width = 10;
  std::string text = "Usage: hone COMMAND [options]\n\nCommands:\n";
  for (const Command& command : commands) {
    text.append("  ").append(command.name).append(name_width - command.name.size(), ' ').append(command.summary) +=
        '\n';
  }
  return text + "\n`hone COMMAND --help` lists a command's options; `hone --version` prints the version.\n";
}

int run_hone(Arguments arguments) {
  if (arguments.empty()) {
    print_error(usage());
    return exit_usage;
  }
  for (const Command& command : commands) {
    if (arguments.flag(command.name)) return command.run(arguments.rest());
  }
  if (arguments.flag("--version")) {
    base::write_output("-", "hone " + std::string(version()) + "\n");
  } else if (arguments.flag("--help") || arguments.flag("-h") || arguments.flag("help")) {
    base::write_output("-", usage());
  } else {
    throw UsageError("unknown command '" + arguments.peek() + "'; `hone --help` lists the commands");
  }
  return 0;
}

}  // namespace
}  // namespace hone::tools

int main(int argc, char** argv) {
  using namespace hone::tools;
  return run_program("hone", [&] { return run_hone(Arguments(std::vector<std::string>(argv + 1, argv + argc))); });
}
