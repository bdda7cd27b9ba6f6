#include <algorithm>
#include <filesystem>
#include <vector>

#include "base/files.hpp"
#include "base/text.hpp"
#include "spirv/stage.hpp"
#include "tools/cli/hone_flags.hpp"
#include "tools/cli/optimizer_flags.hpp"
#include "tools/cli/source_flags.hpp"
#include "tools/cli/terminal.hpp"
#include "tools/driver/formats.hpp"
#include "tools/driver/job.hpp"
#include "tools/glslang/flags.hpp"
#include "tools/hone/commands.hpp"

namespace hone::tools {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view help_before_optimizer = R"(Usage: hone compile [options] INPUT... (-o FILE | --out-dir DIR)
       hone compile [options] --batch FILE

An input is GLSL, a SPIR-V binary or SPIR-V assembly. "-" is standard input or output.

Input:
  -fshader-stage=STAGE      vert, frag, comp, ...; by default from #pragma shader_stage or the file name
  -DNAME[=VALUE]            Define a macro
  -I DIR                    Search DIR for includes
  --target-env=vulkan1.N    By default vulkan1.0 for GLSL; SPIR-V follows its own version
  --target-spv=spv1.N       By default the newest that the target guarantees
  --batch FILE              Each line holds the arguments of one `hone compile`, with shell quoting

These flags of glslc work too: -std=, -flimit=, -flimit-file, -fauto-*, -f*-binding-base, -fhlsl-offsets, -finvert-y
and -fnan-clamp.

Optimization:
)";

constexpr std::string_view help_after_optimizer =
    R"(  --specialize ID=VALUE     Freeze a specialization constant
  --strip-debug             Remove names and debug instructions
  --strip-unused-interface  Remove unused inputs, outputs, bindings and constants
  --keep-unused-outputs, --keep-unused-bindings
                            Except those

Output:
  -o FILE                   For one input
  --out-dir DIR             Each output has its input's file name, ending in .spv
  -S                        Write SPIR-V assembly
  --vn NAME                 Write a C header that defines the array NAME
  -g                        Keep source text and lines
  -gVS                      Also add NonSemantic.Shader.DebugInfo, for source-level debuggers
  --reflect FILE            Describe the interface in JSON
  -MD, -MF FILE, -MT TARGET Write a dependency file (by default OUTPUT.d)

Checks and speed:
  -w, -Werror               Hide warnings, or make them errors
  -Werror=passthrough       Fail where a module would be written unchanged
  --skip-validation         Validate neither input nor output
  -jN                       Use N threads (by default, every core)

Debugging Hone:
  --passes=NAME,...         Run exactly these passes
  --print-after=NAME,...    Print the IR after these passes, or after "all"
  --time-passes             Print the time that each pass takes
  --verify-each             Verify the IR after every pass
)";

// One command line.
struct Request {
  Job job;  // what the inputs share
  std::vector<std::string> inputs;
  std::string output_folder;
  std::string batch_file;
  bool wants_depfile = false;
  bool wants_help = false;
  std::uint32_t threads = 0;
};

void set_format(Job& job, OutputFormat format) {
  if (job.format != OutputFormat::binary && job.format != format) throw UsageError("-S and --vn exclude each other");
  job.format = format;
}

void refuse_stage_after_assembly_flag(const Arguments& arguments) {
  std::error_code error;
  if (arguments.empty() || !spirv::stage_from_name(arguments.peek()) || fs::exists(arguments.peek(), error)) return;
  throw UsageError("-S writes assembly, and names a stage only for glslang and hone-glslang; use -fshader-stage=" +
                   arguments.peek());
}

bool parse_output_flag(Arguments& arguments, Request& request) {
  Job& job = request.job;
  if (const auto output = arguments.joined_value("-o")) {
    job.output = *output;
  } else if (const auto folder = arguments.value("--out-dir")) {
    request.output_folder = *folder;
  } else if (arguments.flag("-S")) {
    refuse_stage_after_assembly_flag(arguments);
    set_format(job, OutputFormat::assembly);
  } else if (const auto name = arguments.value("--vn")) {
    if (!is_c_identifier(*name)) throw UsageError("--vn needs a C identifier, not '" + *name + "'");
    if (is_c_keyword(*name) || is_cpp_keyword(*name)) {
      throw UsageError("--vn needs a C identifier, and '" + *name + "' is a keyword of C or C++");
    }
    set_format(job, OutputFormat::c_array);
    job.array_name = *name;
  } else if (const auto reflection = arguments.value("--reflect")) {
    job.reflection_file = *reflection;
  } else if (const auto depfile = arguments.joined_value("-MF")) {
    job.depfile = *depfile;
  } else if (const auto target = arguments.joined_value("-MT")) {
    job.depfile_target = *target;
  } else {
    return arguments.flag("-MD", request.wants_depfile);
  }
  return true;
}

void parse(Arguments arguments, Request& request) {
  CompileOptions& options = request.job.options;
  while (!arguments.empty()) {
    if (parse_output_flag(arguments, request) || parse_source_flag(arguments, options) ||
        parse_hone_flag(arguments, options) || arguments.flag("--help", request.wants_help) ||
        arguments.flag("-h", request.wants_help)) {
      continue;
    }
    if (const auto batch = arguments.value("--batch")) {
      request.batch_file = *batch;
    } else if (const auto threads = arguments.joined_value("-j")) {
      request.threads = parse_number(*threads, "-j");
      if (request.threads == 0) throw UsageError("-j needs at least 1 thread");
    } else if (arguments.flag("--")) {
      while (!arguments.empty()) request.inputs.push_back(arguments.take());
    } else {
      glslang::refuse_glslang_flag(arguments);
      request.inputs.push_back(arguments.operand());
    }
  }
}

std::vector<Job> make_jobs(const Request& request) {
  const bool has_folder = !request.output_folder.empty();
  if (request.inputs.empty()) throw UsageError("no input files; see `hone compile --help`");
  if (request.job.output.empty() != has_folder) throw UsageError("give either -o FILE or --out-dir DIR");
  if (!has_folder && request.inputs.size() > 1) throw UsageError("-o takes one input; use --out-dir for several");
  std::vector<Job> jobs;
  for (const std::string& input : request.inputs) {
    Job& job = jobs.emplace_back(request.job);
    job.input = input;
    if (has_folder) {
      if (input == "-") throw UsageError("standard input has no name to use in --out-dir; use -o");
      job.output = (request.output_folder / fs::path(input).filename()).string();
      if (!job.output.ends_with(".spv")) job.output += ".spv";
    }
    if (request.wants_depfile && job.depfile.empty()) {
      if (job.output == "-") throw UsageError("-MD needs -MF when the output is standard output");
      job.depfile = job.output + ".d";
    }
    if (!job.depfile_target.empty() && job.depfile.empty()) throw UsageError("-MT needs -MD or -MF");
  }
  // If this fails, so does each write, with the reason.
  std::error_code ignored;
  if (has_folder) fs::create_directories(request.output_folder, ignored);
  return jobs;
}

std::vector<Job> make_batch_line_jobs(std::span<const std::string> words, Request request) {
  request.batch_file.clear();
  parse(Arguments(words), request);
  if (!request.batch_file.empty()) throw UsageError("--batch cannot be used inside a batch");
  if (!request.output_folder.empty() && !request.job.output.empty()) request.output_folder.clear();
  return make_jobs(request);
}

// The command line's own options are the defaults of every line. A bad line stops no other.
int run_batch(const Request& defaults) {
  if (!defaults.inputs.empty()) throw UsageError("with --batch, the inputs go in the batch file");
  const std::string text = base::decode_text(base::read_input(defaults.batch_file));
  std::vector<Job> jobs;
  int status = 0;
  Location place{defaults.batch_file};
  for (std::string_view rest = text; !rest.empty();) {
    ++place.line;
    try {
      const std::vector<std::string> words = split_shell_words(base::take_line(rest));
      if (!words.empty()) std::ranges::move(make_batch_line_jobs(words, defaults), std::back_inserter(jobs));
    } catch (const std::runtime_error& error) {
      print_error(format_diagnostic({Severity::error, error.what(), place}, {.colour = errors_use_colour()}));
      status = exit_usage;
    }
  }
  return std::max(status, run_jobs(jobs, defaults.threads));
}

}  // namespace

int run_compile(std::span<const std::string> arguments) {
  Request request;
  parse(Arguments(arguments), request);
  if (request.wants_help) {
    base::write_output("-",
                       std::string(help_before_optimizer).append(optimizer_flags_help).append(help_after_optimizer));
    return 0;
  }
  return request.batch_file.empty() ? run_jobs(make_jobs(request), request.threads) : run_batch(request);
}

}  // namespace hone::tools
