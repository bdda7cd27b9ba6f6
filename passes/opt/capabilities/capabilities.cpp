// Drops the capabilities, and their extensions, whose types or instructions are gone. Only those whose every use is
// known are considered (removables.cpp).
//
//   Capability Shader
//   Capability Float64
//   %unused = TypeFloat 64    =>    Capability Shader
#include <bitset>
#include <utility>

#include "passes/opt/capabilities/narrow_storage.hpp"
#include "passes/opt/capabilities/removables.hpp"
#include "passes/passes.hpp"

namespace hone::passes {
namespace {

using namespace ir;

// What the writer will emit, as far as it takes to know that about the capabilities in question.
class Contents {
 public:
  Contents(Module& module, std::span<const Removable* const> in_question)
      : is_seen_(module), in_question_(in_question) {
    is_seen_[Instruction()] = true;  // the type of what has none
    for (const Removable* const removable : in_question)
      if (removable->is_needed_by) sought_.push_back(removable);
    for (const Id id : module.globals)
      if (const Instruction global(&module, id); stands_alone(global)) add(global);
    for (const Id id : module.execution_modes) module[id].for_each_operand([&](Instruction operand) { add(operand); });
    for (const Function function : module.functions()) {
      add(function);
      for (const Block block : function.blocks()) {
        scan_declarations();
        if (are_all_needed()) return;
        for (const Instruction instruction : block.instructions()) scan(instruction);
      }
    }
    scan_declarations();
  }

  [[nodiscard]] bool needs(const Removable& removable) const {
    if (removable.types) return types_ & removable.types;
    if (std::ranges::count(found_, &removable)) return true;
    if (!removable.by_opcodes) return false;
    const auto named = static_cast<Word>(removable.refines.value_or(removable.capability));
    return std::ranges::any_of(opcodes_, [&](Op op) {
      // A ballot's bit count has a GroupOperation, for which the grammar names this capability too.
      return std::ranges::count(capability_list(opcode_info(op).capabilities), named) ||
             (op == Op::GroupNonUniformBallotBitCount && removable.capability == Capability::GroupNonUniformArithmetic);
    });
  }

 private:
  bool are_all_needed() {
    return std::exchange(has_news_, false) &&
           std::ranges::all_of(in_question_, [&](const Removable* removable) { return needs(*removable); });
  }

  void scan_declarations() {
    while (!pending_.empty()) {
      const Instruction declaration = pending_.back();
      pending_.pop_back();
      scan(declaration);
      for (const Annotation annotation : declaration.annotations())
        if (!annotation.is_name()) scan(annotation);
      const bool is_float = declaration.is(Op::TypeFloat);
      if (!is_float && !declaration.is(Op::TypeInt)) continue;
      const Word width = Type(declaration).width();
      types_ |= (width <= 8    ? widths::int8
                 : width == 16 ? widths::int16
                 : width == 64 ? widths::int64
                               : 0)
                << (is_float ? 3 : 0);
      has_news_ = true;
    }
  }

  void add(Instruction declaration) {
    if (!std::exchange(is_seen_[declaration], true) && !declaration.block()) pending_.push_back(declaration);
  }

  void scan(Instruction instruction) {
    is_seen_[instruction] = true;
    add(instruction.type());
    instruction.for_each_operand([&](Instruction operand) { add(operand); });
    for (std::size_t i = sought_.size(); i-- > 0;) {
      if (!sought_[i]->is_needed_by(instruction)) continue;
      found_.push_back(std::exchange(sought_[i], sought_.back()));
      sought_.pop_back();
      has_news_ = true;
    }
    const auto op = static_cast<std::size_t>(instruction.op());
    if (has_opcode_[op]) return;
    has_opcode_[op] = true;
    if (opcode_info(instruction.op()).capabilities.count == 0) return;
    opcodes_.push_back(instruction.op());
    has_news_ = true;
  }

  IdMap<bool> is_seen_;
  std::span<const Removable* const> in_question_;
  // Those that have an is_needed_by.
  SmallVector<const Removable*> sought_;
  SmallVector<const Removable*> found_;
  bool has_news_ = false;
  SmallVector<Instruction, 64> pending_;
  std::bitset<opcode_count> has_opcode_;
  std::vector<Op> opcodes_;  // those that need a capability
  std::uint8_t types_ = 0;
};

}  // namespace

bool opt_capabilities(Module& module) {
  SmallVector<const Removable*> declared;
  for (const Removable& removable : removables())
    if (module.has_capability(removable.capability)) declared.push_back(&removable);
  if (declared.empty()) return false;
  const Contents contents(module, declared);
  SmallVector<const Removable*> unneeded;
  for (const Removable* const removable : declared)
    if (!contents.needs(*removable) || is_only_stored(module, removable->capability)) unneeded.push_back(removable);
  for (const Removable* const removable : unneeded) {
    std::erase(module.capabilities, removable->capability);
    // The capabilities that it implied may still be needed.
    module.add_capability(Capability::Shader);
    if (removable->capability == Capability::DotProductInput4x8Bit && contents.needs({Capability::Int8, widths::int8}))
      module.add_capability(Capability::Int8);
    module.add_capability(removable->implied);
    if (removable->capability == Capability::PhysicalStorageBufferAddresses)
      module.addressing_model = spv::AddressingModel::Logical;
  }
  for (const Removable* const removable : unneeded) {
    const auto shares_extension = [&](const Removable* other) {
      return other->extension == removable->extension && module.has_capability(other->capability);
    };
    if (std::ranges::none_of(declared, shares_extension)) std::erase(module.extensions, removable->extension);
  }
  return !unneeded.empty();
}

}  // namespace hone::passes
