#pragma once

#include <string>

namespace hone::base {

// As in a shell's patterns, but * and ? match slashes too. Windows knows only those two, and ignores letter case.
bool matches_wildcards(const std::string& pattern, const std::string& text);

}  // namespace hone::base
