#include <vulkan/vulkan_core.h>

#include <algorithm>
#include <filesystem>
#include <vector>

#include "base/environment.hpp"
#include "base/files.hpp"
#include "base/program.hpp"
#include "base/text.hpp"
#include "runtime/device/device.hpp"
#include "runtime/layer/settings.hpp"
#include "tools/cli/optimizer_flags.hpp"
#include "tools/cli/profile.hpp"
#include "tools/cli/terminal.hpp"
#include "tools/hone/commands.hpp"
#include "tools/hone/program_width.hpp"

namespace hone::tools {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view help = R"(Usage: hone exec [options] [--] COMMAND [ARGUMENT...]

Runs COMMAND with its Vulkan shaders rewritten by Hone's layer, and exits as it does.

  -O, -Os, -O0              Optimize for speed (the default), for size, or not at all
  --emulate=all|none|LIST   Offer these wherever the device lacks them: int64 (the default), float64, float16, int16,
                            int8, storage16, storage8
  --lower=LIST              Emulate these, or classes such as int64-mul, even where the device has them
  --profile FILE            Likewise, all that the device of a `vulkaninfo --json` file lacks
  --tune=DRIVER             Optimize for radv, anv or none; auto (the default) goes by the device's driver
  --disable-pass=NAME,...   Leave passes out
  --strict-float            Keep floating-point results bit-exact (the default)
  --no-strict-float         Let floating-point results change as far as Vulkan allows
  --log-level=LEVEL         off, error (the default), warning or info
  --log-file FILE           Append messages to FILE in place of standard error
  --summary                 Print the counts of shaders at exit
  --dump-dir DIR            Write HASH.in.spv and HASH.out.spv for each rewrite, and index.tsv
  --replace-dir DIR         Use DIR/HASH.spv, or an edited DIR/HASH.in.spv, in place of that shader
  --cache-dir DIR           Keep rewrites between launches in DIR, not in the user's cache folder
  --cache-size=MIB          The most that they may take (256); 0 keeps none
  --validate                Check what the driver gets with the Khronos validation layer

An option that is not given keeps the value of its VK_HONE_* variable.
)";

// As a shell has them.
constexpr int exit_cannot_execute = 126;
constexpr int exit_not_found = 127;

constexpr std::string_view validation_layer = "VK_LAYER_KHRONOS_validation";

void export_setting(std::string_view key, const std::string& value) {
  if (const auto refusal = layer::Settings().set(key, value)) throw UsageError(*refusal);
  base::set_variable(layer::environment_variable(key), value);
}

// The command may change its working directory before it starts Vulkan.
std::string absolute_path(const std::string& path, std::string_view option) {
  if (path.empty()) throw UsageError(std::string(option) + " needs a path");
  return fs::absolute(path).string();
}

const char* level_name(OptimizationLevel level) {
  return level == OptimizationLevel::none ? "none" : level == OptimizationLevel::size ? "size" : "performance";
}

// Consumes the next argument if it is one of the layer's settings, and puts that into the environment.
bool export_option(Arguments& arguments, Options& options) {
  if (parse_level_flag(arguments, options)) {
    export_setting("optimization", level_name(options.level));
  } else if (arguments.flag("--strict-float")) {
    export_setting("strict_float", "true");
  } else if (arguments.flag("--no-strict-float")) {
    export_setting("strict_float", "false");
  } else if (const auto driver = arguments.value("--tune")) {
    export_setting("tune", *driver);
  } else if (parse_optimizer_flag(arguments, options)) {
    lower_what_profile_lacks(options);
    if (!options.lower.empty()) export_setting("lower", base::join(options.lower, ","));
    if (!options.disabled_passes.empty()) export_setting("disable_passes", base::join(options.disabled_passes, ","));
  } else if (const auto emulated = arguments.value("--emulate")) {
    parse_emulation(*emulated);
    export_setting("emulate", *emulated);
  } else if (const auto level = arguments.value("--log-level")) {
    export_setting("log_level", *level);
  } else if (const auto file = arguments.value("--log-file")) {
    export_setting("log_file", absolute_path(*file, "--log-file"));
  } else if (const auto dumps = arguments.value("--dump-dir")) {
    export_setting("dump_dir", absolute_path(*dumps, "--dump-dir"));
    std::error_code error;
    fs::create_directories(*dumps, error);
    if (error) throw std::system_error(error, "cannot create " + *dumps);
  } else if (const auto replacements = arguments.value("--replace-dir")) {
    export_setting("replace_dir", absolute_path(*replacements, "--replace-dir"));
    if (!fs::is_directory(*replacements)) throw UsageError("--replace-dir: " + *replacements + " is not a folder");
  } else if (const auto cache = arguments.value("--cache-dir")) {
    export_setting("cache_dir", absolute_path(*cache, "--cache-dir"));
  } else if (const auto size = arguments.value("--cache-size")) {
    export_setting("cache_size", *size);
  } else if (arguments.flag("--summary")) {
    export_setting("summary", "true");
  } else {
    return false;
  }
  return true;
}

// `installed` and `built` lead from this program's folder to the file's, in an installation and in the build tree.
fs::path find_own_file(std::string_view name, const char* installed, const char* built) {
  const fs::path programs = base::program_folder();
  for (const char* folder : {installed, built}) {
    if (fs::exists(programs / folder / name)) return (programs / folder / name).lexically_normal();
  }
  throw std::runtime_error("the layer is not installed: there is no " +
                           (programs / installed / name).lexically_normal().string());
}

// The loader ignores additions once VK_LAYER_PATH is set.
void add_to_layer_path(const fs::path& folder) {
  const char* variable = base::has_variable("VK_LAYER_PATH") ? "VK_LAYER_PATH" : "VK_ADD_LAYER_PATH";
  const std::string rest = base::variable(variable);
  base::set_variable(variable, rest.empty() ? folder.string() : folder.string() + base::path_list_separator + rest);
}

bool loader_finds(std::string_view name) {
  std::uint32_t count = 0;
  vkEnumerateInstanceLayerProperties(&count, nullptr);
  std::vector<VkLayerProperties> layers(count);
  vkEnumerateInstanceLayerProperties(&count, layers.data());
  return std::ranges::any_of(layers, [&](const auto& found) { return found.layerName == name; });
}

// The loader would skip a missing layer in silence, and the run would look clean.
void require_validation() {
  if (loader_finds(validation_layer)) return;
  // Only the layer is wanted from the environment that Hone was built in: the command keeps its drivers.
  const std::string drivers = base::variable("VK_ADD_DRIVER_FILES");
  runtime::expose_bundled_vulkan();
  base::set_variable("VK_ADD_DRIVER_FILES", drivers);
  if (!loader_finds(validation_layer))
    throw std::runtime_error("--validate: the Vulkan validation layer is not installed");
}

// The list runs from the application down to the driver.
void enable_layers(bool validate) {
  std::vector<std::string> layers = base::split(base::variable("VK_INSTANCE_LAYERS"), base::path_list_separator);
  if (std::ranges::count(layers, layer::layer_name) == 0) layers.emplace(layers.begin(), layer::layer_name);
  if (validate) {
    std::erase(layers, validation_layer);
    layers.emplace(std::ranges::find(layers, layer::layer_name) + 1, validation_layer);
  }
  base::set_variable("VK_INSTANCE_LAYERS", base::join(layers, {&base::path_list_separator, 1}));
}

// Becoming the command, rather than waiting for it, hands it this process's signals and exit status.
int become(std::span<const std::string> command) {
  const std::error_code error = base::become(command);
  print_error("hone: error: cannot run " + command.front() + ": " + error.message() + "\n");
  return error == std::errc::no_such_file_or_directory ? exit_not_found : exit_cannot_execute;
}

}  // namespace

int run_exec(std::span<const std::string> words) {
  Arguments arguments(words);
  Options options;
  bool validate = false;
  while (!arguments.empty() && !arguments.flag("--") && arguments.peek().starts_with('-')) {
    if (arguments.flag("--help") || arguments.flag("-h")) {
      base::write_output("-", help);
      return 0;
    }
    if (!export_option(arguments, options) && !arguments.flag("--validate", validate)) {
      throw UsageError("unknown argument: '" + arguments.peek() + "'");
    }
  }
  if (arguments.empty()) throw UsageError("no command to run; see `hone exec --help`");

  const fs::path manifest =
      find_own_file(HONE_LAYER_STEM ".json", HONE_INSTALLED_MANIFESTS, "../share/vulkan/explicit_layer.d");
  const fs::path library = find_own_file(HONE_LAYER_LIBRARY, HONE_INSTALLED_LIBRARIES, "../lib");
  warn_of_missing_32_bit_layer(arguments.rest(), manifest.parent_path());
  add_to_layer_path(manifest.parent_path());
  base::set_variable(layer::chosen_library_variable, library.string());
  if (base::is_windows && !loader_finds(layer::layer_name)) {
    print_error(
        "hone: warning: the Vulkan loader does not find the layer. An elevated program ignores the environment, "
        "and Wine's own vulkan-1.dll loads no layers\n");
  }
  if (validate) require_validation();
  enable_layers(validate);
  return become(arguments.rest());
}

}  // namespace hone::tools
