// hone-glslc: glslc's command line, file names and messages, with Hone behind them.

#include <algorithm>
#include <filesystem>

#include "base/files.hpp"
#include "base/text.hpp"
#include "spirv/stage.hpp"
#include "tools/cli/hone_flags.hpp"
#include "tools/cli/like_shaderc.hpp"
#include "tools/cli/source_flags.hpp"
#include "tools/driver/formats.hpp"
#include "tools/driver/job.hpp"
#include "tools/glslang/flags.hpp"

namespace hone::tools {
namespace {

constexpr std::string_view help = R"(Usage: hone-glslc [options] FILE...

Compiles GLSL to SPIR-V, with glslc's command line. "-" is standard input or output.

  -o FILE                   The output; by default a.spv
  -c, -S, -E                Write a binary for each input, or assembly, or preprocessed text
  -O, -Os, -O0              Optimize for speed, for size, or not at all (the default)
  -g, -gVS                  Keep source and lines; also add NonSemantic.Shader.DebugInfo
  -w, -Werror               Hide warnings, or make them errors
  -DNAME[=VALUE]            Define a macro
  -I DIR                    Search DIR for includes
  -std=VERSION              Force a GLSL version, such as 450core or 310es
  -x glsl                   Read the files that follow as GLSL, whatever their names
  --target-env=vulkan1.N    By default vulkan1.0
  --target-spv=spv1.N       By default the newest that the target guarantees
  -fshader-stage=STAGE      The stage of the files that follow
  -M, -MM                   Write make dependencies instead of compiling
  -MD                       Write them as well, to OUTPUT.d
  -MF FILE, -MT TARGET      The dependency file, and the target of its rule
  -mfmt=bin|c|num           Write binary words, a C initializer, or a list of numbers
  -flimit=SETTINGS          Change resource limits; also -flimit-file FILE and --show-limits
  -fauto-bind-uniforms      Assign missing bindings
  -fauto-map-locations      Assign missing locations
  -fauto-combined-image-sampler
                            Turn textures into combined image samplers
  -fubo-binding-base [STAGE] N
                            Add N to bindings; likewise -fssbo-, -fimage-, -ftexture- and -fsampler-binding-base
  -fhlsl-offsets, -finvert-y, -fnan-clamp, -fpreserve-bindings, -fmax-id-bound=N, -fentry-point=NAME
                            As in glslc
  --version, --help
)";

struct Input {
  std::string path;
  std::optional<Stage> stage;
  bool is_glsl = false;
};

struct Request {
  Job job;  // what the inputs share
  std::vector<Input> inputs;
  bool compiles_each = false;
  bool disassembles = false;
  bool preprocesses = false;
  bool lists_dependencies = false;
  bool writes_depfile = false;
  std::optional<OutputFormat> word_format;
  std::string answer;  // printed in place of compiling
};

// These act on HLSL only, in glslc too.
bool skip_flag_without_effect(Arguments& arguments) {
  if (const auto value = arguments.value("-fuav-binding-base")) {
    parse_number(spirv::stage_from_name(*value) && !arguments.empty() ? arguments.take() : *value,
                 "-fuav-binding-base");
    return true;
  }
  return arguments.value("-fentry-point") || arguments.flag("-fhlsl-16bit-types");
}

void refuse_unsupported_flag(const std::string& flag) {
  for (const char* name :
       {"-fhlsl-iomap", "-fhlsl_functionality1", "-fhlsl-functionality1", "-fresource-set-binding"}) {
    if (flag == name) throw UsageError("'" + flag + "' is for HLSL, and is not supported");
  }
  if (flag.starts_with("-O")) throw UsageError("invalid value '" + flag.substr(2) + "' in '" + flag + "'");
}

OutputFormat parse_word_format(const std::string& name) {
  if (name == "bin") return OutputFormat::binary;
  if (name == "c") return OutputFormat::c_initializer;
  if (name == "num") return OutputFormat::numbers;
  throw UsageError("invalid value '" + name + "' in '-mfmt=" + name + "'");
}

bool parse_output_flag(Arguments& arguments, Request& request) {
  if (const auto output = arguments.joined_value("-o")) {
    request.job.output = *output;
  } else if (const auto depfile = arguments.joined_value("-MF")) {
    request.job.depfile = *depfile;
  } else if (const auto target = arguments.joined_value("-MT")) {
    request.job.depfile_target = *target;
  } else if (const auto format = arguments.value("-mfmt")) {
    request.word_format = parse_word_format(*format);
  } else {
    return arguments.flag("-c", request.compiles_each) || arguments.flag("-S", request.disassembles) ||
           arguments.flag("-E", request.preprocesses) || arguments.flag("-M", request.lists_dependencies) ||
           arguments.flag("-MM", request.lists_dependencies) || arguments.flag("-MD", request.writes_depfile);
  }
  return true;
}

Request parse(Arguments arguments) {
  Request request;
  CompileOptions& options = request.job.options;
  options.level = OptimizationLevel::none;
  request.job.preferred_limits = format_limits(shaderc_limits());
  while (!arguments.empty() && request.answer.empty()) {
    if (parse_output_flag(arguments, request) || parse_source_flag(arguments, options) ||
        parse_hone_flag(arguments, options) || skip_flag_without_effect(arguments) ||
        arguments.flag("-fpreserve-bindings", options.keep_unused_bindings)) {
      continue;
    }
    if (arguments.flag("--help") || arguments.flag("-h")) {
      request.answer = std::string(help) + hone_flags_help();
    } else if (arguments.flag("--version")) {
      request.answer = "hone-glslc " + std::string(version()) + "\n\nTarget: SPIR-V 1.0\n";
    } else if (const auto bound = arguments.value("-fmax-id-bound")) {
      request.job.max_id_bound = parse_number(*bound, "-fmax-id-bound");
    } else if (arguments.flag("--show-limits")) {
      request.answer = request.job.preferred_limits;
    } else if (const auto language = arguments.joined_value("-x")) {
      if (*language == "hlsl") throw UsageError("HLSL is not supported: compile it with dxc -spirv, then run hone-opt");
      if (*language != "glsl") throw UsageError("language not recognized: '" + *language + "'");
      options.glsl.ignore_file_extension = true;
    } else {
      refuse_unsupported_flag(arguments.peek());
      glslang::refuse_glslang_flag(arguments);
      request.inputs.push_back({arguments.operand(), options.stage, options.glsl.ignore_file_extension});
    }
  }
  if (request.answer.empty()) apply_environment_options(options);
  return request;
}

void check(const Request& request) {
  const Job& job = request.job;
  const bool is_text = request.disassembles || request.preprocesses || request.lists_dependencies;
  const bool names_dependencies = !job.depfile.empty() || !job.depfile_target.empty();
  if (request.inputs.empty()) throw UsageError("no input files");
  if (request.lists_dependencies && request.writes_depfile) throw UsageError("both -M (or -MM) and -MD are specified");
  if (names_dependencies && !request.lists_dependencies && !request.writes_depfile) {
    throw UsageError("to generate dependencies you must specify either -M (-MM) or -MD");
  }
  if (request.word_format && is_text) throw UsageError("-mfmt cannot be used with -S, -E or -M");
  if (request.inputs.size() == 1) return;
  if (!request.compiles_each && !is_text) throw UsageError("linking multiple files is not supported; use -c");
  if (names_dependencies) throw UsageError("-MF and -MT take one input file");
  const bool all_go_to_standard_output = job.output == "-" && (request.preprocesses || request.lists_dependencies);
  if (!job.output.empty() && !all_go_to_standard_output) {
    throw UsageError("cannot specify -o when generating multiple output files");
  }
}

// "dir/a.frag" gives "a.frag.spv", and "dir/a.glsl" gives "a.spv".
std::string compiled_name(const std::string& input, const Request& request) {
  std::filesystem::path name = std::filesystem::path(input).filename();
  if (!spirv::stage_from_name(base::file_extension(input))) name.replace_extension();
  return name.string() + (request.disassembles ? ".spvasm" : ".spv");
}

Job make_job(const Input& input, const Request& request) {
  Job job = request.job;
  job.input = input.path;
  job.options.stage = input.stage;
  job.options.glsl.ignore_file_extension = input.is_glsl;
  // glslc validates only what it optimizes, and some builds take any message for a failure.
  job.options.translate_only = !changes_module(job.options);
  if (job.options.translate_only) job.max_id_bound.reset();
  job.format = request.disassembles ? OutputFormat::assembly : request.word_format.value_or(OutputFormat::binary);

  const std::string compiled = job.output.empty() ? compiled_name(input.path, request) : job.output;
  if (request.writes_depfile && job.depfile.empty()) job.depfile = compiled + ".d";
  if ((request.writes_depfile || request.lists_dependencies) && job.depfile_target.empty()) {
    job.depfile_target = escape_for_make(compiled);
  }
  std::string default_output = request.compiles_each || request.disassembles ? compiled : "a.spv";
  if (request.lists_dependencies) {
    job.format = OutputFormat::dependencies;
    job.options.suppress_warnings = true;
    default_output = "-";
    job.depfile.clear();  // glslc ignores -MF here
  } else if (request.preprocesses) {
    job.format = OutputFormat::preprocessed;
    default_output = "-";
  }
  if (job.output.empty()) job.output = default_output;
  return job;
}

int run(const Request& request) {
  if (!request.answer.empty()) {
    base::write_output("-", request.answer);
    return 0;
  }
  check(request);
  std::vector<Job> jobs;
  for (const Input& input : request.inputs) {
    // As in glslc, -S leaves assembly alone.
    if (!request.disassembles || base::file_extension(input.path) != "spvasm") jobs.push_back(make_job(input, request));
  }
  return run_jobs(jobs, 0, {.like_glslc = true});
}

}  // namespace
}  // namespace hone::tools

int main(int argc, char** argv) {
  using namespace hone::tools;
  const auto body = [&] { return run(parse(Arguments(std::vector<std::string>(argv + 1, argv + argc)))); };
  return run_program("hone-glslc", body, exit_failure);
}
