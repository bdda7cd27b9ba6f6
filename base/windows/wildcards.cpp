#include "base/wildcards.hpp"

#include <shlwapi.h>

#include "base/paths.hpp"

namespace hone::base {

bool matches_wildcards(const std::string& pattern, const std::string& text) {
  return PathMatchSpecW(to_path(text).make_preferred().c_str(), to_path(pattern).make_preferred().c_str());
}

}  // namespace hone::base
