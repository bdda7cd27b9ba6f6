#include "spirv/binary.hpp"

#include <cstring>
#include <stdexcept>
#include <string>

#include "spirv/instructions.hpp"

namespace hone::spirv {
namespace {

constexpr std::uint32_t magic_number = 0x07230203;
constexpr std::uint32_t function_end = 1 << 16 | 56;  // the whole instruction

std::uint32_t swap_bytes(std::uint32_t word) {
  return word << 24 | (word & 0xff00) << 8 | (word >> 8 & 0xff00) | word >> 24;
}

}  // namespace

bool is_binary(std::string_view bytes) {
  return bytes.starts_with("\x03\x02\x23\x07") || bytes.starts_with("\x07\x23\x02\x03");
}

bool is_whole(std::span<const std::uint32_t> spirv) {
  std::size_t last = 0;
  for (const RawInstruction in : Instructions(spirv)) last = in.offset;
  return last != 0 && last + 1 == spirv.size() && spirv[last] == function_end;
}

Words words_from_bytes(std::string_view bytes) {
  if (!is_binary(bytes)) throw std::invalid_argument("not a SPIR-V binary: the magic number is missing");
  Words words(bytes.size() / sizeof(std::uint32_t));
  if (bytes.size() % sizeof(std::uint32_t) != 0 || words.size() < header_words) {
    throw std::invalid_argument("the SPIR-V binary is truncated or damaged: " + std::to_string(bytes.size()) +
                                " bytes are not a header and whole 4-byte words");
  }
  std::memcpy(words.data(), bytes.data(), bytes.size());
  if (words[0] != magic_number) {
    for (std::uint32_t& word : words) word = swap_bytes(word);
  }
  return words;
}

}  // namespace hone::spirv
