// Reading and writing whole files.
#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace hone::base {

inline constexpr std::size_t max_file_size = std::size_t{256} << 20;

// Reads a file, pipe or device to its end. Throws std::system_error, also past max_file_size.
std::string read_file(const std::string& path);
std::string read_standard_input();

// Nothing unless it is a regular file that can be read.
std::optional<std::string> read_if_regular(const std::filesystem::path& path);

// Replaces whatever is at `path` atomically, or throws std::system_error. It is for a library, so it installs no signal
// handlers, and a kill may leave a temporary beside the file.
void replace_file(const std::string& path, std::string_view bytes);
inline constexpr std::string_view temporary_prefix = ".hone-";

// From here on "-" is the standard stream, and failure is a std::system_error that names the path.

std::string read_input(const std::string& path);

// Replaces the file atomically: a full disk or an interrupt leaves the old one whole and no temporary behind.
// Devices, pipes and /dev/fd/N are written in place, as is a file that may be written where it cannot be replaced.
// A symbolic link stays, and what it points to is replaced.
void write_output(const std::string& path, std::string_view bytes);

struct Output {
  std::string path;
  std::string_view bytes;
};

// Likewise, but no file is replaced until all are ready; then they are, in this order. Returns the paths of those
// that were read-only, and are so again.
std::vector<std::string> write_outputs(std::span<const Output> outputs);

// The file that a write to `path` replaces or creates.
std::string follow_links(std::string path);

// Differs from what it was once the file is changed or replaced. Empty where there is no file.
std::string file_identity(const std::string& path);

// The files in a folder and below it, as sorted paths relative to it.
std::vector<std::string> list_files(const std::string& folder);

}  // namespace hone::base
