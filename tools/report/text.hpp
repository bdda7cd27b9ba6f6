// The pieces of a text report.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace hone::tools {

// As printf formats one number.
std::string formatted(const char* format, double number);

// "120 -> 90 (-25.00%)"
std::string change(double before, double after);

// A name, without the characters that would drive a terminal or pass for a line of the report.
std::string on_one_line(std::string_view name);

// Nothing for no names.
std::string format_names(const std::string& heading, std::span<const std::string> names);

}  // namespace hone::tools
