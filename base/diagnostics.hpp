#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "hone/core.hpp"

namespace hone::base {

using Diagnostics = std::vector<Diagnostic>;

inline Diagnostic& add_error(Diagnostics& diagnostics, std::string_view file, std::string message) {
  return diagnostics.emplace_back(Diagnostic{Severity::error, std::move(message), {std::string(file)}});
}

inline bool has_errors(const Diagnostics& diagnostics) {
  return std::ranges::find(diagnostics, Severity::error, &Diagnostic::severity) != diagnostics.end();
}

}  // namespace hone::base
