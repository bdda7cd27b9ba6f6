// SPIR-V binaries as bytes and as words.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace hone::spirv {

using Words = std::vector<std::uint32_t>;

inline constexpr std::size_t header_words = 5;

// SPIR-V's own limit for control flow, and four times the nesting of structs that it guarantees. It also bounds every
// recursion over types and constants, and every walk up a chain of access chains.
inline constexpr std::uint32_t max_nesting = 1023;

// Whether the bytes start with the magic number, in either order.
bool is_binary(std::string_view bytes);

// In the host's byte order. Throws std::invalid_argument where the bytes cannot be a module.
Words words_from_bytes(std::string_view bytes);

// What can be checked without a grammar: the instructions fill the words exactly, and the last ends a function.
bool is_whole(std::span<const std::uint32_t> spirv);

inline std::string_view as_bytes(std::span<const std::uint32_t> words) {
  return {reinterpret_cast<const char*>(words.data()), words.size_bytes()};
}

inline std::uint32_t spirv_minor_of(std::span<const std::uint32_t> spirv) {
  return spirv.size() < header_words ? 0 : spirv[1] >> 8 & 0xff;
}

}  // namespace hone::spirv
