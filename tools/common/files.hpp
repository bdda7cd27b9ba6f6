#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace hone::tools {

// In both functions "-" is the standard stream, and failure is a std::system_error that names the path.

std::string read_input(const std::string& path);

// Replaces the file atomically: a full disk or an interrupt leaves the old one whole and no temporary behind.
// Devices and pipes are written in place.
void write_output(const std::string& path, std::string_view bytes);

// The files in a folder and below it, as sorted paths relative to it.
std::vector<std::string> list_files(const std::string& folder);

}  // namespace hone::tools
