// VkScript's type names and pipeline settings.
#pragma once

#include <optional>
#include <string_view>

#include "runtime/script/parse/scanner.hpp"

namespace hone::script {

// Reads a GLSL type such as "u8vec2" or "dmat3x2".
SharedLayout take_glsl_type(Scanner& in, Packing packing);

// What follows the location in a column's header: "R32G32_SFLOAT" or "float/vec2".
SharedLayout vertex_column_layout(std::string_view description);

// Reads a line such as "depthTestEnable true", if that is next.
bool take_pipeline_setting(Scanner& in, GraphicsState& state);

}  // namespace hone::script
