// `hone check`: runs shaders on a device before and after Hone, on made-up data, and compares what they write.
// No Vulkan header is included.
#pragma once

#include <map>
#include <string>

#include "runtime/script/harness/harness.hpp"

namespace hone::checker {

struct Settings {
  script::Settings harness;  // its options are not used
  CompileOptions options;
  // The module to compare each input with, in place of Hone's output. With none for an input, that is skipped.
  std::optional<std::map<std::string, std::string>> others;
  std::uint64_t seed = 0;
  std::string test_flags;  // those of `options`, as `hone test` takes them
};

// As script::run_tests(), for shaders.
script::Report check_shaders(std::span<const std::string> paths, const Settings& settings,
                             const std::function<void(const script::TestResult&)>& on_result,
                             const std::function<void(const script::DeviceDescription&)>& on_start);

}  // namespace hone::checker
