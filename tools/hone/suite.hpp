// What `hone test` and `hone check` share: their flags, finding their inputs, and their output.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "base/files.hpp"
#include "runtime/script/harness/harness.hpp"
#include "tools/cli/worker_flags.hpp"

namespace hone::tools {

struct SuiteRequest {
  script::Settings settings{
      .workers = default_workers(), .image_folder = "hone-failures", .write_file = base::write_output};
  std::vector<std::string> places;
  std::vector<std::string> filters;
  std::string junit_file;
  std::string json_file;
  bool wants_help = false;
};

// Consumes a shared flag or a place. Anything else is a UsageError, so ask for this last.
void take_suite_argument(Arguments& arguments, SuiteRequest& request);
void check_suite_request(const SuiteRequest& request, const Options& options);

// Each once, in the order of the places and then of their paths. `files` and `kind` name them in errors.
std::vector<std::string> find_inputs(const SuiteRequest& request,
                                     const std::function<bool(const std::string&)>& is_wanted, const std::string& files,
                                     const std::string& kind);

using SuiteRunner =
    std::function<script::Report(const std::function<void(const script::TestResult&)>& on_result,
                                 const std::function<void(const script::DeviceDescription&)>& on_start)>;
// Shows the progress and the results of `count` tests, writes the reports, and returns the exit status.
int run_suite(const std::string& name, std::span<const std::string> arguments, const SuiteRequest& request,
              std::size_t count, const SuiteRunner& run);

}  // namespace hone::tools
