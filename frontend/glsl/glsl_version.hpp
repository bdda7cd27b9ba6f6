// A GLSL version as -std= spells it.
#pragma once

#include <algorithm>
#include <charconv>
#include <stdexcept>
#include <string>
#include <string_view>

namespace hone::frontend {

struct GlslVersion {
  int number = 0;
  std::string_view profile;  // a part of the text: "core", "compatibility", "es" or empty
};

// Throws std::invalid_argument.
inline GlslVersion parse_glsl_version(std::string_view text) {
  constexpr int numbers[] = {100, 110, 120, 130, 140, 150, 300, 310, 320, 330, 400, 410, 420, 430, 440, 450, 460};
  constexpr std::string_view profiles[] = {"", "core", "compatibility", "es"};
  GlslVersion version;
  const char* end = std::from_chars(text.data(), text.data() + text.size(), version.number).ptr;
  version.profile = text.substr(std::min(text.find_first_not_of(' ', end - text.data()), text.size()));
  if (std::ranges::count(numbers, version.number) == 0 || std::ranges::count(profiles, version.profile) == 0) {
    throw std::invalid_argument("invalid GLSL version '" + std::string(text) + "'; expected one like 450core or 310es");
  }
  return version;
}

}  // namespace hone::frontend
