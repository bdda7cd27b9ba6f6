#include "frontend/glsl/glsl_settings.hpp"

#include <glslang/Public/ResourceLimits.h>

#include <algorithm>
#include <charconv>
#include <sstream>
#include <stdexcept>

namespace hone::frontend {

GlslStandard parse_standard(std::string_view text) {
  GlslStandard standard;
  if (text.empty()) return standard;
  const char* end = std::from_chars(text.data(), text.data() + text.size(), standard.version).ptr;
  const std::string_view profile = text.substr(end - text.data());
  if (profile == "core") standard.profile = ECoreProfile;
  if (profile == "es") standard.profile = EEsProfile;
  if (profile == "compatibility") standard.profile = ECompatibilityProfile;
  constexpr int versions[] = {100, 110, 120, 130, 140, 150, 300, 310, 320, 330, 400, 410, 420, 430, 440, 450, 460};
  if (profile == text || std::ranges::count(versions, standard.version) == 0 ||
      (!profile.empty() && standard.profile == ENoProfile)) {
    throw std::invalid_argument("invalid GLSL version '" + std::string(text) + "'; expected one like 450core or 310es");
  }
  return standard;
}

TBuiltInResource parse_limits(const std::string& text) {
  TBuiltInResource limits = *GetDefaultResources();
  if (text.empty()) return limits;
  // glslang's decoder prints its complaints and carries on, so it is given only what it will take.
  const std::string known = "\n" + GetDefaultTBuiltInResourceString();
  std::istringstream words(text);
  std::string checked;
  for (std::string name; words >> name;) {
    if (known.find("\n" + name + " ") == std::string::npos) {
      throw std::invalid_argument("invalid resource limit: " + name);
    }
    int value = 0;
    if (!(words >> value)) throw std::invalid_argument("the limit " + name + " needs a number");
    checked += name + " " + std::to_string(value) + "\n";
  }
  DecodeResourceLimits(&limits, checked.data());
  return limits;
}

}  // namespace hone::frontend
