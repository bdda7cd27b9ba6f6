#include <filesystem>

#include "base/files.hpp"
#include "tools/cli/arguments.hpp"
#include "tools/cli/terminal.hpp"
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
)";

}  // namespace

int run_report(std::span<const std::string> command_line) {
  std::vector<std::string> paths;
  std::string output = "-";
  std::size_t worst = 10;
  bool wants_json = false;
  bool wants_html = false;
  for (Arguments arguments(command_line); !arguments.empty();) {
    if (arguments.flag("--help") || arguments.flag("-h")) {
      base::write_output("-", help);
      return 0;
    }
    if (const auto file = arguments.joined_value("-o")) {
      output = *file;
    } else if (const auto count = arguments.value("--worst")) {
      worst = parse_number(*count, "--worst");
    } else if (!arguments.flag("--json", wants_json) && !arguments.flag("--html", wants_html)) {
      paths.push_back(arguments.operand());
    }
  }
  const bool has_dumps = paths.size() == 1 && std::filesystem::is_directory(paths[0]);
  if (paths.size() != 2 && !has_dumps)
    throw UsageError(
        "give BEFORE and AFTER, or a dump folder, and -o FILE for an output file; see `hone report --help`");
  if (wants_json && wants_html) throw UsageError("--json and --html exclude each other");
  refuse_overwriting(paths, output);

  const Comparison comparison = has_dumps ? compare_dumps(paths[0], worst) : compare(paths[0], paths[1], worst);
  for (const std::string& error : comparison.errors) print_error("hone: error: " + error + "\n");
  if (comparison.shaders.empty() && !comparison.errors.empty()) return exit_failure;
  base::write_output(output, wants_json   ? format_json(comparison)
                             : wants_html ? format_html(comparison)
                                          : format_text(comparison));
  return comparison.errors.empty() ? 0 : exit_failure;
}

}  // namespace hone::tools
