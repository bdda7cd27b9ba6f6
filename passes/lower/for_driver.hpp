#pragma once

#include <string_view>
#include <vector>

namespace hone::passes {

// What Options::tune may name.
std::vector<std::string_view> tuning_names();

}  // namespace hone::passes
