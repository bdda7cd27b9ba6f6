#include "tools/glslang/outputs.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <system_error>

#include "api/compilation.hpp"
#include "api/pass_through.hpp"
#include "base/files.hpp"
#include "base/paths.hpp"
#include "spirv/stage.hpp"
#include "tools/cli/hone_flags.hpp"
#include "tools/cli/messages.hpp"
#include "tools/cli/pass_times.hpp"
#include "tools/cli/profile.hpp"
#include "tools/cli/terminal.hpp"
#include "tools/driver/collisions.hpp"
#include "tools/driver/formats.hpp"
#include "tools/resident/plugin.hpp"
#include "validate/validator.hpp"

namespace hone::tools::glslang {
namespace {

using frontend::StageModule;

const std::string& source_of(const StageModule& module, const Command& command) {
  return std::ranges::find(command.program().units, module.stage, &frontend::Unit::stage)->name;
}

// Returns false where the options cannot be met.
bool apply_options(StageModule& module, const Command& command) {
  if (!changes_module(command.options)) return true;
  CompileResult result = api::finish_glsl({module.spirv}, source_of(module, command), command.options);
  print_pass_reports(result);
  // What glslang cannot optimize it writes as it is.
  const bool is_forgiven = !result.ok() && may_pass_through(command.options);
  for (Diagnostic& diagnostic : result.diagnostics) {
    if (is_forgiven) diagnostic = {Severity::warning, "written unchanged: " + diagnostic.message, diagnostic.location};
    print_error(format_message(diagnostic));
  }
  if (!result.ok()) return is_forgiven;
  module.spirv = std::move(result.spirv);
  for (const Diagnostic& warning : check_against_profile(module.spirv, command.options, source_of(module, command))) {
    print_error(format_message(warning));
  }
  return true;
}

std::string listings_of(const StageModule& module, const Command& command) {
  std::string text;
  if (command.prints_assembly) text += disassemble(module.spirv).value_or("");
  text += module.log;
  if (const auto violation = command.validates ? validation::validate(module.spirv, std::nullopt) : std::nullopt) {
    text += "error: SPIRV-Tools Validation Errors\nerror: " + violation->message + "\n";
  }
  if (command.prints_readable_form && !command.prints_assembly) text += resident::plugin().readable_form(module.spirv);
  return text;
}

std::string format_hexadecimal(const spirv::Words& spirv, const std::string& generator, const std::string& array_name) {
  std::string text = "\t// " + generator + "\n";
  if (!array_name.empty()) text += "\t #pragma once\nconst uint32_t " + array_name + "[] = {\n";
  return text + "\t" + format_words(spirv, 8, ",\n\t") + (array_name.empty() ? "\n" : "\n};\n");
}

// The command line's files, then the includes in the order of their names.
std::vector<std::string> sources_of(const Command& command, const frontend::GlslOutput& built) {
  std::vector<std::string> sources = command.reads_standard_input ? std::vector<std::string>() : command.files;
  const std::set<std::string> includes(built.included_files.begin(), built.included_files.end());
  sources.insert(sources.end(), includes.begin(), includes.end());
  return sources;
}

struct File {
  std::string path;
  std::string bytes;
};

// The dependency file comes first, so that a build tool never finds it newer than a module.
std::vector<File> make_files(const Command& command, const frontend::GlslOutput& built) {
  std::vector<File> files;
  if (!command.depfile.empty()) files.push_back({command.depfile});
  for (const StageModule& module : built.program.modules) {
    const std::string path =
        command.output.empty() ? std::string(spirv::stage_info(module.stage).short_name) + ".spv" : command.output;
    if (!command.depfile.empty()) {
      refuse_one_file_for_two(command.depfile, path);
      files.front().bytes += format_make_rule(escape_for_make(path), sources_of(command, built));
    }
    files.push_back({path, command.writes_hexadecimal
                               ? format_hexadecimal(module.spirv, built.program.generator, command.array_name)
                               : std::string(spirv::as_bytes(module.spirv))});
  }
  return files;
}

// Nothing is lost that glslang would keep, so its builds must go on.
void warn_of_shared_paths(const std::vector<File>& files) {
  std::map<std::string, int> writers;
  for (const File& file : files) {
    if (++writers[file.path] != 2 || file.path == "-" || file.path.starts_with("/dev/") || base::is_device(file.path))
      continue;
    print_error(format_message({Severity::warning, "several modules go here, and only the last stays", {file.path}}));
  }
}

}  // namespace

std::string format_message(const Diagnostic& diagnostic) {
  const auto& [file, line, column] = diagnostic.location;
  const char* label = diagnostic.severity == Severity::error     ? "ERROR: "
                      : diagnostic.severity == Severity::warning ? "WARNING: "
                                                                 : "NOTE: ";
  return printable(label + file + (line != 0 ? ":" + std::to_string(line) : "") + ": " + diagnostic.message + "\n");
}

int write_results(const Command& command, frontend::GlslOutput built) {
  for (StageModule& module : built.program.modules) {
    if (!apply_options(module, command)) return exit_not_compiled;
    base::write_output("-", listings_of(module, command));
  }
  std::vector<std::string> inputs = sources_of(command, built);
  inputs.push_back(command.limits_file);
  const std::vector<File> files = make_files(command, built);
  warn_of_shared_paths(files);
  std::vector<base::Output> outputs;
  for (const File& file : files) {
    refuse_overwriting(inputs, file.path);
    outputs.push_back({file.path, file.bytes});
  }
  try {
    for (const std::string& path : base::write_outputs(outputs)) print_error(format_message(read_only_note(path)));
  } catch (const std::system_error& error) {
    print_error(printable(std::string("ERROR: ") + error.what() + "\n"));
    return exit_bad_usage;
  }
  return 0;
}

}  // namespace hone::tools::glslang
