#include "ir/analysis/cost.hpp"

#include <utility>

#include "ir/analysis/variable_uses.hpp"

namespace hone::ir {
namespace {

// A type of unknown length counts as this many.
constexpr std::uint32_t max_registers = 256;
constexpr std::uint32_t transcendental = 4;
constexpr std::uint32_t integer_division = 24;
constexpr std::uint32_t memory_access = 8;

std::uint32_t scalars_of(Type type) { return type ? std::min(type.scalar_count(), max_registers) : 0; }

std::uint32_t division_cost(Binary division) {
  if (division.right().is_constant()) return division.type().scalar().is_int() ? 4 : 1;
  return division.type().scalar().is_int() ? integer_division : transcendental + 1;
}

std::uint32_t load_cost(Load load) {
  switch (load.pointer().type().storage_class()) {
    case StorageClass::UniformConstant:
    case StorageClass::PushConstant: return 0;
    case StorageClass::Input:
    case StorageClass::Function:
    case StorageClass::Private: return scalars_of(load.type());
    default: return is_read_only(load.pointer()) ? 1 : memory_access;
  }
}

// Where a value is last needed: at an instruction, or to the end of a block.
struct LastUse {
  std::uint32_t block = 0;
  Id user = 0;
  std::uint32_t registers = 0;  // that it holds until then
};

IdMap<LastUse> find_last_uses(const BlockOrder& order, const Nesting& nest) {
  IdMap<LastUse> last_uses(order.blocks()[0].module());
  const auto note = [&](Value value, LastUse last, Block loop) {
    if (!value.block() || value.is(Op::Label)) return;
    // What a loop uses from outside, its next iteration needs too.
    for (; loop.index() > value.block().index(); loop = nest.loop(loop)) last = {loop.merge().index() - 1};
    LastUse& known = last_uses[value];
    if (last.block > known.block || (last.block == known.block && (known.user || !known.block))) known = last;
  };
  for (const Block block : order.blocks()) {
    const Block loop = nest.repeating_loop(block);
    for (const Instruction user : block.instructions()) {
      if (const auto phi = user.as<Phi>()) {
        for (const auto [value, from] : phi.entries()) note(value, {from.index()}, nest.repeating_loop(from));
      } else if (!is_debug(user.op())) {
        user.for_each_operand([&](Value value) { note(value, {block.index(), user.id()}, loop); });
      }
    }
  }
  return last_uses;
}

}  // namespace

std::uint32_t registers_of(Type type) {
  const std::uint32_t width = type.width();
  if (width >= 32) return (type.components() * width + 31) / 32;
  if (type.scalar().is_bool() || type.is_pointer() || !type.is_plain_data()) return 0;
  return width ? (type.components() * width + 31) / 32 : scalars_of(type);
}

std::uint32_t registers_held(Value value, const Uniformity& uniformity) {
  const bool is_scalar =
      uniformity.is_uniform(value) &&
      (value.is(Op::Load) || !value.block() || has_trait(value.op(), trait::rearranges) || !touches_floats(value));
  return is_scalar ? 0 : registers_of(value.type());
}

std::uint32_t select_cost(Type type) { return type.components() * (type.width() == 64 ? 2 : 1); }

std::uint32_t machine_cost(Instruction instruction) {
  const Op op = instruction.op();
  if (is_debug(op) || has_trait(op, trait::rearranges)) return 0;
  const std::uint32_t results =
      scalars_of(instruction.type()) * (instruction.type() && instruction.type().width() == 64 ? 2 : 1);
  const auto sources = [&] { return scalars_of(Unary(instruction).source().type()); };
  switch (op) {
    case Op::FNegate:  // these two are bits of the instruction that uses them
    case Op::GlslFAbs:
    case Op::Phi:
    case Op::Variable:
    case Op::SampledImage:
    case Op::Image:
    case Op::Branch:
    case Op::SelectionMerge:
    case Op::LoopMerge: return 0;
    case Op::Load: return load_cost(Load(instruction));
    case Op::Store: return scalars_of(Store(instruction).value().type());
    case Op::UDiv:
    case Op::SDiv:
    case Op::UMod:
    case Op::SRem:
    case Op::SMod:
    case Op::FDiv: return results * division_cost(Binary(instruction));
    case Op::Dot:
    case Op::MatrixTimesVector:
    case Op::MatrixTimesScalar: return sources();
    case Op::VectorTimesMatrix:
    case Op::MatrixTimesMatrix: return results * Unary(instruction).source().type().length();
    case Op::GlslLength:
    case Op::GlslDistance: return sources() + transcendental;
    case Op::GlslNormalize: return 2 * results + transcendental;
    case Op::GlslPow: return results * (2 * transcendental + 1);
    case Op::GlslFMix: return 2 * results;
    case Op::GlslSmoothStep: return 6 * results;
    default:
      if (class_of(op) == spirv::OpcodeClass::image) return 2 * memory_access;
      return std::max(results, 1U) * (has_trait(op, trait::costly) ? transcendental : 1);
  }
}

bool awaits_unrolling(Block block) {
  const Block loop = nesting(block.function()).repeating_loop(block);
  return loop && LoopMerge(loop.merge_instruction()).asks(spv::LoopControlMask::Unroll);
}

// Lifetimes are taken as ranges of the block order, so a value that one arm uses counts in the arms before it too.
RegisterPressure::RegisterPressure(Function function, const Uniformity& uniformity) {
  const BlockOrder& order = block_order(function);
  const Nesting& nest = nesting(function);
  IdMap<LastUse> last_uses = find_last_uses(order, nest);
  std::vector<std::uint32_t> freed_after(order.size());
  peaks_.resize(order.size());
  std::uint32_t live = 0;
  // A driver keeps what it can of the local arrays in registers.
  for (const Variable local : locals_of(function)) live += scalars_of(local.data_type());
  for (const Block block : order.blocks()) {
    std::uint32_t peak = live;
    for (const Instruction instruction : block.instructions()) {
      instruction.for_each_operand([&](Value operand) {
        LastUse& last = last_uses[operand];
        if (last.user == instruction.id()) live -= std::exchange(last.registers, 0);
      });
      LastUse& last = last_uses[instruction];
      if (!last.user && !last.block) continue;
      last.registers = registers_held(instruction, uniformity);
      live += last.registers;
      peak = std::max(peak, live);
      if (!last.user) freed_after[last.block] += last.registers;
    }
    live -= freed_after[block.index()];
    if (const Block loop = nest.repeating_loop(block)) peaks_[loop.index()] = std::max(peaks_[loop.index()], peak);
  }
  for (std::size_t i = nest.loops().size(); i-- > 0;)
    if (const Block outer = nest.loop(nest.loops()[i]))
      peaks_[outer.index()] = std::max(peaks_[outer.index()], in_loop(nest.loops()[i]));
}

}  // namespace hone::ir
