#include "tools/glslang/flags.hpp"

#include <algorithm>

#include "base/stray_characters.hpp"
#include "base/text.hpp"
#include "spirv/versions.hpp"
#include "tools/cli/hone_flags.hpp"
#include "tools/cli/source_flags.hpp"
#include "tools/glslang/resource_flags.hpp"

namespace hone::tools::glslang {
namespace {

using frontend::Switch;

constexpr std::string_view hlsl_flags =
    "-D --flatten-uniform-arrays --flatten-uniform-array --fua --hlsl-iomap --hlsl-iomapper --hlsl-iomapping";
// These act on HLSL alone, or on how glslang schedules its work.
constexpr std::string_view flags_without_effect =
    "-t -fhlsl_functionality1 --hlsl-enable-16bit-types --hlsl-dx9-compatible --hlsl-dx-position-w";
// In the order of their bits in glslang's EShReflectionOptions.
constexpr std::string_view reflection_flags[] = {
    "--reflect-strict-array-suffix", "--reflect-basic-array-suffix",  "--reflect-intermediate-io",
    "--reflect-separate-buffers",    "--reflect-all-block-variables", "--reflect-unwrap-io-blocks",
    "--reflect-all-io-variables",    "--reflect-shared-std140-ssbo",  "--reflect-shared-std140-ubo"};

[[noreturn]] void refuse_opengl() { throw UsageError("OpenGL is not supported: Hone compiles for Vulkan only"); }

class Parser {
 public:
  Parser(Arguments& arguments, Command& command)
      : arguments_(arguments), command_(command), request_(command.request), program_(command.program()) {}

  // Consumes the next argument, with its values, if it is a flag of glslang's.
  bool parse_flag() {
    if (flag(hlsl_flags)) {
      throw UsageError("HLSL is not supported: compile it with dxc -spirv, then run hone-opt");
    }
    return flag(flags_without_effect) || parse_switch() || parse_target() || parse_code_flag() || parse_input_flag() ||
           parse_preamble_flag() || parse_output_flag() || parse_printing_flag() ||
           parse_resource_flag(arguments_, program_);
  }

 private:
  bool flag(std::string_view spellings) { return take_flag(arguments_, spellings); }

  bool flag(std::string_view spellings, bool& setting) {
    if (!flag(spellings)) return false;
    setting = true;
    return true;
  }

  std::optional<std::string> value(std::string_view spellings, std::string_view complaint) {
    if (!flag(spellings)) return std::nullopt;
    if (arguments_.empty()) throw UsageError(std::string(complaint));
    return arguments_.take();
  }

  // "-Xvalue"
  std::optional<std::string> attached(std::string_view name, std::string_view meaning) {
    if (!arguments_.peek().starts_with(name)) return std::nullopt;
    if (arguments_.peek() == name) {
      throw UsageError(std::string(name).append(meaning) + " must immediately follow option (no spaces)");
    }
    return arguments_.take().substr(name.size());
  }

  bool parse_switch() {
    for (std::size_t i = 0; i < std::size(frontend::switch_flags); ++i) {
      if (!flag(frontend::switch_flags[i])) continue;
      program_.switches.push_back(static_cast<Switch>(i));
      return true;
    }
    for (std::size_t i = 0; i < std::size(reflection_flags); ++i) {
      if (!flag(reflection_flags[i])) continue;
      program_.reflection_options |= 1 << i;
      return true;
    }
    return flag("-R", request_.relaxed_rules);
  }

  void target_vulkan() {
    request_.vulkan_minor = request_.vulkan_minor.value_or(0);
    program_.switches.push_back(Switch::link);
  }

  void set_environment(const std::string& name) {
    if (name == "opengl") refuse_opengl();
    if (const auto vulkan = minor_version(name, "vulkan1.", spirv::newest_vulkan_minor)) {
      request_.vulkan_minor = vulkan;
      target_vulkan();
    } else if (const auto version = minor_version(name, "spirv1.", spirv::newest_spirv_minor)) {
      request_.spirv_minor = version;
    } else {
      throw UsageError(
          "--target-env expected one of: vulkan1.0, vulkan1.1, vulkan1.2,\n"
          "vulkan1.3, vulkan1.4, opengl, spirv1.0, spirv1.1, spirv1.2, spirv1.3,\n"
          "spirv1.4, spirv1.5 or spirv1.6");
    }
  }

  bool parse_target() {
    constexpr std::string_view bad_client = "client: expects vulkan100 or opengl100";
    if (flag("-G -G100")) refuse_opengl();
    if (flag("-V -V100") || flag("-H", command_.prints_readable_form)) {
      target_vulkan();
    } else if (attached("-V", "")) {
      throw UsageError("unknown client version for -V, should be 100");
    } else if (const auto environment = value("--target-env", "target-env: no environment provided")) {
      set_environment(*environment);
    } else if (const auto client = value("--client", bad_client)) {
      if (*client == "opengl100") refuse_opengl();
      if (*client != "vulkan100") throw UsageError(std::string(bad_client));
      target_vulkan();
    } else {
      return false;
    }
    return true;
  }

  // Each of the -g flags replaces the one before.
  void set_debug_level(std::string_view level) {
    command_.options.strip_debug = level == "-g0";
    request_.debug_info = level != "-g0";
    request_.source_debug_info = level.starts_with("-gV");
    program_.omits_source_text = level != "-gVS";
  }

  bool parse_code_flag() {
    const std::string& next = arguments_.peek();
    if (flag("-g -g0 -gV -gVS")) {
      set_debug_level(next);
    } else if (flag("-O")) {
      command_.options.level = OptimizationLevel::performance;
    } else if (flag("-Os")) {
      command_.options.level = OptimizationLevel::size;
    } else if (const auto name = value("-e --entry-point", "no <name> provided for -e")) {
      request_.entry_point = name;
    } else if (const auto source = value("--source-entrypoint --sep", "source-entrypoint: no <entry-point> provided")) {
      program_.source_entry_point = *source;
    } else {
      return flag("-Od", command_.disables_optimizer) || attached("-u", "<name>:<location>");
    }
    return true;
  }

  void set_glsl_version(const std::string& name) {
    constexpr std::string_view versions = "100 110 120 130 140 150 300es 310es 320es 330 400 410 420 430 440 450 460";
    if (std::ranges::count(base::split(versions, ' '), name) == 0) {
      throw UsageError("--glsl-version expected one of: " + std::string(versions));
    }
    program_.glsl_version = std::stoi(name);
  }

  bool parse_input_flag() {
    if (const auto stage = value("-S", "no <stage> specified for -S")) {
      command_.stage = parse_stage(*stage);
    } else if (const auto folder = attached("-I", "<dir> include path")) {
      command_.include_folders.push_back(*folder);
    } else if (const auto version = value("--glsl-version", "glsl-version: no version provided")) {
      set_glsl_version(*version);
    } else if (flag("-E")) {
      request_.task = frontend::GlslTask::preprocess;
    } else {
      return flag("--stdin", command_.reads_standard_input);
    }
    return true;
  }

  // "-Xtext" or "--long-name text", up to its first line break.
  std::optional<std::string> preamble_line(std::string_view name, std::string_view long_names,
                                           std::string_view meaning) {
    std::optional<std::string> text = attached(name, meaning);
    if (!text) text = value(long_names, std::string(arguments_.peek()).append(": expects ").append(meaning));
    if (text) text->resize(std::min(text->size(), text->find('\n')));
    return text;
  }

  bool parse_preamble_flag() {
    if (auto macro = preamble_line("-D", "--define-macro --d", "<name[=def]>")) {
      program_.processes.push_back("define-macro " + *macro);
      if (const std::size_t equals = macro->find('='); equals != std::string::npos) (*macro)[equals] = ' ';
      program_.preamble += "#define " + *macro + "\n";
    } else if (const auto name = preamble_line("-U", "--undef-macro --u", "<name>")) {
      program_.processes.push_back("undef-macro " + *name);
      program_.preamble += "#undef " + *name + "\n";
    } else if (const auto text = preamble_line("-P", "--preamble-text --p", "<text>")) {
      program_.processes.push_back("preamble-text" + *text);
      program_.preamble += *text + "\n";
    } else {
      return false;
    }
    return true;
  }

  bool parse_output_flag() {
    if (const auto output = value("-o", "no <file> provided for -o")) {
      command_.output = *output;
    } else if (const auto depfile = value("--depfile", "depfile: no <depfile-name> provided")) {
      command_.depfile = *depfile;
    } else if (const auto name = value("--vn --variable-name", "vn: no <C-variable-name> provided")) {
      command_.array_name = *name;
      command_.writes_hexadecimal = true;
    } else {
      return flag("-x", command_.writes_hexadecimal);
    }
    return true;
  }

  bool parse_printing_flag() {
    return flag("--quiet", command_.is_quiet) || flag("-s", command_.hides_logs) ||
           flag("--spirv-val", command_.validates) || flag("--spirv-dis", command_.prints_assembly) ||
           flag("-c", command_.prints_limits) || flag("-v --version", command_.prints_versions) ||
           flag("-dumpversion -dumpfullversion", command_.prints_bare_version) ||
           flag("-h --help", command_.prints_help);
  }

  Arguments& arguments_;
  Command& command_;
  frontend::GlslRequest& request_;
  frontend::ProgramRequest& program_;
};

void require(bool condition, const char* complaint) {
  if (!condition) throw UsageError(complaint);
}

void check(const Command& command) {
  const frontend::ProgramRequest& program = command.program();
  const bool links = program.has(Switch::link);
  const bool preprocesses = command.request.task == frontend::GlslTask::preprocess;
  const bool generates = command.request.vulkan_minor.has_value();
  require(!command.reads_standard_input || command.stage, "must provide -S when --stdin is given");
  require(!preprocesses || !links, "can't use -E when linking is selected");
  require(links || !program.has(Switch::dump_reflection), "reflection requires -l for linking");
  require(links || !program.has(Switch::link_time_optimization), "link time optimization requires -l for linking");
  require(links || !program.has(Switch::validate_io), "cross stage IO validation requires -l for linking");
  require(generates || command.output.empty(), "no binary generation requested (e.g., -V)");
  require(generates || !command.request.spirv_minor,
          "To generate SPIR-V, also specify client semantics. See -G and -V.");
  if (links || preprocesses) return;
  require(!command.request.debug_info, "cannot generate debug information unless linking to generate code");
  require(program.preamble.empty(), "-D, -U and -P options require -l (linking)\n");
}

}  // namespace

Command parse_command(Arguments arguments) {
  Command command;
  CompileOptions& options = command.options;
  options.level = OptimizationLevel::none;
  command.program().command_line = base::join(arguments.rest(), " ");
  Parser parser(arguments, command);
  while (!arguments.empty()) {
    if (parser.parse_flag() || parse_hone_flag(arguments, options)) continue;
    if (command.prints_help) return command;
    const std::string& word = arguments.take();
    if (word.starts_with("-O")) throw UsageError("unknown -O option");
    if (word.starts_with('-')) {
      throw UsageError(word + ": unrecognized command-line option" + base::mention_stray_character(word));
    }
    if (word.ends_with(".conf")) {
      command.limits_file = word;
    } else {
      command.files.push_back(word);
    }
  }
  check(command);
  if (command.disables_optimizer) options.level = OptimizationLevel::none;
  if (options.level != OptimizationLevel::none) strip_interface_as_spirv_opt(options);
  apply_environment_options(options);
  options.vulkan_minor = command.request.vulkan_minor;
  options.spirv_minor = command.request.spirv_minor;
  return command;
}

void refuse_glslang_flag(Arguments arguments) {
  const std::string flag = arguments.peek();
  Command command;
  try {
    if (!Parser(arguments, command).parse_flag()) return;
  } catch (const UsageError&) {  // NOLINT(bugprone-empty-catch): only a flag that is known can be misused
  }
  throw UsageError("unknown argument: '" + flag + "' is a flag of glslang, whose command line hone-glslang takes");
}

}  // namespace hone::tools::glslang
