#pragma once

#include <filesystem>

#include "base/environment.hpp"

namespace hone::bench {

// Where the benchmarks' shaders are: in the checkout, unless a variable names a copy of them.
inline std::filesystem::path source_folder() {
  return base::has_variable("HONE_SOURCE_DIR") ? base::variable("HONE_SOURCE_DIR") : HONE_SOURCE_DIR;
}

}  // namespace hone::bench
