#include <filesystem>

#include "base/files.hpp"
#include "base/program.hpp"
#include "tools/cli/optimizer_flags.hpp"
#include "tools/cli/profile.hpp"
#include "tools/hone/commands.hpp"
#include "tools/hone/suite.hpp"

namespace hone::tools {
namespace {

constexpr std::string_view help_before_optimizer = R"(Usage: hone test [options] [FILE|FOLDER...]

Runs AmberScript and VkScript tests on a Vulkan device, with every shader compiled by Hone first. Folders are searched
for .amber and .vkscript files. With no file or folder, it runs Hone's own conformance suite.

)";

constexpr std::string_view help_after_optimizer = R"(  --passes=NAME,...         Run exactly these passes
  --verify-each             Verify the IR after every pass
  --emulate=all|none|LIST   Lower these wherever the device lacks them: int64 (the default), float64, float16, int16,
                            int8, storage16, storage8
  --native                  Leave Hone out
  --device NAME|INDEX       See `hone devices`; by default a real GPU is preferred
  --validate                Fail on errors from the Vulkan validation layer
  --filter PATTERN          Run only scripts whose path contains it; * and ? are wildcards; may be repeated
  -jN                       Use N worker processes (by default, one for each core, up to 8)
  --timeout SECONDS         For each run of a script (60 by default)
  --bisect                  Where Hone is at fault, find the first pass that changes the result
  --images DIR              Where to write the PNG files of failures (hone-failures by default)
  --junit FILE, --json FILE Also write the results to a file
)";

SuiteRequest parse(Arguments arguments) {
  SuiteRequest request;
  script::Settings& settings = request.settings;
  bool configures_hone = false;
  while (!arguments.empty()) {
    if (arguments.flag("--native", settings.native) || arguments.flag("--bisect", settings.bisect)) {
      continue;
    }
    if (parse_optimizer_flag(arguments, settings.options) || parse_pass_debugging_flag(arguments, settings.options)) {
      configures_hone = true;
    } else if (const auto emulated = arguments.value("--emulate")) {
      settings.emulate = parse_emulation(*emulated);
      configures_hone = true;
    } else {
      take_suite_argument(arguments, request);
    }
  }
  lower_what_profile_lacks(settings.options);
  if (settings.native && (configures_hone || settings.bisect)) {
    throw UsageError("--native leaves Hone out, so it goes with neither Hone's options nor --bisect");
  }
  check_suite_request(request, settings.options);
  return request;
}

// The build folder has the layout of an installation.
std::string own_suite() { return (base::program_folder() / "../share/hone/conformance").lexically_normal().string(); }

}  // namespace

int run_test(std::span<const std::string> arguments) {
  SuiteRequest request = parse(Arguments(arguments));
  if (request.wants_help) {
    base::write_output("-",
                       std::string(help_before_optimizer).append(optimizer_flags_help).append(help_after_optimizer));
    return 0;
  }
  if (request.places.empty()) request.places = {own_suite()};
  const auto is_script = [](const std::string& path) {
    return path.ends_with(".amber") || path.ends_with(".vkscript");
  };
  const std::vector<std::string> scripts = find_inputs(request, is_script, ".amber or .vkscript file", "script");
  return run_suite("hone test", arguments, request, scripts.size(), [&](const auto& on_result, const auto& on_start) {
    return script::run_tests(scripts, request.settings, on_result, on_start);
  });
}

}  // namespace hone::tools
