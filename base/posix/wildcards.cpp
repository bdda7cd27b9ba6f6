#include "base/wildcards.hpp"

#include <fnmatch.h>

namespace hone::base {

bool matches_wildcards(const std::string& pattern, const std::string& text) {
  return fnmatch(pattern.c_str(), text.c_str(), 0) == 0;
}

}  // namespace hone::base
