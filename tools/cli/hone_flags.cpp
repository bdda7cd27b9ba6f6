#include "tools/cli/hone_flags.hpp"

#include <algorithm>

#include "api/pass_through.hpp"
#include "base/environment.hpp"
#include "base/text.hpp"
#include "tools/cli/optimizer_flags.hpp"

namespace hone::tools {

bool parse_hone_flag(Arguments& arguments, CompileOptions& options) {
  if (const auto setting = arguments.value("--specialize")) {
    options.specializations.push_back(parse_specialization(*setting));
  } else if (arguments.flag("--skip-validation")) {
    options.validate = false;
  } else {
    return parse_optimizer_flag(arguments, options) || parse_pass_debugging_flag(arguments, options) ||
           arguments.flag("--strip-debug", options.strip_debug) ||
           arguments.flag("--strip-unused-interface", options.strip_unused_interface) ||
           arguments.flag("--keep-unused-outputs", options.keep_unused_outputs) ||
           arguments.flag("--keep-unused-bindings", options.keep_unused_bindings) ||
           arguments.flag("-Werror=passthrough", options.passthrough_is_error);
  }
  return true;
}

void apply_environment_options(CompileOptions& options) try {
  std::string text = base::variable("HONE_OPTIONS");
  std::ranges::replace_if(text, [](char c) { return c == '\n' || c == '\r'; }, ' ');
  const std::vector<std::string> words = split_shell_words(text);
  for (Arguments arguments(words); !arguments.empty();) {
    if (!parse_hone_flag(arguments, options)) {
      throw UsageError("'" + arguments.peek() + "' is not one of Hone's own options, such as -O or --strip-debug");
    }
  }
} catch (const std::runtime_error& error) {
  throw UsageError(std::string("HONE_OPTIONS: ") + error.what());
}

bool changes_module(const Options& options) {
  Options lenient = options;
  lenient.passthrough_is_error = false;
  return options.level != OptimizationLevel::none || options.passes || options.strip_debug ||
         options.strip_unused_interface || !may_pass_through(lenient);
}

void strip_interface_as_spirv_opt(Options& options) {
  options.strip_unused_interface = options.keep_unused_outputs = true;
}

std::string hone_flags_help() {
  std::string_view optimizer = optimizer_flags_help;
  base::take_line(optimizer);  // the levels, whose default differs
  return "\nHone's own options. HONE_OPTIONS may hold more of them, and -O, -Os or -O0:\n" + std::string(optimizer) +
         R"(  --specialize ID=VALUE     Freeze a specialization constant
  --strip-debug             Remove names and debug instructions
  --strip-unused-interface  Remove unused inputs, outputs, bindings and constants
  --keep-unused-outputs, --keep-unused-bindings
                            Except those
  --skip-validation         Validate nothing
  -Werror=passthrough       Fail where a module would be written unchanged
  --passes=, --print-after=, --time-passes, --verify-each
                            As in `hone compile`
)";
}

}  // namespace hone::tools
