// Any bytes through reflection, the reader and the whole pipeline, unvalidated as in the layer. The header's generator
// word, which means nothing to Hone, selects the options.
#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <random>
#include <span>
#include <vector>

#include "hone/core.hpp"
#include "hone/reflection.hpp"
#include "spirv/emulation.hpp"
#include "spirv/grammar.hpp"
#include "spirv/instructions.hpp"

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t max_size);

namespace {

using Words = std::vector<std::uint32_t>;

constexpr std::size_t header_words = 5;

Words words_of(const std::uint8_t* data, std::size_t size) {
  Words words(size / 4);
  if (!words.empty()) std::memcpy(words.data(), data, 4 * words.size());
  return words;
}

// One word stands for any set of options.
class Choices {
 public:
  explicit Choices(std::uint32_t seed) : engine_(seed) { engine_.discard(2); }

  bool one_in(std::uint32_t count) { return engine_() % count == 0; }
  std::uint32_t below(std::uint32_t count) { return engine_() % count; }
  std::string one_of(const std::vector<std::string_view>& names) { return std::string(names[below(names.size())]); }

 private:
  std::minstd_rand engine_;
};

void choose_lowerings(hone::Options& options, Choices& choices) {
  if (choices.one_in(2)) {
    options.lower = hone::spirv::lowerings_for(hone::spirv::feature::all);
  } else if (choices.one_in(4)) {
    options.device_features.emplace();
    for (const hone::spirv::TypeFeature& feature : hone::spirv::type_features())
      if (choices.one_in(2)) options.device_features->emplace_back(feature.name);
  } else {
    while (!choices.one_in(3)) options.lower.push_back(choices.one_of(hone::lowering_names()));
  }
}

hone::Options options_for(const hone::Reflection& reflection, Choices& choices) {
  using hone::Options;
  Options options;
  if (choices.one_in(3)) options.level = hone::OptimizationLevel::size;
  if (choices.one_in(8)) options.level = hone::OptimizationLevel::none;
  choose_lowerings(options, choices);
  for (bool Options::* flag :
       {&Options::specialize_all, &Options::strip_debug, &Options::strip_unused_interface, &Options::strict_float,
        &Options::legalize_hlsl, &Options::clamp_indices, &Options::relaxed_to_half, &Options::split_descriptor_arrays,
        &Options::canonical_ids, &Options::keep_unused_outputs, &Options::keep_unused_bindings})
    options.*flag = choices.one_in(4);
  if (choices.one_in(2)) options.tune = choices.one_of(hone::tuning_names());
  if (choices.one_in(4)) {
    options.passes.emplace();
    while (!choices.one_in(6)) options.passes->push_back(choices.one_of(hone::pass_names()));
  }
  while (choices.one_in(4)) options.disabled_passes.push_back(choices.one_of(hone::pass_names()));
  if (choices.one_in(16)) options.pass_limit = choices.below(40);
  options.verify_each_pass = choices.one_in(16);
  if (choices.one_in(32)) options.print_after = {choices.one_of(hone::step_names())};
  for (const auto& constant : reflection.specialization_constants) {
    if (!choices.one_in(4)) continue;
    hone::Specialization& setting = options.specializations.emplace_back();
    setting.id = constant.id;
    setting.value = std::uint64_t{choices.below(3)};
  }
  if (!reflection.entry_points.empty() && choices.one_in(4)) {
    const auto& entry = reflection.entry_points[choices.below(reflection.entry_points.size())];
    options.entry_point = {entry.name, entry.execution_model};
  }
  return options;
}

// Empty unless the word counts add up.
std::vector<Words> instructions_of(std::span<const std::uint32_t> words) {
  std::vector<Words> instructions;
  const hone::spirv::Instructions all(words);
  if (!all.fill_the_module()) return {};
  for (const hone::spirv::RawInstruction in : all) instructions.emplace_back(in.words.begin(), in.words.end());
  return instructions;
}

hone::spirv::Op op_of(const Words& instruction) { return static_cast<hone::spirv::Op>(instruction[0] & 0xffff); }

// Where the result id is; 0 if there is none.
std::size_t result_position(const Words& instruction) {
  const hone::spirv::OpcodeInfo& info = hone::spirv::opcode_info(op_of(instruction));
  const std::size_t position = info.has_type ? 2 : 1;
  return info.has_result && position < instruction.size() ? position : 0;
}

class Mutator {
 public:
  Mutator(std::vector<Words>& code, std::uint32_t& bound, std::minstd_rand& engine)
      : code_(code), bound_(bound), engine_(engine), at_(engine() % code.size()) {}

  void run() {
    const Words other = code_[engine_() % 2 ? engine_() % code_.size() : shortly_before()];
    Words& words = code_[at_];
    std::uint32_t& operand = words[words.size() - 1 - engine_() % std::max<std::size_t>(words.size() - 1, 1)];
    switch (engine_() % 18) {
      case 0: code_.erase(place()); break;
      case 1: code_.insert(place(), other); break;
      case 2: std::swap(words, code_[engine_() % code_.size()]); break;
      case 3: words[0] = engine_() % 2 ? other[0] : words[0] + engine_() % 9 - 4; break;
      case 4: words[0] = opcode_like(op_of(words)); break;
      case 5: words.resize(std::max<std::size_t>(words.size() + engine_() % 5, 3) - 2, other.back()); break;
      case 6:
      case 7: operand = engine_() % 2 ? engine_() % 70 : (1U << engine_() % 32) - engine_() % 2; break;
      case 8: operand += engine_() % 7 - 3; break;
      case 9:
      case 10: define_again(other, operand); break;
      case 11:
      case 12:
      case 13:
      case 14: operand = id_like(operand); break;
      default: operand = other[std::min<std::size_t>(1 + engine_() % 3, other.size() - 1)];
    }
  }

 private:
  std::vector<Words>::iterator place() { return code_.begin() + static_cast<std::ptrdiff_t>(at_); }
  std::size_t shortly_before() { return at_ - engine_() % std::min<std::size_t>(at_ + 1, 12); }

  // Half the time from the core, and otherwise from any extension.
  std::uint32_t opcode_like(hone::spirv::Op op) {
    const hone::spirv::OpcodeInfo& old = hone::spirv::opcode_info(op);
    const std::uint32_t limit = engine_() % 2 ? 404 : hone::spirv::first_glsl_opcode;
    for (;;) {
      const std::uint32_t opcode = engine_() % limit;
      const hone::spirv::OpcodeInfo& info = hone::spirv::opcode_info(static_cast<hone::spirv::Op>(opcode));
      if (*info.name && info.has_result == old.has_result && info.has_type == old.has_type) return opcode;
    }
  }

  // Another value of the same type, another block, or another type: the module often stays valid.
  std::uint32_t id_like(std::uint32_t id) {
    const auto original = std::ranges::find_if(
        code_, [&](const Words& words) { return result_position(words) && words[result_position(words)] == id; });
    if (original == code_.end()) return id + 1;
    const std::size_t position = result_position(*original);
    const bool is_block = op_of(*original) == hone::spirv::Op::Label;
    Words candidates{id};
    for (const Words& words : std::span(code_).first(is_block ? code_.size() : at_))
      if (result_position(words) == position && (op_of(words) == hone::spirv::Op::Label) == is_block &&
          (position == 1 || words[1] == (*original)[1]))
        candidates.push_back(words[position]);
    return candidates[engine_() % candidates.size()];
  }

  void define_again(Words copy, std::uint32_t& use) {
    if (const std::size_t position = result_position(copy)) use = copy[position] = bound_++;
    code_.insert(place(), std::move(copy));
  }

  std::vector<Words>& code_;
  std::uint32_t& bound_;
  std::minstd_rand& engine_;
  std::size_t at_;
};

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const Words words = words_of(data, size);
  Choices choices(words.size() > 2 ? words[2] : 0);
  const hone::Options options = options_for(choices.one_in(3) ? hone::reflect(words) : hone::Reflection(), choices);
  const hone::Result result = hone::optimize(words, options);
  if (result.ok() == result.spirv.empty() || (result.status != hone::Status::success && result.diagnostics.empty()))
    std::abort();
  if (choices.one_in(8) && hone::ParsedShader(words).optimize(options).spirv != result.spirv) std::abort();
  return 0;
}

// Most changes to bytes stop in the reader. Changes to instructions and operands reach the passes.
extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t max_size,
                                               unsigned seed) {
  std::minstd_rand engine(seed);
  Words words = words_of(data, size);
  std::vector<Words> code = instructions_of(words);
  if (code.size() < 8 || engine() % 8 == 0) return LLVMFuzzerMutate(data, size, max_size);
  if (engine() % 4 == 0) words[2] = engine();
  // A fault often needs several changes, none of which reaches new code alone.
  for (std::uint32_t left = 1U << engine() % 3; left > 0; --left) Mutator(code, words[3], engine).run();
  words.resize(header_words);
  for (Words& instruction : code) {
    instruction[0] = (instruction[0] & 0xffff) | instruction.size() << 16;
    words.insert(words.end(), instruction.begin(), instruction.end());
  }
  size = std::min(4 * words.size(), max_size);
  std::memcpy(data, words.data(), size);
  return size;
}
