// hone-opt: spirv-opt's command line, with Hone behind it.

#include <algorithm>

#include "base/files.hpp"
#include "base/text.hpp"
#include "tools/cli/hone_flags.hpp"
#include "tools/cli/rewrite_flags.hpp"
#include "tools/cli/source_flags.hpp"
#include "tools/driver/job.hpp"
#include "tools/opt/edits.hpp"
#include "tools/opt/pass_flags.hpp"

namespace hone::tools {
namespace {

constexpr std::string_view help = R"(Usage: hone-opt [options] [INPUT] -o OUTPUT

Optimizes a SPIR-V binary, with spirv-opt's command line. "-" is standard input (the default) or output.

  -O, -Os                   Optimize for speed, or for size
  -Oconfig=FILE             Read more flags from FILE
  --strip-nonsemantic       Remove NonSemantic instructions and HLSL reflection; also --strip-reflect
  --remove-unused-interface-variables
                            Remove unused inputs, outputs, bindings and constants
  --set-spec-const-default-value "ID:VALUE ..."
                            Change the defaults of specialization constants
  --freeze-spec-const       Freeze specialization constants at their defaults
  --legalize-hlsl           Make the raw output of DXC or Slang valid for Vulkan
  --before-hlsl-legalization
                            Validate by the looser rules of such output; also --relax-logical-pointer
  --graphics-robust-access  Clamp indices to their arrays, matrices and vectors
  --convert-relaxed-to-half
                            Do RelaxedPrecision arithmetic in 16-bit floats
  --descriptor-scalar-replacement
                            Give each element of an array of descriptors a binding of its own
  --canonicalize-ids        Number ids so that many modules compress better together
  --target-env=vulkan1.N    By default, what the module's version needs
  --skip-block-layout       Do not validate offsets and strides
  --print-all, --time-report, --validate-after-all
                            Print the IR, time the passes, verify after each
  --version, --help

Flags for single passes, such as --ssa-rewrite, run Hone's nearest passes. The --preserve-* flags, and those that
allow a block layout, ask for what Hone does by default. Only --preserve-bindings goes together with
--remove-unused-interface-variables.
)";

struct Request {
  Job job;
  std::vector<std::string> passes;
  std::map<std::uint32_t, std::string> defaults;
  bool strips_non_semantic = false;
  std::string preserving_flag;
  std::string answer;  // printed in place of optimizing
};

void parse_defaults(std::string list, Request& request) {
  std::ranges::replace_if(list, [](char c) { return c == '\t' || c == '\n'; }, ' ');
  for (const std::string& pair : base::split(list, ' ')) {
    const std::vector<std::string> parts = base::split(pair, ':');
    if (parts.size() != 2) throw UsageError("--set-spec-const-default-value needs ID:VALUE, not '" + pair + "'");
    const std::uint32_t id = parse_number(parts[0], "a specialization id");
    // Flags act in order: a constant that is frozen already has no default to change.
    if (!request.job.options.specialize_all) request.defaults[id] = parts[1];
  }
}

bool parse_pass_flag(Arguments& arguments, Request& request) {
  const std::string name = arguments.peek().substr(0, arguments.peek().find('='));
  if (const auto* found = std::ranges::find(pass_flags, name, &PassFlag::flag); found != std::end(pass_flags)) {
    for (std::string& pass : base::split(found->passes, ',')) request.passes.push_back(std::move(pass));
  } else if (std::ranges::count(flags_without_effect, name) == 0) {
    return false;
  }
  if (name == "--preserve-bindings") {
    request.job.options.keep_unused_bindings = true;
  } else if (name.starts_with("--preserve-")) {
    request.preserving_flag = name;
  }
  arguments.take();
  return true;
}

bool parse_switch(Arguments& arguments, Request& request) {
  CompileOptions& options = request.job.options;
  return parse_rewrite_flag(arguments, options) || arguments.flag("--strip-nonsemantic", request.strips_non_semantic) ||
         arguments.flag("--strip-reflect", request.strips_non_semantic) ||
         arguments.flag("--remove-unused-interface-variables", options.strip_unused_interface) ||
         arguments.flag("--freeze-spec-const", options.specialize_all) ||
         arguments.flag("--skip-block-layout", options.skip_block_layout_validation) ||
         arguments.flag("--time-report", options.record_passes) ||
         arguments.flag("--validate-after-all", options.verify_each_pass);
}

std::vector<std::string> read_configuration(const std::string& path) {
  std::vector<std::string> flags;
  for (const std::string& line : base::split(base::decode_text(base::read_input(path)), '\n')) {
    for (std::string& word : split_shell_words(line)) {
      if (word.starts_with("-Oconfig")) throw UsageError("-Oconfig= may not be used inside '" + path + "'");
      flags.push_back(std::move(word));
    }
  }
  return flags;
}

void parse(Arguments arguments, Request& request) {
  CompileOptions& options = request.job.options;
  while (!arguments.empty() && request.answer.empty()) {
    if (parse_switch(arguments, request) || parse_pass_flag(arguments, request) ||
        parse_hone_flag(arguments, options)) {
      continue;
    }
    if (arguments.flag("--help") || arguments.flag("-h")) {
      request.answer = std::string(help) + hone_flags_help();
    } else if (arguments.flag("--version")) {
      request.answer = "hone-opt " + std::string(version()) + "\n";
    } else if (const auto output = arguments.value("-o")) {
      request.job.output = *output;
    } else if (const auto path = arguments.value("-Oconfig")) {
      parse(Arguments(read_configuration(*path)), request);
    } else if (const auto list = arguments.value("--set-spec-const-default-value")) {
      parse_defaults(*list, request);
    } else if (const auto environment = arguments.value("--target-env")) {
      // "spv1.N" names no API, and the module's own version then decides.
      if (!environment->starts_with("spv1.")) parse_target_environment(*environment, options);
    } else if (arguments.flag("--print-all")) {
      options.print_after = {"all"};
    } else if (arguments.peek().starts_with("--")) {
      throw UsageError("'" + arguments.peek() + "' is unknown or not supported; see `hone-opt --help`");
    } else {
      const std::string& input = arguments.operand();
      if (!request.job.input.empty()) throw UsageError("more than one input file specified");
      request.job.input = input;
    }
  }
}

int run(Arguments arguments) {
  Request request;
  Job& job = request.job;
  job.options.level = OptimizationLevel::none;
  parse(arguments, request);
  if (!request.answer.empty()) {
    base::write_output("-", request.answer);
    return 0;
  }
  if (job.output.empty()) throw UsageError("-o required");
  if (job.options.strip_unused_interface && !request.preserving_flag.empty()) {
    throw UsageError("--remove-unused-interface-variables with " + request.preserving_flag +
                     " is not supported: Hone removes unused inputs, outputs and specialization constants together");
  }
  apply_environment_options(job.options);
  if (job.input.empty()) job.input = "-";
  // A pipeline holds every pass.
  if (job.options.level == OptimizationLevel::none && !request.passes.empty()) job.options.passes = request.passes;
  job.rewrite_input = [&](std::string_view bytes) {
    spirv::Words spirv = spirv::words_from_bytes(bytes);
    if (!request.defaults.empty()) spirv = set_specialization_defaults(spirv, request.defaults);
    if (request.strips_non_semantic) spirv = strip_non_semantic(spirv);
    return std::string(spirv::as_bytes(spirv));
  };
  return run_jobs({&job, 1}, 0);
}

}  // namespace
}  // namespace hone::tools

int main(int argc, char** argv) {
  using namespace hone::tools;
  const auto body = [&] { return run(Arguments(std::vector<std::string>(argv + 1, argv + argc))); };
  return run_program("hone-opt", body, exit_failure);
}
