// A result's diagnostics as text, for a test to search or to fail with.
#pragma once

#include <string>

#include "hone/core.hpp"

namespace hone::test {

inline std::string messages_of(const Result& result) {
  std::string text;
  for (const Diagnostic& diagnostic : result.diagnostics)
    text += std::to_string(diagnostic.location.line) + ": " + diagnostic.message + "\n";
  return text;
}

}  // namespace hone::test
