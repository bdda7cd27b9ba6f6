// One input with its options and outputs: the unit of work of hone compile, hone-glslc and hone-opt.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>

#include "hone/hone.hpp"
#include "tools/cli/messages.hpp"

namespace hone::tools {

enum class OutputFormat {
  binary,
  assembly,
  numbers,        // hexadecimal words, separated by commas
  c_initializer,  // the same in braces
  c_array,        // a whole C definition
  preprocessed,
  dependencies,  // the make rule alone
};

struct Job {
  std::string input;  // as everywhere, "-" is the standard stream
  std::string output;
  CompileOptions options;
  OutputFormat format = OutputFormat::binary;
  std::string array_name;
  std::string depfile;
  std::string depfile_target;  // in make's syntax; by default, the output
  std::string reflection_file;
  // Changes the input's bytes before they are compiled.
  std::function<std::string(std::string_view)> rewrite_input;
  // Limits that take the place of glslang's defaults, except for a shader that compiles only without them.
  std::string preferred_limits;
  std::optional<std::uint32_t> max_id_bound;
};

// Runs the jobs on `threads` threads (0: one per core) and returns the exit status. A failure stops no other job.
// Messages and standard output come in the order of `jobs`. Jobs that
// would write one file are a UsageError.
int run_jobs(std::span<const Job> jobs, std::uint32_t threads, MessageStyle style = {});

}  // namespace hone::tools
