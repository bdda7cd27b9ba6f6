#include "tools/hone/suite.hpp"

#include <algorithm>
#include <filesystem>
#include <set>

#include "base/paths.hpp"
#include "base/text.hpp"
#include "base/wildcards.hpp"
#include "tools/cli/messages.hpp"
#include "tools/cli/terminal.hpp"
#include "tools/hone/test_report.hpp"

namespace hone::tools {
namespace {

namespace fs = std::filesystem;

bool is_one_file(const std::string& first, const std::string& second) {
  if (first.empty() || second.empty()) return false;
  if (first == second) return true;
  // A device or a pipe can take both reports, and may have no canonical path.
  std::error_code error;
  if (fs::is_other(first, error) || base::is_device(first)) return false;
  const fs::path place = fs::weakly_canonical(fs::absolute(first), error);
  return !error &&
         base::comparable_path(place) == base::comparable_path(fs::weakly_canonical(fs::absolute(second), error));
}

}  // namespace

void take_suite_argument(Arguments& arguments, SuiteRequest& request) {
  script::Settings& settings = request.settings;
  if (arguments.flag("--validate", settings.device.validate) || arguments.flag("--help", request.wants_help) ||
      arguments.flag("-h", request.wants_help) || parse_worker_flag(arguments, settings.workers, settings.timeout)) {
    return;
  }
  if (const auto device = arguments.value("--device")) {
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

void check_suite_request(const SuiteRequest& request, const Options& options) {
  if (!options.print_after.empty() || options.record_passes) {
    throw UsageError("--print-after and --time-passes belong to hone compile");
  }
  if (is_one_file(request.json_file, request.junit_file)) throw UsageError("--json and --junit need different files");
}

std::vector<std::string> find_inputs(const SuiteRequest& request,
                                     const std::function<bool(const std::string&)>& is_wanted, const std::string& files,
                                     const std::string& kind) {
  std::vector<std::string> inputs;
  for (const std::string& place : request.places) {
    if (!fs::exists(place)) throw std::runtime_error("there is no file or folder '" + place + "'");
    if (!fs::is_directory(place)) {
      inputs.push_back(place);
      continue;
    }
    std::set<std::string> found;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(place)) {
      if (is_wanted(entry.path().string()) && !entry.is_directory()) found.insert(entry.path().string());
    }
    inputs.insert(inputs.end(), found.begin(), found.end());
  }
  if (inputs.empty()) throw std::runtime_error("no " + files + " was found");

  std::set<fs::path> seen;
  std::erase_if(inputs, [&](const std::string& path) {
    const auto matches = [&](const std::string& filter) { return base::matches_wildcards(filter, path); };
    return !seen.insert(fs::absolute(path).lexically_normal()).second ||
           (!request.filters.empty() && std::ranges::none_of(request.filters, matches));
  });
  if (inputs.empty()) throw std::runtime_error("no " + kind + " matches --filter");
  return inputs;
}

int run_suite(const std::string& name, std::span<const std::string> arguments, const SuiteRequest& request,
              std::size_t count, const SuiteRunner& run) {
  const auto start = std::chrono::steady_clock::now();
  ProgressLine progress(count);
  const std::string command = name + (arguments.empty() ? "" : " ") + base::join(arguments, " ");
  const auto on_result = [&](const script::TestResult& result) {
    if (const std::string text = format_result(result); !text.empty()) {
      progress.clear();
      base::write_output("-", text);
    }
    progress.advance(result.path);
  };
  // Programs read results from the first line of standard output on, so there the header heads the totals.
  const auto on_start = [&](const script::DeviceDescription& device) { print_error(format_header(device, command)); };
  const script::Report report = run(on_result, on_start);
  progress.clear();
  const double seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();

  base::write_output("-", format_header(report.device, command) + format_summary(report, seconds));
  if (!request.junit_file.empty()) write_report(request.junit_file, format_junit(report, command, seconds));
  if (!request.json_file.empty()) write_report(request.json_file, format_json(report, command, seconds));
  return count_results(report, script::Verdict::failed) == 0 ? 0 : exit_failure;
}

}  // namespace hone::tools
