// What both parsers do to put a Script together.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/script/parse/parse.hpp"
#include "runtime/script/parse/scanner.hpp"

namespace hone::script {

Script parse_amber(Scanner& in, const FileReader& read_file);
Script parse_vkscript(Scanner& in);
bool is_vkscript_section(std::string_view line);

// Drivers size tables by the highest binding in use.
inline constexpr std::uint32_t highest_binding = 65535;
inline constexpr std::uint32_t highest_location = 255;
inline constexpr std::string_view default_color_format = "B8G8R8A8_UNORM";
// In Amber's version of GLSL.
inline constexpr std::string_view passthrough_source =
    "#version 430\nlayout(location = 0) in vec4 position;\nvoid main() { gl_Position = position; }\n";

// `what` is plural.
void check_count(std::size_t count, std::string_view what);

template <class T>
Index append(std::vector<T>& list, std::type_identity_t<T> item, std::string_view what) {
  check_count(list.size() + 1, what);
  list.push_back(std::move(item));
  return static_cast<Index>(list.size() - 1);
}

void add_command(Script& script, std::uint32_t line, Action action);

// Fails past the limit. A real number cannot overflow on the way.
void resize(Buffer& buffer, double bytes);
void set_extent(Buffer& buffer, VkExtent3D extent);

SharedLayout take_format(Scanner& in);
// Null for an unknown name.
const StageInfo* find_stage(std::string_view name);
// Takes bytes such as "0x03 0x02 0x23 0x07".
std::string decode_hex(std::string_view text);
void convert_pixels_to_clip(Grid& grid, VkExtent2D size);

// Checks that the pipeline has the shaders that its kind needs, and no others.
void check_stages(const Pipeline& pipeline);
void check_draw(const Script& script, const Draw& draw);

}  // namespace hone::script
