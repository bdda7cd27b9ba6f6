// JSON as Hone writes it. A header only, so that the core does not need the library.
#pragma once

#include <nlohmann/json.hpp>
#include <string>

namespace hone::base {

// Members stay in the order in which they are added.
using Json = nlohmann::ordered_json;

inline constexpr int json_indent = 2;

// Indented, with a final newline. Bytes that are not UTF-8 become U+FFFD.
inline std::string to_text(const Json& json) {
  return json.dump(json_indent, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace hone::base
