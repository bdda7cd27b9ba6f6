// The layer's settings. `hone exec` checks its options against the same definitions.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "hone/core.hpp"
#include "spirv/emulation.hpp"

namespace hone::layer {

inline constexpr std::string_view layer_name = "VK_LAYER_HONE_compiler";
// Private to `hone exec` and the layer: the path of the library that belongs to that `hone`.
inline constexpr const char* chosen_library_variable = "HONE_EXEC_LAYER";

using spirv::TypeFeatures;

enum class LogLevel { off, error, warning, info };

struct Settings {
  OptimizationLevel optimization = OptimizationLevel::performance;
  std::vector<std::string> lower;
  TypeFeatures emulate = spirv::feature::int64;  // wherever the device lacks them
  std::vector<std::string> disable_passes;
  std::string tune = "auto";  // for the device's driver
  bool strict_float = true;
  LogLevel log_level = LogLevel::error;
  std::string log_file;
  std::string dump_dir;
  std::string replace_dir;
  bool summary = false;
  std::string cache_dir;                // by default, in the user's cache folder
  std::uint32_t cache_mebibytes = 256;  // 0 turns the disk cache off

  // Sets the member that `key` names. If that is refused, nothing changes and the reason is returned.
  [[nodiscard]] std::optional<std::string> set(std::string_view key, std::string_view value);
};

[[nodiscard]] std::vector<std::string_view> setting_keys();

// "dump_dir" gives "VK_HONE_DUMP_DIR".
[[nodiscard]] std::string environment_variable(std::string_view key);

}  // namespace hone::layer
