// XXH3's 128-bit hash, which names shaders and settings.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace hone::layer {

struct Hash {
  std::array<std::uint8_t, 16> bytes{};

  [[nodiscard]] static Hash of(std::span<const std::byte> data);
  [[nodiscard]] static Hash of(std::string_view text) { return of(std::as_bytes(std::span(text))); }

  // The hash of this hash followed by `other`.
  [[nodiscard]] Hash then(const Hash& other) const;

  // In hexadecimal: all 32 digits, or the first 16.
  [[nodiscard]] std::string name() const;
  [[nodiscard]] std::string short_name() const { return name().substr(0, bytes.size()); }

  [[nodiscard]] std::string_view view() const { return {reinterpret_cast<const char*>(bytes.data()), bytes.size()}; }

  // XORs the hash, repeated, into `data`; doing it again restores the data.
  void mask(std::span<std::uint8_t> data) const;

  auto operator<=>(const Hash&) const = default;
};

}  // namespace hone::layer
