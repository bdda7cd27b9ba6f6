// Visits the instructions that have a 64-bit operand or result, and hands each to its family.
#include "passes/lower/int64/operations.hpp"

#include "ir/pass.hpp"

namespace hone::passes::int64 {
namespace {

bool touches(Instruction instruction, Wide wide) {
  bool result = wide(instruction.type());
  instruction.for_each_operand([&](Value operand) { result |= !operand.is(Op::Function) && wide(operand.type()); });
  return result;
}

// Gives each word of a phi a phi of its own. Their entries wait until the back edges' values are lowered too.
class PhiSplitter {
 public:
  explicit PhiSplitter(WordBuilder& builder) : builder_(builder) {}

  Value split_phi(Value phi) {
    const auto word_phi = [&] {
      const ir::Phi word = builder_.phi(phi.block(), builder_.uint);
      word.set_operands(phi.operands());
      return builder_.wrap(word);
    };
    builder_.cursor = ir::Cursor::after_phis(phi.block());
    return from_lanes(builder_, phi.type(), [&](Word lane) {
      pending_.push_back({{word_phi(), word_phi()}, lane});
      return join(pending_.back().words, phi.type().scalar());
    });
  }

  void split_entries() {
    for (const auto& [words, lane] : pending_) {
      const ir::Phi low(words.low.value);
      for (std::uint32_t i = 0; i < low.entry_count(); ++i) {
        builder_.stand_before(ir::Cursor::before_exit(low.from(i)).next());
        const Pair entry = split(builder_, lane_of(builder_, low.value(i), lane));
        low.set_value(i, entry.low.value);
        ir::Phi(words.high.value).set_value(i, entry.high.value);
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

}  // namespace

bool lower_operations(WordBuilder& builder, Wide wide, Classes classes) {
  Divider divider(builder);
  PhiSplitter phis(builder);
  const auto lower = [&](ir::Builder&, Instruction instruction) {
    if (!touches(instruction, wide)) return false;
    const Classes arithmetic = arithmetic_class(instruction);
    const Classes subgroup = subgroup_class(instruction);
    if (!(classes & (arithmetic ? arithmetic : subgroup ? subgroup : Classes{op_class::plumbing}))) return false;
    builder.stand_before(instruction);
    if (ir::is_terminator(instruction.op())) builder.cursor = ir::Cursor::before_exit(instruction.block());
    const Value result = arithmetic                ? lower_arithmetic(builder, divider, instruction)
                         : subgroup                ? lower_subgroup(builder, wide, instruction)
                         : instruction.is(Op::Phi) ? phis.split_phi(instruction)
                                                   : lower_plumbing(builder, wide, instruction);
    if (result != instruction) builder.replace(instruction, result);
    return true;
  };
  const bool progress = ir::for_each_instruction(builder.module, ir::Preserves::control_flow, lower);
  phis.split_entries();
  return progress;
}

}  // namespace hone::passes::int64
