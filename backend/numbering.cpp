#include "backend/numbering.hpp"

#include <utility>

#include "ir/analysis/structure.hpp"

namespace hone::backend {
namespace {

using namespace ir;

// Declarations have a range of their own, so that more code does not displace them. A full range runs over.
constexpr Word declaration_ids = 3000;
constexpr Word code_ids = 20000;
// Forward pointers close cycles.
constexpr int max_depth = 16;

Word mix(Word hash, Word word) {
  hash = (hash ^ word) * 0x9e3779b1U;
  return hash ^ hash >> 15;
}

Word mix_literals(Word hash, Instruction instruction) {
  hash = mix(hash, static_cast<Word>(instruction.op()));
  for (std::uint32_t i = 0; i < instruction.operand_count(); ++i)
    if (instruction.is_literal(i)) hash = mix(hash, instruction.literal(i));
  return hash;
}

}  // namespace

Numbering::Numbering(Module& module, IdStyle style) : style_(style) {
  if (style == IdStyle::canonical)
    for (const Function function : module.functions()) hash_code(function);
}

// Names are left out, so that stripping them changes no id.
Word Numbering::hash_declaration(Instruction declaration, int depth) {
  if (!declaration || depth == max_depth) return 0;
  if (const Word known = hashes_.get(declaration)) return known;
  Word hash = mix(mix_literals(1, declaration), hash_declaration(declaration.type(), depth + 1));
  declaration.for_each_operand([&](Instruction operand) { hash = mix(hash, hash_declaration(operand, depth + 1)); });
  for (const Annotation annotation : declaration.annotations())
    if (!annotation.is_name()) hash = mix_literals(hash, annotation);
  return hashes_[declaration] = std::max(hash, 1U);
}

// A value is known by what it does and by the kinds of its operands, so a change renumbers only its neighbours.
// Looking further makes more ids differ, and compresses worse.
void Numbering::hash_code(Function function) {
  for (const Block block : block_order(function).blocks()) {
    for (const Instruction instruction : block.instructions()) {
      if (is_debug(instruction.op())) continue;
      Word own = mix(mix_literals(1, instruction), hash_declaration(instruction.type(), 0));
      instruction.for_each_operand([&](Value operand) {
        own = mix(own, operand.is_in_function() ? static_cast<Word>(operand.op()) : hash_declaration(operand, 0));
      });
      hashes_[instruction] = own;
      if (!hashes_.get(block)) hashes_[block] = mix(own, static_cast<Word>(Op::Label));
    }
  }
}

Word Numbering::take_canonical(Instruction instruction) {
  const Word wish = instruction && instruction.is_in_function()
                        ? 1 + declaration_ids + hashes_.get(instruction) % code_ids
                        : 1 + hash_declaration(instruction, 0) % declaration_ids;
  Word id = wish;
  for (auto taken = next_to_try_.find(id); taken != next_to_try_.end(); taken = next_to_try_.find(id))
    id = taken->second;
  // Later searches skip all that this one passed.
  for (Word passed = wish; passed != id;) passed = std::exchange(next_to_try_[passed], id + 1);
  next_to_try_[id] = id + 1;
  bound_ = std::max(bound_, id + 1);
  return id;
}

}  // namespace hone::backend
