#include "runtime/layer/hash.hpp"

// Compiled in, so that the layer needs no libxxhash at run time.
#define XXH_INLINE_ALL
#include <xxhash.h>

#include <bit>

namespace hone::layer {

Hash Hash::of(std::span<const std::byte> data) {
  XXH128_canonical_t canonical;
  XXH128_canonicalFromHash(&canonical, XXH3_128bits(data.data(), data.size()));
  return std::bit_cast<Hash>(canonical);
}

Hash Hash::then(const Hash& other) const {
  const std::array both{*this, other};
  return of(std::as_bytes(std::span(both)));
}

std::string Hash::name() const {
  constexpr std::string_view digits = "0123456789abcdef";
  std::string text;
  for (const std::uint8_t byte : bytes) text.append({digits[byte >> 4], digits[byte & 15]});
  return text;
}

void Hash::mask(std::span<std::uint8_t> data) const {
  for (std::size_t index = 0; index < data.size(); ++index) data[index] ^= bytes[index % bytes.size()];
}

}  // namespace hone::layer
