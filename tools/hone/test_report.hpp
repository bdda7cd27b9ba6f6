// The results of `hone test`, for people and for other programs.
#pragma once

#include <string>

#include "runtime/script/harness/harness.hpp"

namespace hone::tools {

[[nodiscard]] std::size_t count_results(const script::Report& report, script::Verdict verdict);

// Nothing for a script that passed.
[[nodiscard]] std::string format_result(const script::TestResult& result);
[[nodiscard]] std::string format_summary(const script::Report& report, double seconds);
[[nodiscard]] std::string format_json(const script::Report& report, double seconds);
[[nodiscard]] std::string format_junit(const script::Report& report, double seconds);

}  // namespace hone::tools
