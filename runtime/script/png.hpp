#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace hone::script {

struct Picture {
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  std::string rgba;
};

// Throws std::invalid_argument, also where the pixels would take more than `max_bytes`.
[[nodiscard]] Picture decode_png(std::string_view bytes, std::size_t max_bytes);
// Throws std::runtime_error.
[[nodiscard]] std::string encode_png(const Picture& picture);

}  // namespace hone::script
