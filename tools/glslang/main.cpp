// hone-glslang: the command line, messages and exit statuses of glslang and glslangValidator, with Hone behind them.

#include <filesystem>
#include <system_error>

#include "base/exhaustion.hpp"
#include "base/files.hpp"
#include "base/machine.hpp"
#include "base/text.hpp"
#include "spirv/stage.hpp"
#include "tools/cli/hone_flags.hpp"
#include "tools/cli/messages.hpp"
#include "tools/cli/terminal.hpp"
#include "tools/driver/formats.hpp"
#include "tools/glslang/flags.hpp"
#include "tools/glslang/include_search.hpp"
#include "tools/glslang/outputs.hpp"
#include "tools/resident/client.hpp"
#include "tools/resident/plugin.hpp"

namespace hone::tools::glslang {
namespace {

using frontend::Switch;

constexpr std::string_view help = R"(Usage: hone-glslang [options] FILE...

Compiles GLSL for Vulkan, with the command line of glslang and glslangValidator. The files are linked, and give one
module for each stage. A file is named *.STAGE or *.STAGE.glsl; one named *.conf holds limits.

Input:
  -S STAGE                  The stage of every file: vert, frag, comp, ...
  --stdin                   Read standard input; needs -S
  -DNAME[=VALUE], -UNAME    Define a macro, or undefine one; also --define-macro and --undef-macro
  -PTEXT                    Put a line after #version; also --preamble-text
  -IDIR                     Search DIR for includes
  --glsl-version VERSION    Override #version
  -R                        Take loose uniforms, atomic counters and gl_VertexID
  -e NAME                   Name the entry point, with --source-entrypoint main

What to make:
  -V                        SPIR-V for Vulkan 1.0
  --target-env ENV          SPIR-V for vulkan1.N; a second one may give spirv1.N
  -O, -Os, -Od              Optimize for speed, or for size, or never
  -g, -gV, -gVS             Keep source and lines; add NonSemantic.Shader.DebugInfo; add the source to that
  -g0                       Remove names and debug instructions
  --no-link                 A library module for each file, which exports its functions
  -l                        Without -V, only check that the files link; with it, also takes --validate-io and --lto
  -E                        Print the preprocessed text

Output:
  -o FILE                   By default STAGE.spv
  -x                        Write hexadecimal text
  --vn NAME                 Write a C header that defines the array NAME
  --depfile FILE            Write make dependencies
  -H, --spirv-dis           Print the module, in glslang's form or as assembly
  --spirv-val               Print what the validator finds
  --quiet, -w, -s           Hide the names of files, or warnings, or all messages
  -c                        Print the default limits
  --version, --help

Bindings and locations:
  --auto-map-bindings, --auto-map-locations
                            Assign those that are missing; also --amb and --aml
  --shift-ubo-binding [STAGE] N [SET]...
                            Add N to bindings. Likewise --shift-ssbo-binding, --shift-image-binding,
                            --shift-texture-binding, --shift-sampler-binding, --shift-combined-sampler-binding and
                            --shift-as-binding
  --resource-set-binding [STAGE] SET
                            The set of resources that name none

As in glslang:
  -C, -d, -i, -q, -r, --absolute-path, --auto-sampled-textures, --bindings-per-resource-type, --client,
  --discard-is-terminate, --enhanced-msgs, --error-column, --hlsl-offsets, --invert-y, --keep-uncalled, --nan-clamp,
  --no-storage-format, --relax-set-binding-limits, --set-atomic-counter-block, --set-block-storage,
  --set-default-uniform-block
)";

void print(std::string_view text) { base::write_output("-", text); }

// Returns whether there was anything to print.
bool print_answers(const Command& command) {
  if (command.prints_limits) print(resident::plugin().default_limits());
  if (command.prints_bare_version) {
    const std::string versions = resident::plugin().versions();
    const std::string_view first = base::line_at(versions, 1);
    print(std::string(first.substr(first.rfind(' ') + 1)) + "\n");
  } else if (command.prints_versions) {
    print(resident::plugin().versions() + "hone-glslang " + std::string(version()) + "\n");
  }
  return command.prints_limits || command.prints_bare_version || command.prints_versions;
}

std::string read(const std::string& path) try { return base::read_file(path); } catch (const std::system_error& error) {
  throw UsageError(std::string("unable to open input file: ") + error.what());
}

Stage stage_of(const std::string& path, const Command& command) {
  if (command.stage) return *command.stage;
  if (base::file_extension(path) == "hlsl") {
    throw UsageError(path + ": HLSL is not supported: compile it with dxc -spirv, then run hone-opt");
  }
  if (const std::optional<Stage> stage = spirv::stage_from_file_name(path)) return *stage;
  throw UsageError(path + ": cannot tell the stage; pass -S STAGE or name the file *.STAGE, where STAGE is one of " +
                   spirv::stage_name_list());
}

void read_inputs(Command& command, IncludeStack& sources) {
  frontend::ProgramRequest& program = command.program();
  std::error_code ignored;
  program.current_folder = std::filesystem::current_path(ignored).string();
  if (!command.limits_file.empty()) program.limits_file = base::decode_text(read(command.limits_file));
  const bool is_piped = command.reads_standard_input;
  for (const std::string& name : is_piped ? std::vector<std::string>{"stdin"} : command.files) {
    program.units.push_back({name, stage_of(name, command)});
    try {
      sources.add_unit(name, is_piped ? base::read_standard_input() : read(name));
    } catch (const std::invalid_argument& error) {
      throw UsageError(name + ": " + error.what());
    }
  }
}

void check_array_name(const std::string& name) {
  const std::string problem = "--vn: '" + name + "' is a keyword of ";
  if (is_c_keyword(name)) throw UsageError(problem + "C, and cannot name an array");
  if (is_cpp_keyword(name)) print_error("WARNING: " + problem + "C++, so only C can include the header\n");
}

void print_logs(const Command& command, const frontend::ProgramOutput& built) {
  const frontend::ProgramRequest& program = command.program();
  print(printable(built.limits_log));
  for (std::size_t i = 0; i < built.units.size(); ++i) {
    const std::string name = printable(program.units[i].name) + "\n";
    const std::string log = printable(built.units[i].log);
    if (!program.source_entry_point.empty() && !command.request.entry_point) {
      print("Warning: Changing source entry point name without setting an entry-point name.\nUse '-e <name>'.\n");
    }
    if (command.request.task == frontend::GlslTask::preprocess) {
      if (!built.units[i].preprocessed.empty()) print(built.units[i].preprocessed + "\n");
      print_error(log);
    } else if (!program.has(Switch::link)) {
      const bool has_log = !log.empty() && !command.hides_logs;
      print((has_log || built.units.size() > 1 ? name : "") + (has_log ? log : ""));
    } else if (!command.hides_logs) {
      print_error((command.is_quiet ? "" : name) + log);
    }
  }
  if (!command.hides_logs) print_error(printable(built.link_log));
}

int run(Command command) {
  const bool has_input = !command.files.empty() || command.reads_standard_input;
  const bool has_answered = !command.prints_help && print_answers(command);
  if (has_answered && !has_input) return 0;
  if (command.prints_help || !has_input) {
    print(std::string(help) + hone_flags_help());
    return command.prints_help ? 0 : exit_bad_usage;
  }
  check_array_name(command.array_name);
  IncludeStack sources(command.include_folders);
  read_inputs(command, sources);

  base::keep_freed_memory();
  base::enlarge_stacks();
  resident::Client client([](const std::string& file, const std::string& message) {
    return format_message({Severity::error, message, {file}});
  });
  frontend::GlslOutput built = client.run(command.request, sources);
  print_logs(command, built.program);
  for (const Diagnostic& diagnostic : built.diagnostics) print_error(format_message(diagnostic));

  const bool has_compiled = built.program.has_compiled && !base::has_errors(built.diagnostics);
  if (has_compiled && built.program.has_linked) return write_results(command, std::move(built));
  if (command.request.vulkan_minor) print("SPIR-V is not generated for failed compile or link\n");
  return has_compiled ? exit_not_linked : exit_not_compiled;
}

}  // namespace
}  // namespace hone::tools::glslang

int main(int argc, char** argv) {
  using namespace hone::tools;
  return run_program("hone-glslang", [&] {
    try {
      return glslang::run(glslang::parse_command(Arguments(std::vector<std::string>(argv + 1, argv + argc))));
    } catch (const UsageError& error) {
      print_error("hone-glslang: Error: " + printable(error.what()) + " (use -h for usage)\n");
      return glslang::exit_bad_usage;
    }
  });
}
