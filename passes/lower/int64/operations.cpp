// Visits the instructions that have a 64-bit operand or result, and hands each to its family.
#include "passes/lower/int64/operations.hpp"

#include "ir/pass.hpp"

namespace hone::passes::int64 {
namespace {

bool touches_wide(Instruction instruction) {
  bool result = is_wide(instruction.type());
  instruction.for_each_operand([&](Value operand) { result |= !operand.is(Op::Function) && is_wide(operand.type()); });
  return result;
}

// Gives each word of a phi a phi of its own. Their entries wait until the back edges' values are lowered too.
class PhiSplitter {
 public:
  explicit PhiSplitter(WordBuilder& builder) : builder_(builder) {}

  Value split_phi(Value phi) {
    Values entries;
    phi.for_each_operand([&](Value operand) { entries.push_back(operand); });
    const auto word_phi = [&] { return builder_.wrap(builder_.phi(phi.block(), builder_.uint, entries)); };
    builder_.cursor = ir::Cursor::after_phis(phi.block());
    return from_lanes(builder_, phi.type(), [&](Word lane) {
      pending_.push_back({{word_phi(), word_phi()}, lane});
      return join(pending_.back().words, phi.type().scalar());
    });
  }

  void split_entries() {
    for (const auto& [words, lane] : pending_) {
      const Value low = words.low.value;
      for (std::uint32_t i = 0; i < low.operand_count(); i += 2) {
        builder_.stand_before(ir::Cursor::before_exit(ir::Block(low.operand(i + 1))).next());
        const Pair entry = split(builder_, lane_of(builder_, low.operand(i), lane));
        low.set_operand(i, entry.low.value);
        words.high.value.set_operand(i, entry.high.value);
      }
    }
  }

 private:
  struct Pending {
    Pair words;
    Word lane = 0;
  };
  WordBuilder& builder_;
  std::vector<Pending> pending_;
};

void replace(WordBuilder& builder, Instruction original, Value result) {
  if (result == original) return;
  if (original.has_flag(ir::flag::non_uniform) && !result.is_constant()) {
    result = builder.emit(Op::CopyObject, result.type(), std::array{result.id()});
    result.set_flags(ir::flag::non_uniform);
  }
  original.replace_with(result);
}

}  // namespace

Word extended_number(Instruction instruction, std::string_view set) {
  return instruction.is(Op::ExtInst) && instruction.operand(0).string(0) == set ? instruction.literal(1) : 0;
}

bool lower_operations(WordBuilder& builder, Classes classes) {
  Divider divider(builder);
  PhiSplitter phis(builder);
  const auto lower = [&](ir::Builder&, Instruction instruction) {
    if (!touches_wide(instruction)) return false;
    const Classes arithmetic = arithmetic_class(instruction);
    const Classes subgroup = subgroup_class(instruction);
    if (!(classes & (arithmetic ? arithmetic : subgroup ? subgroup : Classes{op_class::plumbing}))) return false;
    builder.stand_before(instruction);
    if (ir::is_terminator(instruction.op())) builder.cursor = ir::Cursor::before_exit(instruction.block());
    replace(builder, instruction,
            arithmetic                ? lower_arithmetic(builder, divider, instruction)
            : subgroup                ? lower_subgroup(builder, instruction)
            : instruction.is(Op::Phi) ? phis.split_phi(instruction)
                                      : lower_plumbing(builder, instruction));
    return true;
  };
  const bool progress = ir::for_each_instruction(builder.module, ir::Preserves::control_flow, lower);
  phis.split_entries();
  return progress;
}

}  // namespace hone::passes::int64
