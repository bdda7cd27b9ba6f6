#include <filesystem>

#include "base/files.hpp"
#include "tools/cli/arguments.hpp"
#include "tools/cli/messages.hpp"
#include "tools/cli/optimizer_flags.hpp"
#include "tools/cli/terminal.hpp"
#include "tools/cli/worker_flags.hpp"
#include "tools/driver/collisions.hpp"
#include "tools/hone/commands.hpp"
#include "tools/report/comparison.hpp"

namespace hone::tools {
namespace {

constexpr std::string_view help = R"(Usage: hone report [options] BEFORE AFTER
       hone report [options] DUMP_FOLDER

Compares two SPIR-V files, the *.spv files of two folders, or each pair that `hone exec --dump-dir` wrote:
instructions, bytes and loops.

  --json                    Write JSON
  --html                    Write one self-contained page, with a chart and a sortable table
  -o FILE                   Write to FILE rather than standard output
  --worst N                 List the N worst regressions (10)
  --device NAME|INDEX       Add the statistics of this device's machine code, and its compile time; see `hone devices`

With --device:
  --specialize ID=VALUE     Have the driver set this constant, in each shader that has it; may be repeated
  -jN                       Use N worker processes (by default, one for each core, up to 8)
  --timeout SECONDS         For each pipeline that the driver compiles (60 by default)
)";

DeviceComparison compare_on_device(std::span<const ShaderPair> shaders, const machine_code::Settings& settings,
                                   std::size_t worst_kept) {
  // The sides take turns to go first, since the second finds the processor's caches warm.
  const auto place_of_before = [](std::size_t i) { return 2 * i + i % 2; };
  std::vector<std::string> paths(2 * shaders.size());
  for (std::size_t i = 0; i < shaders.size(); ++i) {
    paths[place_of_before(i)] = shaders[i].before_path;
    paths[place_of_before(i) ^ 1] = shaders[i].after_path;
  }
  ProgressLine progress(paths.size());
  const machine_code::Measurements measured =
      device_commands().measure(paths, settings, [&](std::size_t done) { progress.advance(paths[done]); });
  DeviceComparison comparison{measured.device};
  for (std::size_t i = 0; i < shaders.size(); ++i) {
    comparison.add(shaders[i].name, measured.modules[place_of_before(i)], measured.modules[place_of_before(i) ^ 1]);
  }
  comparison.summarize(worst_kept);
  return comparison;
}

}  // namespace

int run_report(std::span<const std::string> command_line) {
  std::vector<std::string> paths;
  std::string output = "-";
  std::size_t worst = 10;
  bool wants_json = false;
  bool wants_html = false;
  std::optional<std::string> device;
  machine_code::Settings settings{.workers = default_workers()};
  bool configures_device = false;
  for (Arguments arguments(command_line); !arguments.empty();) {
    if (arguments.flag("--help") || arguments.flag("-h")) {
      base::write_output("-", help);
      return 0;
    }
    if (const auto file = arguments.joined_value("-o")) {
      output = *file;
    } else if (const auto count = arguments.value("--worst")) {
      worst = parse_number(*count, "--worst");
    } else if (const auto selector = arguments.value("--device")) {
      device = selector;
    } else if (const auto constant = arguments.value("--specialize")) {
      settings.specializations.push_back(parse_specialization(*constant));
      configures_device = true;
    } else if (parse_worker_flag(arguments, settings.workers, settings.timeout)) {
      configures_device = true;
    } else if (!arguments.flag("--json", wants_json) && !arguments.flag("--html", wants_html)) {
      paths.push_back(arguments.operand());
    }
  }
  const bool has_dumps = paths.size() == 1 && std::filesystem::is_directory(paths[0]);
  if (paths.size() != 2 && !has_dumps)
    throw UsageError(
        "give BEFORE and AFTER, or a dump folder, and -o FILE for an output file; see `hone report --help`");
  if (wants_json && wants_html) throw UsageError("--json and --html exclude each other");
  if (configures_device && !device) throw UsageError("--specialize, -j and --timeout need --device");
  refuse_overwriting(paths, output);

  Comparison comparison = has_dumps ? compare_dumps(paths[0], worst) : compare(paths[0], paths[1], worst);
  for (const std::string& error : comparison.errors) print_error("hone: error: " + printable(error) + "\n");
  if (comparison.shaders.empty() && !comparison.errors.empty()) return exit_failure;
  if (device) {
    settings.device = *device;
    comparison.device = compare_on_device(comparison.shaders, settings, worst);
  }
  write_report(output, wants_json   ? format_json(comparison)
                       : wants_html ? format_html(comparison)
                                    : format_text(comparison));
  if (device && comparison.device->shaders.empty()) throw std::runtime_error("the driver compiled none of the shaders");
  return comparison.errors.empty() ? 0 : exit_failure;
}

}  // namespace hone::tools
