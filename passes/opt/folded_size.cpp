#include "passes/opt/folded_size.hpp"

#include "ir/analysis/structure.hpp"
#include "ir/fold/fold.hpp"

namespace hone::passes {
namespace {

using namespace ir;

struct Visit {
  bool runs = false;
  Block only_successor;  // null if it may take any edge
};

// The one value that comes to a phi by the edges that can be taken; null if there are several.
Value only_incoming(Phi phi, std::span<const Visit> visits, const RegionCloner& constants) {
  Value only;
  for (const auto [value, from] : phi.entries()) {
    const Visit visit = visits[from.index()];
    if (!visit.runs || (visit.only_successor && visit.only_successor != phi.block())) continue;
    if (only && only != constants[value]) return {};
    only = constants[value];
  }
  return only;
}

Value fold_with(Instruction instruction, const RegionCloner& constants) {
  if (!is_pure(instruction.op()) || instruction.is_pinned()) return {};
  if (const auto select = instruction.as<Select>())
    if (const auto outcome = constants[select.condition()].splat_bits()) return constants[select.chosen(*outcome != 0)];
  Operands operands = instruction.operands();
  instruction.for_each_use([&](Use use) { operands.set(use.position, constants[use.value()]); });
  return fold_operands(instruction.op(), instruction.type(), operands, instruction.flags());
}

}  // namespace

std::int64_t folded_size(Call call, RegionCloner& constants) {
  const Function callee = call.callee();
  constants.reset();
  for (std::uint32_t i = 0; i < callee.parameter_count(); ++i)
    if (call.argument(i).is_constant()) constants.map(callee.parameter(i), call.argument(i));
  const BlockOrder& order = block_order(callee);
  std::vector<Visit> visits(order.size());
  visits[0].runs = true;
  std::int64_t size = 0;
  for (const Block block : order.blocks()) {
    if (!visits[block.index()].runs) continue;
    const Instruction end = Cursor::before_exit(block).next();
    for (Instruction instruction = block.first(); instruction != end; instruction = instruction.next()) {
      const bool is_join = instruction.is(Op::Phi) && !block.is_loop_header();
      const Value known =
          is_join ? only_incoming(Phi(instruction), visits, constants) : fold_with(instruction, constants);
      if (known) constants.map(instruction, known);
      size += !known && !is_debug(instruction.op());
    }
    const auto choice = block.terminator().as<Choice>();
    const Block target = choice ? choice.target_for(constants[choice.selector()]) : Block();
    visits[block.index()].only_successor = target;
    block.for_each_successor([&](Block next) { visits[next.index()].runs |= !target || next == target; });
    // With the merge instruction, and the branches that end the arms.
    if (choice && !target) size += 4;
  }
  return size;
}

}  // namespace hone::passes
