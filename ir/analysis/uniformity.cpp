#include "ir/analysis/uniformity.hpp"

#include "ir/memory.hpp"

namespace hone::ir {
namespace {

// Each sweep carries divergence once round the loops. The last gives up on them.
constexpr int max_sweeps = 4;

bool is_uniform_input(Value variable) {
  const auto built_in = variable.decoration(Decoration::BuiltIn);
  if (!built_in) return false;
  switch (static_cast<spv::BuiltIn>(*built_in)) {
    case spv::BuiltIn::NumWorkgroups:
    case spv::BuiltIn::WorkgroupId:
    case spv::BuiltIn::NumSubgroups:
    case spv::BuiltIn::SubgroupId:
    case spv::BuiltIn::SubgroupSize: return true;
    default: return false;
  }
}

// Those whose operands do not say which invocation is asking.
bool follows_its_operands(Op op) { return is_pure(op) && !is_convergent(op); }

}  // namespace

Uniformity::Uniformity(Function function)
    : order_(block_order(function)), nest_(nesting(function)), diverges_(function.module()) {
  for (std::uint32_t i = 0; i < function.parameter_count(); ++i) diverges_[function.parameter(i)] = true;
  std::vector<Instruction> undecided;
  for (const Block block : order_.blocks())
    for (const Instruction instruction : block.instructions())
      if (visit(instruction)) undecided.push_back(instruction);
  for (int sweep = 2; sweep <= max_sweeps; ++sweep) {
    bool is_settled = true;
    for (const Block header : nest_.loops())
      header.for_each_phi([&](Phi phi) { is_settled &= !is_uniform(phi) || !result_diverges(phi, header); });
    if (is_settled) break;
    distrusts_loops_ = sweep == max_sweeps;
    std::size_t kept = 0;
    for (const Instruction instruction : undecided)
      if (visit(instruction)) undecided[kept++] = instruction;
    undecided.resize(kept);
  }
}

bool Uniformity::visit(Instruction instruction) {
  if (instruction.type()) return !(diverges_[instruction] = result_diverges(instruction, instruction.block()));
  if (instruction.next()) return false;
  note_edges(instruction.block());
  return true;
}

// A break or continue that only some invocations take splits the construct that it names.
void Uniformity::note_edges(Block block) {
  const auto choice = block.terminator().as<Choice>();
  const bool splits = choice && !is_uniform(choice.selector());
  if (splits && block.merge_instruction()) diverges_[block] = true;
  block.for_each_successor([&](Block target) {
    const Block left = nest_.continues_outer_loop(target) ? nest_.loop(target) : nest_.header_of_merge(target);
    if (!left || left == block) return;
    bool is_partial = splits;
    for (Block inner = nest_.construct(block); inner && inner != left && !is_partial; inner = nest_.construct(inner))
      is_partial = !is_uniform(inner);
    diverges_[left] |= is_partial;
  });
}

bool Uniformity::result_diverges(Instruction instruction, Block block) const {
  const Op op = instruction.op();
  bool diverges = op == Op::Phi    ? phi_diverges(block)
                  : op == Op::Load ? load_diverges(Load(instruction), block)
                                   : !follows_its_operands(op) || instruction.is_pinned();
  if (!diverges)
    instruction.for_each_operand([&](Value operand) { diverges |= !is_uniform(operand) && !operand.is(Op::Label); });
  return diverges;
}

bool Uniformity::load_diverges(Load load, Block block) const {
  const Value pointer = load.pointer();
  switch (pointer.type().storage_class()) {
    case StorageClass::Input: return !is_uniform_input(root_of(pointer)) || !is_read_only(pointer);
    case StorageClass::UniformConstant:
    case StorageClass::PushConstant: return false;
    // What is written may be read in different iterations by different invocations.
    case StorageClass::Uniform:
    case StorageClass::StorageBuffer:
    case StorageClass::PhysicalStorageBuffer:
      return !is_read_only(pointer) && (nest_.repeating_loop(block) || is_ordered_access(load));
    default: return true;
  }
}

bool Uniformity::phi_diverges(Block block) const {
  const Block loop = block.is_loop_header() ? block : nest_.is_continue_target(block) ? nest_.loop(block) : Block();
  const Block header = nest_.header_of_merge(block);
  if (!loop && !header) return true;  // where one case falls into another
  if (nest_.continues_outer_loop(block) && !is_uniform(nest_.loop(block))) return true;
  return (loop && (distrusts_loops_ || !is_uniform(loop))) || (header && !is_uniform(header));
}

}  // namespace hone::ir
