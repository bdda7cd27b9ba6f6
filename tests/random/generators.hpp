// Writers of shaders that have one defined result. All share one interface, in descriptor set 0:
//
//   binding 0      a uniform block of 16 words
//   bindings 1, 2  one storage buffer, bound twice, in which each invocation owns `slot_words` words;
//                  the first `seeded_words` of a slot start with arbitrary values and the rest with zero
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "tests/random/choices.hpp"

namespace hone::random {

inline constexpr std::uint32_t invocations = 8;  // one workgroup, or 4 x 2 pixels
inline constexpr std::uint32_t slot_words = 32;
inline constexpr std::uint32_t seeded_words = 12;

inline std::vector<std::uint32_t> input_contents() {
  return {0, 1, 2, 3, ~0U, 7, 0x80000000, 0x7fffffff, 100, 0x12345678, ~4U, 32, 5, 0xffff, 64, 9};
}

inline std::vector<std::uint32_t> storage_contents() {
  std::vector<std::uint32_t> words(invocations * slot_words);
  for (std::uint32_t i = 0; i < words.size(); ++i)
    if (i % slot_words < seeded_words) words[i] = (i * 0x9e3779b9) >> (i % 3 ? 29 : 0);
  return words;
}

std::string generate_compute_glsl(Chooser& choose);
std::string generate_fragment_glsl(Chooser& choose);
// A compute shader, as assembly, in forms that glslang never writes.
std::string generate_spirv(Chooser& choose);

}  // namespace hone::random
