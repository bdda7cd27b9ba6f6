// glslang's command line.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "frontend/glsl/request.hpp"
#include "tools/cli/arguments.hpp"

namespace hone::tools::glslang {

struct Command {
  frontend::GlslRequest request{.program = frontend::ProgramRequest()};
  // For the modules that come of it.
  CompileOptions options;
  bool disables_optimizer = false;

  std::vector<std::string> files;
  bool reads_standard_input = false;
  std::optional<Stage> stage;
  std::string limits_file;
  std::vector<std::string> include_folders;

  std::string output;
  std::string depfile;
  bool writes_hexadecimal = false;
  std::string array_name;

  bool is_quiet = false;
  bool hides_logs = false;
  bool validates = false;
  bool prints_readable_form = false;
  bool prints_assembly = false;
  bool prints_limits = false;
  bool prints_versions = false;
  bool prints_bare_version = false;
  bool prints_help = false;

  frontend::ProgramRequest& program() { return *request.program; }
  [[nodiscard]] const frontend::ProgramRequest& program() const { return *request.program; }
};

// With HONE_OPTIONS applied. Throws UsageError, in glslang's words where it has some.
Command parse_command(Arguments arguments);

// For the programs that do not take glslang's flags: throws a UsageError that says so, if the next argument is one.
void refuse_glslang_flag(Arguments arguments);

}  // namespace hone::tools::glslang
