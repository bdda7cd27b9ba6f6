#include "base/paths.hpp"

namespace hone::base {

std::string join_paths(std::string_view folder, std::string_view name) {
  if (to_path(name).has_root_path()) return from_path(to_path(folder) / to_path(name));
  return std::string(folder).append(to_path(folder).has_filename() ? "/" : "").append(name);
}

}  // namespace hone::base
