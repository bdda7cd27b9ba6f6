// Older releases of glslang and SPIRV-Tools lack extensions, and reject some valid control flow.
#pragma once

#include <spirv-tools/libspirv.h>

#include <string_view>

namespace hone::test {

inline bool has_current_tools() {
  std::string_view version = spvSoftwareVersionString();
  if (version.starts_with('v')) version.remove_prefix(1);
  return version >= "2026";
}

}  // namespace hone::test
