// Reads a local array or struct that is a mere copy from where it was copied, as long as that has not changed.
//
//   mat4 palette[128] = rig.joints;
//   m = palette[i];                    =>    m = rig.joints[i];
#include "ir/analysis/variable_uses.hpp"
#include "ir/pass.hpp"
#include "passes/opt/memory/origin.hpp"
#include "passes/passes.hpp"

namespace hone::passes {
namespace {

using namespace ir;
using Kind = VariableUse::Kind;

// A smaller copy fits in registers, where a loop reads it faster than from memory that others can write.
constexpr std::uint32_t max_cached_scalars = 64;
// Instructions searched for writes in one function, which keeps the pass linear.
constexpr std::int64_t max_searched = 1 << 18;

struct Uses {
  std::vector<Store> stores;
  std::vector<Load> loads;
  bool is_excluded = false;
};

bool may_change(Instruction instruction, Value pointer) {
  const Op op = instruction.op();
  if (is_terminator(op) || !has_side_effects(instruction)) return false;
  if (op == Op::Store && !is_ordered_access(instruction)) return may_alias(Store(instruction).pointer(), pointer);
  bool result = !is_invocation_private(pointer) || !is_known(op);
  instruction.for_each_operand(
      [&](Value operand) { result |= operand.type() && operand.type().is_pointer() && may_alias(operand, pointer); });
  return result;
}

class CopyForwarder {
 public:
  CopyForwarder(Function function, VariableNumbering& numbers) : function_(function), numbers_(numbers) {}

  bool run() {
    std::vector<Variable> locals = locals_of(function_);
    std::erase_if(locals, [](Variable local) {
      return !local.is(Op::Variable) || !local.data_type().is_aggregate() || local.initializer() || local.is_pinned();
    });
    if (locals.empty()) return false;
    numbers_.assign(std::move(locals));
    uses_.resize(numbers_.size());
    for_each_variable_use(
        function_,
        [&](Value variable) { return numbers_.contains(variable) && !uses_[numbers_[variable]].is_excluded; },
        [&](const VariableUse& use) { note(use); }, numbers_.size());
    bool progress = false;
    for (const Variable variable : numbers_.variables()) progress |= forward(variable, uses_[numbers_[variable]]);
    return progress;
  }

 private:
  // One block fills the copy, before anything reads it.
  void note(const VariableUse& use) {
    Uses& uses = uses_[numbers_[use.variable]];
    const Block filled = uses.stores.empty() ? Block() : uses.stores[0].block();
    const Block block = use.user.block();
    if (use.kind == Kind::store) {
      uses.is_excluded = !uses.loads.empty() || (filled && filled != block);
      uses.stores.emplace_back(use.user);
    } else if (use.kind == Kind::load) {
      const Block loop = filled ? nesting(function_).repeating_loop(filled) : Block();
      uses.is_excluded = !filled || !dominance(function_).dominates(filled, block) || use.user.is_pinned() ||
                         (loop && block.index() >= loop.merge().index());
      uses.loads.emplace_back(use.user);
    } else {
      uses.is_excluded = use.kind == Kind::other;
    }
  }

  bool forward(Variable variable, const Uses& uses) {
    if (uses.is_excluded || uses.loads.empty()) return false;
    const std::optional<Origin> origin = find_origin(variable, uses.stores);
    if (!origin || !std::ranges::all_of(uses.loads, [&](Load load) { return can_read_there(load, *origin); }))
      return false;
    const Value source = origin->place.root();
    if (!is_read_only(source) && !stays_unchanged(variable, *origin, uses.loads)) return false;

    for (const Load load : uses.loads) {
      Builder builder = Builder::replacing(load);
      MemoryOperands memory = origin->loads[0].memory_operands();
      if (memory.alignment) memory.alignment = std::min(memory.alignment, std::max(load.type().width() / 8, 1U));
      load.replace_with(builder.load(same_part(load, *origin).pointer(builder), memory));
    }
    for (const Store store : uses.stores) store.erase();
    // Its list of uses is out of date now.
    if (numbers_.contains(source)) uses_[numbers_[source]].is_excluded = true;
    return true;
  }

  static Deref same_part(Load load, const Origin& origin) {
    Deref part = origin.place;
    const Deref path(load.pointer());
    for (const DerefStep& step : path.steps()) part = part.element(step.index);
    return part;
  }

  static bool can_read_there(Load load, const Origin& origin) {
    const Deref path(load.pointer());
    const StorageClass storage = origin.place.root().type().storage_class();
    // Push constants may only be indexed alike in all invocations.
    const auto is_constant = [](const DerefStep& step) { return step.index.is_constant(); };
    if (storage == StorageClass::PushConstant && !std::ranges::all_of(path.steps(), is_constant)) return false;
    if (storage == StorageClass::PhysicalStorageBuffer && !load.type().width()) return false;
    return same_part(load, origin).type() == load.type();
  }

  // Every path from the original loads to a read lies between them in the block order, or in a loop around the read.
  bool stays_unchanged(Variable variable, const Origin& origin, std::span<const Load> reads) {
    const Nesting& nest = nesting(function_);
    const Block start = origin.loads[0].block();
    if (std::ranges::any_of(origin.loads, [&](Load load) { return load.block() != start; })) return false;
    const Value source = origin.place.root();
    Instruction last = reads.back();
    for (const Load read : reads) {
      for (Block loop = nest.repeating_loop(read.block()); loop && loop.index() > start.index();
           loop = nest.loop(loop)) {
        if (!is_invocation_private(source) && variable.data_type().scalar_count() <= max_cached_scalars) return false;
        if (loop.merge().index() > last.block().index())
          last = block_order(function_).construct(loop).back().terminator();
      }
    }
    bool has_begun = false;
    for (const Block block : block_order(function_).blocks().subspan(start.index())) {
      for (const Instruction instruction : block.instructions()) {
        if (instruction == last) return true;
        if (!is_debug(instruction.op()) && ++searched_ > max_searched) return false;
        has_begun = has_begun || (instruction.is(Op::Load) && std::ranges::count(origin.loads, instruction));
        if (has_begun && may_change(instruction, source)) return false;
      }
    }
    return false;
  }

  Function function_;
  VariableNumbering& numbers_;
  std::vector<Uses> uses_;
  std::int64_t searched_ = 0;
};

}  // namespace

bool opt_forward_copies(Module& module) {
  VariableNumbering numbers;
  return for_each_function(module, Preserves::control_flow,
                           [&](Function function) { return CopyForwarder(function, numbers).run(); });
}

}  // namespace hone::passes
