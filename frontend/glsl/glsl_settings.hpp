// The settings of GlslOptions that are given as text. Each parser throws std::invalid_argument.
#pragma once

#include <glslang/Public/ShaderLang.h>

#include <string>
#include <string_view>

namespace hone::frontend {

struct GlslStandard {
  int version = 110;
  EProfile profile = ENoProfile;
};

GlslStandard parse_standard(std::string_view text);

// glslang's default limits, changed by pairs of name and number.
TBuiltInResource parse_limits(const std::string& text);

// The same for a .conf file, in which a mistake is only a line in `log`.
TBuiltInResource read_limits_file(const std::string& text, std::string& log);

// Such as "16.6.0".
std::string glslang_version();

}  // namespace hone::frontend
