#include <algorithm>
#include <filesystem>

#include "base/text.hpp"
#include "runtime/checker/checker.hpp"
#include "spirv/stage.hpp"
#include "tools/cli/hone_flags.hpp"
#include "tools/cli/optimizer_flags.hpp"
#include "tools/cli/profile.hpp"
#include "tools/cli/source_flags.hpp"
#include "tools/hone/commands.hpp"
#include "tools/hone/suite.hpp"

namespace hone::tools {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view help_before_optimizer = R"(Usage: hone check [options] FILE|FOLDER...

Runs each compute, fragment and vertex shader on a Vulkan device before and after Hone, on data made up for it, and
compares all that it writes. An input is GLSL, a SPIR-V binary or SPIR-V assembly.

)";

constexpr std::string_view help_after_optimizer =
    R"(  --specialize ID=VALUE     Freeze this constant, in each shader that has it
  -D, -I, --target-env=, --strip-debug, --passes= and the like
                            As in `hone compile`
  --against FILE|FOLDER     Compare with these modules, such as spirv-opt's, rather than with Hone's output
  --seed N                  For other data (0 by default)
  --no-bisect               After a difference, do not look for the pass that causes it
  --device NAME|INDEX       See `hone devices`; by default a real GPU is preferred
  --validate                Run under the Vulkan validation layer
  --filter PATTERN          Check only shaders whose path contains it; * and ? are wildcards; may be repeated
  -jN                       Use N worker processes (by default, one for each core, up to 8)
  --timeout SECONDS         For each compilation or run on the device (60 by default)
  --images DIR              Where to write the scripts and PNG files of differences (hone-failures by default)
  --junit FILE, --json FILE Also write the results to a file
)";

struct Request {
  SuiteRequest suite;
  checker::Settings settings;
  std::optional<std::string> against;
};

Request parse(Arguments arguments) {
  Request request;
  checker::Settings& settings = request.settings;
  bool configures_hone = false;
  bool skips_bisecting = false;
  while (!arguments.empty()) {
    const std::span before = arguments.rest();
    if (parse_optimizer_flag(arguments, settings.options) || parse_pass_debugging_flag(arguments, settings.options)) {
      settings.test_flags += " " + base::join(before.first(before.size() - arguments.rest().size()), " ");
      configures_hone = true;
    } else if (const auto other = arguments.value("--against")) {
      request.against = other;
    } else if (const auto seed = arguments.value("--seed")) {
      settings.seed = parse_number(*seed, "--seed");
    } else if (arguments.flag("--bisect")) {
      skips_bisecting = false;
    } else if (!arguments.flag("--no-bisect", skips_bisecting) && !parse_source_flag(arguments, settings.options) &&
               !parse_hone_flag(arguments, settings.options)) {
      take_suite_argument(arguments, request.suite);
    }
  }
  if (request.against && (configures_hone || settings.options.strip_debug || settings.options.strip_unused_interface)) {
    throw UsageError("--against leaves Hone out, so it does not go with Hone's options");
  }
  lower_what_profile_lacks(settings.options);
  check_suite_request(request.suite, settings.options);
  settings.harness = request.suite.settings;
  settings.harness.bisect = !skips_bisecting;
  settings.harness.times_each_step = true;
  return request;
}

bool is_shader(const std::string& path) {
  const std::string extension = base::file_extension(path);
  return extension == "spv" || extension == "spvasm" || spirv::stage_from_file_name(path);
}

// In a folder, an input's partner has its path within its own folder, or the name that `--out-dir` would give it.
std::map<std::string, std::string> find_others(const Request& request, std::span<const std::string> shaders) {
  const fs::path against = *request.against;
  if (!fs::exists(against)) throw std::runtime_error("there is no file or folder '" + against.string() + "'");
  if (!fs::is_directory(against)) {
    if (shaders.size() != 1) throw UsageError("--against needs a folder for several inputs");
    return {{shaders[0], *request.against}};
  }
  std::map<std::string, std::string> others;
  for (const std::string& shader : shaders) {
    std::vector<fs::path> names;
    for (const std::string& place : request.suite.places) {
      const fs::path relative = fs::path(shader).lexically_relative(place);
      if (relative == ".") names.push_back(fs::path(shader).filename());
      if (relative != "." && !relative.empty() && *relative.begin() != "..") names.push_back(relative);
    }
    for (const fs::path& name : names) {
      for (const fs::path& other :
           {against / name, (against / name).concat(".spv"), (against / name).replace_extension("spv")}) {
        // A shader is not compared with itself.
        if (fs::is_regular_file(other) && !fs::equivalent(other, shader)) others.emplace(shader, other.string());
      }
    }
  }
  return others;
}

}  // namespace

int run_check(std::span<const std::string> arguments) {
  Request request = parse(Arguments(arguments));
  if (request.suite.wants_help) {
    base::write_output("-",
                       std::string(help_before_optimizer).append(optimizer_flags_help).append(help_after_optimizer));
    return 0;
  }
  if (request.suite.places.empty()) throw UsageError("no input files; see `hone check --help`");
  const std::vector<std::string> shaders = find_inputs(request.suite, is_shader, "shader", "shader");
  if (request.against) request.settings.others = find_others(request, shaders);
  return run_suite("hone check", arguments, request.suite, shaders.size(),
                   [&](const auto& on_result, const auto& on_start) {
                     return checker::check_shaders(shaders, request.settings, on_result, on_start);
                   });
}

}  // namespace hone::tools
