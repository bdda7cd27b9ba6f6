#include <algorithm>
#include <filesystem>
#include <set>

#include "base/files.hpp"
#include "base/program.hpp"
#include "base/text.hpp"
#include "base/wildcards.hpp"
#include "tools/cli/messages.hpp"
#include "tools/cli/optimizer_flags.hpp"
#include "tools/cli/profile.hpp"
#include "tools/cli/terminal.hpp"
#include "tools/cli/worker_flags.hpp"
#include "tools/hone/commands.hpp"
#include "tools/hone/test_report.hpp"

namespace hone::tools {
namespace {

namespace fs = std::filesystem;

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

struct Request {
  script::Settings settings{
      .workers = default_workers(), .image_folder = "hone-failures", .write_file = base::write_output};
  std::vector<std::string> places;
  std::vector<std::string> filters;
  std::string junit_file;
  std::string json_file;
  bool wants_help = false;
};

bool is_one_file(const std::string& first, const std::string& second) {
  if (first.empty() || second.empty()) return false;
  if (first == second) return true;
  // A device or a pipe can take both reports, and may have no canonical path.
  std::error_code error;
  if (fs::is_other(first, error)) return false;
  const fs::path place = fs::weakly_canonical(fs::absolute(first), error);
  return !error && place == fs::weakly_canonical(fs::absolute(second), error);
}

Request parse(Arguments arguments) {
  Request request;
  script::Settings& settings = request.settings;
  bool configures_hone = false;
  while (!arguments.empty()) {
    if (arguments.flag("--native", settings.native) || arguments.flag("--bisect", settings.bisect) ||
        arguments.flag("--validate", settings.device.validate) || arguments.flag("--help", request.wants_help) ||
        arguments.flag("-h", request.wants_help) || parse_worker_flag(arguments, settings.workers, settings.timeout)) {
      continue;
    }
    if (parse_optimizer_flag(arguments, settings.options) || parse_pass_debugging_flag(arguments, settings.options)) {
      configures_hone = true;
    } else if (const auto emulated = arguments.value("--emulate")) {
      settings.emulate = parse_emulation(*emulated);
      configures_hone = true;
    } else if (const auto device = arguments.value("--device")) {
      settings.device.selector = *device;
    } else if (const auto filter = arguments.value("--filter")) {
      request.filters.push_back("*" + *filter + "*");
    } else if (const auto folder = arguments.value("--images")) {
      settings.image_folder = *folder;
    } else if (const auto junit = arguments.value("--junit")) {
      request.junit_file = *junit;
    } else if (const auto json = arguments.value("--json")) {
      request.json_file = *json;
    } else if (arguments.flag("--")) {
      while (!arguments.empty()) request.places.push_back(arguments.take());
    } else {
      request.places.push_back(arguments.operand());
    }
  }
  lower_what_profile_lacks(settings.options);
  if (settings.native && (configures_hone || settings.bisect)) {
    throw UsageError("--native leaves Hone out, so it goes with neither Hone's options nor --bisect");
  }
  if (!settings.options.print_after.empty() || settings.options.record_passes) {
    throw UsageError("--print-after and --time-passes belong to hone compile");
  }
  if (is_one_file(request.json_file, request.junit_file)) {
    throw UsageError("--json and --junit need different files");
  }
  return request;
}

// The build folder has the layout of an installation.
std::string own_suite() { return (base::program_folder() / "../share/hone/conformance").lexically_normal().string(); }

// Each once, in the order of the places and then of their paths.
std::vector<std::string> find_scripts(const Request& request) {
  std::vector<std::string> scripts;
  for (const std::string& place : request.places) {
    if (!fs::exists(place)) throw std::runtime_error("there is no file or folder '" + place + "'");
    if (!fs::is_directory(place)) {
      scripts.push_back(place);
      continue;
    }
    std::set<std::string> found;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(place)) {
      const fs::path extension = entry.path().extension();
      if ((extension == ".amber" || extension == ".vkscript") && !entry.is_directory())
        found.insert(entry.path().string());
    }
    scripts.insert(scripts.end(), found.begin(), found.end());
  }
  if (scripts.empty()) throw std::runtime_error("no .amber or .vkscript file was found");

  std::set<fs::path> seen;
  std::erase_if(scripts, [&](const std::string& path) {
    const auto matches = [&](const std::string& filter) { return base::matches_wildcards(filter, path); };
    return !seen.insert(fs::absolute(path).lexically_normal()).second ||
           (!request.filters.empty() && std::ranges::none_of(request.filters, matches));
  });
  if (scripts.empty()) throw std::runtime_error("no script matches --filter");
  return scripts;
}

}  // namespace

int run_test(std::span<const std::string> arguments) {
  Request request = parse(Arguments(arguments));
  if (request.wants_help) {
    base::write_output("-",
                       std::string(help_before_optimizer).append(optimizer_flags_help).append(help_after_optimizer));
    return 0;
  }
  if (request.places.empty()) request.places = {own_suite()};
  const std::vector<std::string> scripts = find_scripts(request);

  const auto start = std::chrono::steady_clock::now();
  ProgressLine progress(scripts.size());
  const std::string command = "hone test" + std::string(arguments.empty() ? "" : " ") + base::join(arguments, " ");
  const auto on_result = [&](const script::TestResult& result) {
    if (const std::string text = format_result(result); !text.empty()) {
      progress.clear();
      base::write_output("-", text);
    }
    progress.advance(result.path);
  };
  // Programs read results from the first line of standard output on, so there the header heads the totals.
  const auto on_start = [&](const script::DeviceDescription& device) { print_error(format_header(device, command)); };
  const script::Report report = script::run_tests(scripts, request.settings, on_result, on_start);
  progress.clear();
  const double seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();

  base::write_output("-", format_header(report.device, command) + format_summary(report, seconds));
  if (!request.junit_file.empty()) write_report(request.junit_file, format_junit(report, command, seconds));
  if (!request.json_file.empty()) write_report(request.json_file, format_json(report, command, seconds));
  return count_results(report, script::Verdict::failed) == 0 ? 0 : exit_failure;
}

}  // namespace hone::tools
