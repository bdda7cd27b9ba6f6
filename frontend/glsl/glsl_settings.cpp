#include "frontend/glsl/glsl_settings.hpp"

#include <glslang/Public/ResourceLimits.h>
#include <glslang/build_info.h>

#include <sstream>
#include <stdexcept>

#include "frontend/glsl/glsl_version.hpp"

namespace hone::frontend {
namespace {

// glslang's decoder prints its complaints and carries on, so it is given only what it will take.
class KnownLimits {
 public:
  [[nodiscard]] bool has(const std::string& name) const { return list_.find("\n" + name + " ") != std::string::npos; }

 private:
  std::string list_ = "\n" + GetDefaultTBuiltInResourceString();
};

}  // namespace

GlslStandard parse_standard(std::string_view text) {
  GlslStandard standard;
  if (text.empty()) return standard;
  const auto [number, profile] = parse_glsl_version(text);
  standard.version = number;
  if (profile == "core") standard.profile = ECoreProfile;
  if (profile == "es") standard.profile = EEsProfile;
  if (profile == "compatibility") standard.profile = ECompatibilityProfile;
  return standard;
}

TBuiltInResource parse_limits(const std::string& text) {
  TBuiltInResource limits = *GetDefaultResources();
  if (text.empty()) return limits;
  const KnownLimits known;
  std::istringstream words(text);
  std::string checked;
  for (std::string name; words >> name;) {
    if (!known.has(name)) {
      throw std::invalid_argument("invalid resource limit: " + name);
    }
    int value = 0;
    if (!(words >> value)) throw std::invalid_argument("the limit " + name + " needs a number");
    checked += name + " " + std::to_string(value) + "\n";
  }
  DecodeResourceLimits(&limits, checked.data());
  return limits;
}

TBuiltInResource read_limits_file(const std::string& text, std::string& log) {
  const KnownLimits known;
  std::istringstream words(text);
  std::string checked;
  for (std::string name; words >> name;) {
    std::string value;
    words >> value;
    if (value.find_first_of("-0123456789") != 0) {
      log += "Error: '" + value + "' bad .conf file.  Each name must be followed by one number.\n";
      break;
    }
    if (known.has(name)) {
      checked.append(name).append(" ").append(value) += '\n';
    } else {
      log += "Warning: unrecognized limit (" + name + ") in configuration file.\n";
    }
  }
  TBuiltInResource limits = *GetDefaultResources();
  DecodeResourceLimits(&limits, checked.data());
  return limits;
}

std::string glslang_version() {
  return std::to_string(GLSLANG_VERSION_MAJOR) + "." + std::to_string(GLSLANG_VERSION_MINOR) + "." +
         std::to_string(GLSLANG_VERSION_PATCH) + GLSLANG_VERSION_FLAVOR;
}

}  // namespace hone::frontend
