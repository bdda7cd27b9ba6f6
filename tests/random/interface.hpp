// What every random program runs with, on the device and in the interpreter alike.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace hone::random {

// One workgroup, 4 x 2 pixels of which the last is a helper invocation, or as many vertices.
inline constexpr std::uint32_t invocations = 8;

// In descriptor set 0.
namespace binding {
enum : std::uint32_t {
  inputs,         // a uniform block of 16 words, which are the push constants too
  storage,        // a buffer in which each invocation owns a slot
  storage_again,  // the same one
  extras,         // a uniform block: the storage buffer's address, twice, and Launch::is_interpreted
  picture,        // a storage image of words, in which each invocation owns a row
  picture_again,  // the same one
  texels,         // the storage buffer, as a texel buffer
  atlas,          // the first page, with a sampler
  pages,          // two textures of uvec4
  sampler,        // takes the nearest texel, and repeats
  fetched,        // the storage buffer, as a uniform texel buffer
};
}

inline constexpr std::uint32_t slot_words = 32;
// These start with arbitrary values. The others start with zero, and the outputs of the stages before the fragment
// shader are added to them, four words for each location.
inline constexpr std::uint32_t seeded_words = 12;
// A program may keep floats from here on that are only close to the true value: four floats', then four halves'.
inline constexpr std::uint32_t first_estimate = 24;
// Of the picture and of a page.
inline constexpr std::uint32_t image_width = 4;

// A vertex has the first four words of its slot as its attribute. Patches have this many vertices.
inline constexpr std::uint32_t control_patch_size = invocations;
inline constexpr std::uint32_t evaluation_patch_size = 2;

inline std::vector<std::uint32_t> input_contents() {
  return {0, 1, 2, 3, ~0U, 7, 0x80000000, 0x7fffffff, 100, 0x12345678, ~4U, 32, 5, 0xffff, 64, 9};
}

inline std::vector<std::uint32_t> storage_contents() {
  std::vector<std::uint32_t> words(invocations * slot_words);
  for (std::uint32_t i = 0; i < words.size(); ++i)
    if (i % slot_words < seeded_words) words[i] = (i * 0x9e3779b9) >> (i % 3 ? 29 : 0);
  return words;
}

inline std::vector<std::uint32_t> image_contents(std::uint32_t size, std::uint32_t first) {
  std::vector<std::uint32_t> words(size);
  for (std::uint32_t i = 0; i < size; ++i) words[i] = ((first + i) * 0x85ebca6b) >> (i % 3 ? 27 : 0);
  return words;
}
inline std::vector<std::uint32_t> picture_contents() { return image_contents(image_width * invocations, 1); }
inline std::vector<std::uint32_t> page_contents(std::uint32_t page) {
  return image_contents(4 * image_width * image_width, 100 * (page + 1));
}

struct Launch {
  std::string entry_point = "main";
  std::map<std::uint32_t, std::uint32_t> constants;  // by SpecId
  // Some results are Hone's promise but not a driver's, as the last bit of a precise sine is. A program shows them
  // only where this is set.
  bool is_interpreted = true;
  std::uint32_t subgroup_size = invocations;  // for the interpreter
};

// A run gives the storage buffer, then the picture, then the pixels.
using Outcome = std::vector<std::uint32_t>;

}  // namespace hone::random
