// Any bytes through the reader and the whole pipeline, unvalidated as in the layer. The header's generator word, which
// means nothing to Hone, selects the options.
#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <random>
#include <span>
#include <vector>

#include "hone/core.hpp"

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t max_size);

namespace {

using Words = std::vector<std::uint32_t>;

constexpr std::size_t header_words = 5;

Words words_of(const std::uint8_t* data, std::size_t size) {
  Words words(size / 4);
  if (!words.empty()) std::memcpy(words.data(), data, 4 * words.size());
  return words;
}

hone::Options options_for(std::uint32_t bits) {
  hone::Options options;
  if (bits & 1) options.level = hone::OptimizationLevel::size;
  if (bits & 2) options.lower = {"int64"};
  options.specialize_all = bits & 4;
  options.strip_debug = options.strip_unused_interface = options.strict_float = bits & 8;
  if ((bits & 0x30) == 0x30) {
    const std::vector<std::string_view> names = hone::pass_names();
    options.passes.emplace();
    for (bits >>= 6; bits != 0; bits /= names.size()) options.passes->emplace_back(names[bits % names.size()]);
  }
  return options;
}

// Empty unless the word counts add up.
std::vector<Words> instructions_of(std::span<const std::uint32_t> words) {
  std::vector<Words> instructions;
  for (std::size_t at = header_words, length = 0; at < words.size(); at += length) {
    length = words[at] >> 16;
    if (length == 0 || length > words.size() - at) return {};
    instructions.emplace_back(&words[at], &words[at] + length);
  }
  return instructions;
}

void mutate(std::vector<Words>& code, std::minstd_rand& engine) {
  const std::size_t at = engine() % code.size();
  const Words other = code[engine() % 2 ? engine() % code.size() : at - engine() % std::min<std::size_t>(at + 1, 12)];
  Words& words = code[at];
  std::uint32_t& operand = words[words.size() - 1 - engine() % std::max<std::size_t>(words.size() - 1, 1)];
  const auto place = code.begin() + static_cast<std::ptrdiff_t>(at);
  switch (engine() % 12) {
    case 0: code.erase(place); break;
    case 1: code.insert(place, other); break;
    case 2: std::swap(words, code[engine() % code.size()]); break;
    case 3: words[0] = engine() % 2 ? other[0] : words[0] + engine() % 9 - 4; break;
    case 4: words[0] = engine() % 404; break;
    case 5: words.resize(std::max<std::size_t>(words.size() + engine() % 5, 3) - 2, other.back()); break;
    case 6: operand = engine() % 2 ? engine() % 70 : (1U << engine() % 32) - engine() % 2; break;
    case 7: operand += engine() % 7 - 3; break;
    default: operand = other[std::min<std::size_t>(1 + engine() % 3, other.size() - 1)];
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const Words words = words_of(data, size);
  const hone::Result result = hone::optimize(words, options_for(words.size() > 2 ? words[2] : 0));
  if (result.ok() == result.spirv.empty() || (result.status != hone::Status::success && result.diagnostics.empty()))
    std::abort();
  return 0;
}

// Most changes to bytes stop in the reader. Changes to instructions and operands reach the passes.
extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t max_size,
                                               unsigned seed) {
  std::minstd_rand engine(seed);
  Words words = words_of(data, size);
  std::vector<Words> code = instructions_of(words);
  if (code.size() < 4 || engine() % 8 == 0) return LLVMFuzzerMutate(data, size, max_size);
  if (engine() % 4 == 0) words[2] = engine();
  mutate(code, engine);
  words.resize(header_words);
  for (Words& instruction : code) {
    instruction[0] = (instruction[0] & 0xffff) | instruction.size() << 16;
    words.insert(words.end(), instruction.begin(), instruction.end());
  }
  size = std::min(4 * words.size(), max_size);
  std::memcpy(data, words.data(), size);
  return size;
}
