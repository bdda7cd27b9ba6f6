// The results of `hone test`, for people and for other programs.
#pragma once

#include <string>

#include "runtime/script/harness/harness.hpp"

namespace hone::tools {

[[nodiscard]] std::size_t count_results(const script::Report& report, script::Verdict verdict);

// Names Hone, the command, the device and its driver.
[[nodiscard]] std::string format_header(const script::DeviceDescription& device, const std::string& command);
// Nothing for a script that passed.
[[nodiscard]] std::string format_result(const script::TestResult& result);
[[nodiscard]] std::string format_summary(const script::Report& report, double seconds);
[[nodiscard]] std::string format_json(const script::Report& report, const std::string& command, double seconds);
[[nodiscard]] std::string format_junit(const script::Report& report, const std::string& command, double seconds);

}  // namespace hone::tools
