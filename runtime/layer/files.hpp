// Whole files in and out.
#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <system_error>

namespace hone::layer {

// Nothing if `path` is not a readable, regular file.
[[nodiscard]] std::optional<std::string> read_file(const std::filesystem::path& path);

// Makes the folder too. Other threads and processes never see a partly written file.
[[nodiscard]] std::error_code write_file(const std::filesystem::path& path, std::span<const std::byte> bytes);

}  // namespace hone::layer
