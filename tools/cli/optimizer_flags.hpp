// Flags that mean the same in every command that optimizes.
#pragma once

#include <string_view>

#include "hone/core.hpp"
#include "spirv/emulation.hpp"
#include "tools/cli/arguments.hpp"

namespace hone::tools {

// Lines for a command's --help.
inline constexpr std::string_view optimizer_flags_help =
    R"(  -O, -Os, -O0              Optimize for speed (the default), for size, or not at all
  --lower=NAME,...          Replace types by 32-bit code: int64, float64, float16, int16, int8, storage16, storage8,
                            or classes of operations such as int64-mul
  --profile FILE            Lower the types that the device of a `vulkaninfo --json` file lacks
  --tune=DRIVER             Add what pays on one driver only: radv, anv or none (the default)
  --strict-float            Keep floating-point results bit-exact
  --disable-pass=NAME,...   Leave passes out
)";

// Consumes the next argument if it is -O, -Os or -O0.
bool parse_level_flag(Arguments& arguments, Options& options);

// Consumes the next argument if it is one of optimizer_flags_help. An unknown pass or lowering is a UsageError.
bool parse_optimizer_flag(Arguments& arguments, Options& options);

// Likewise for --passes, --print-after, --time-passes and --verify-each.
bool parse_pass_debugging_flag(Arguments& arguments, Options& options);

// The value of --emulate.
spirv::TypeFeatures parse_emulation(const std::string& list);

// The ID=VALUE of --specialize.
Specialization parse_specialization(const std::string& text);

}  // namespace hone::tools
