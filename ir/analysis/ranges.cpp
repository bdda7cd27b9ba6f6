#include "ir/analysis/ranges.hpp"

#include <bit>
#include <utility>

#include "ir/analysis/range_arithmetic.hpp"
#include "ir/deref.hpp"

namespace hone::ir {
namespace {

constexpr int max_condition_depth = 4;
constexpr std::uint64_t max_subgroup_size = 128;

// `low < high`, or `low <= high`.
struct Ordering {
  Value low;
  Value high;
  bool is_strict = false;
  bool is_signed = false;

  [[nodiscard]] Ordering negated() const { return {high, low, !is_strict, is_signed}; }
};

std::optional<Ordering> ordering_of(Instruction comparison) {
  if (!has_trait(comparison.op(), trait::compares_integers)) return {};
  const Value left = Binary(comparison).left();
  const Value right = Binary(comparison).right();
  switch (comparison.op()) {
    case Op::ULessThan: return Ordering{left, right, true, false};
    case Op::SLessThan: return Ordering{left, right, true, true};
    case Op::ULessThanEqual: return Ordering{left, right, false, false};
    case Op::SLessThanEqual: return Ordering{left, right, false, true};
    case Op::UGreaterThan: return Ordering{right, left, true, false};
    case Op::SGreaterThan: return Ordering{right, left, true, true};
    case Op::UGreaterThanEqual: return Ordering{right, left, false, false};
    case Op::SGreaterThanEqual: return Ordering{right, left, false, true};
    default: return {};
  }
}

// Only that of an entry point's own function, and only if no specialization can change it.
std::optional<std::array<Word, 3>> workgroup_size_of(Function function) {
  Module& module = function.module();
  std::optional<std::array<Word, 3>> size;
  const auto read = [&](Instruction holder, std::uint32_t first) {
    size.emplace();
    for (std::uint32_t i = 0; i < 3 && size; ++i) {
      const auto bits = holder.is_literal(first + i) ? holder.literal(first + i) : holder.operand(first + i).bits();
      if (bits.value_or(0) == 0) size.reset();
      if (size) (*size)[i] = static_cast<Word>(*bits);
    }
  };
  const auto is_this = [&](const EntryPoint& entry) { return entry.function == function.id(); };
  if (std::ranges::count_if(module.entry_points, is_this) != 1) return {};
  for (const Id id : module.execution_modes) {
    const ExecutionMode mode(module[id]);
    if (mode.entry_point() == function &&
        (mode.mode() == spv::ExecutionMode::LocalSize || mode.mode() == spv::ExecutionMode::LocalSizeId))
      read(mode, 2);
  }
  if (!size) return {};
  // A constant with this decoration takes precedence.
  for (const Id id : module.globals) {
    const Instruction global(&module, id);
    if (!global.is_annotated() || global.is_variable() ||
        global.decoration(Decoration::BuiltIn) != static_cast<Word>(spv::BuiltIn::WorkgroupSize))
      continue;
    if (global.operand_count() != 3) return {};
    read(global, 0);
  }
  return size;
}

}  // namespace

Ranges::Ranges(Function function)
    : order_(block_order(function)),
      tree_(dominance(function)),
      workgroup_size_(workgroup_size_of(function)),
      entries_(function.module()) {}

Range Ranges::of(Value value) const {
  if (const Entry entry = entries_.get(value)) return known_[entry];
  if (value.is(Op::Constant)) return Range::exactly(value.bits().value_or(0));
  const std::optional<Lanes> lanes = value.is_constant() ? lanes_of(value) : std::nullopt;
  // A vector whose length is an id has no width.
  if (!lanes) return Range::any(value.type().width() ? value.type().width() : 64);
  Range range = Range::exactly((*lanes)[0]);
  for (std::uint32_t lane = 1; lane < lanes->count; ++lane) range = either(range, Range::exactly((*lanes)[lane]));
  return range;
}

void Ranges::set(Value value, Range range) {
  entries_[value] = static_cast<Entry>(known_.size());
  known_.push_back(tightened(range));
}

void Ranges::enter(Block block) {
  for (; !open_.empty() && open_.back().first != tree_.parent(block); open_.pop_back())
    for (; undo_.size() > open_.back().second; undo_.pop_back()) entries_[undo_.back().first] = undo_.back().second;
  open_.emplace_back(block, undo_.size());
  const std::span<const Block> predecessors = order_.predecessors(block);
  if (predecessors.size() != 1) return;
  const auto branch = predecessors[0].terminator().as<ConditionalBranch>();
  if (branch && branch.if_true() != branch.if_false()) assume(branch.condition(), branch.if_true() == block, 0);
}

void Ranges::assume(Value condition, bool holds, int depth) {
  const Op op = condition.op();
  if (depth == max_condition_depth || !is_pure(op) || condition.has_flag(flag::relaxed_precision)) return;
  if (op == Op::LogicalNot) return assume(Unary(condition).source(), !holds, depth + 1);
  if (op == (holds ? Op::LogicalAnd : Op::LogicalOr))
    return condition.for_each_operand([&](Value side) { assume(side, holds, depth + 1); });
  if (op == (holds ? Op::IEqual : Op::INotEqual)) {
    for (const auto& [value, other] : Binary(condition).orders()) restrict(value, of(other).min, of(other).max);
    return;
  }
  std::optional<Ordering> order = ordering_of(condition);
  if (!order) return;
  if (!holds) order = order->negated();
  const std::uint32_t width = order->low.type().width();
  const Range low = of(order->low);
  if (order->is_signed && !low.is_non_negative(width)) return;
  const std::uint64_t greatest = std::min(of(order->high).max, low_bits(width - order->is_signed));
  if (greatest < order->is_strict || low.min > greatest - order->is_strict) return;
  restrict(order->low, low.min, greatest - order->is_strict);
  restrict(order->high, low.min + order->is_strict, greatest);
}

void Ranges::restrict(Value value, std::uint64_t min, std::uint64_t max) {
  // Each use of an undefined value may see another, and a relaxed one may have been compared in fewer bits.
  if (value.is_constant() || value.is_undefined() || value.has_flag(flag::relaxed_precision)) return;
  Range range = of(value);
  range.min = std::max(range.min, min);
  range.max = std::min(range.max, max);
  if (range.min > range.max) return;
  undo_.emplace_back(value, entries_.get(value));
  set(value, range);
}

std::optional<bool> Ranges::outcome(Instruction comparison) const {
  const std::optional<Ordering> order = ordering_of(comparison);
  const Range low = of(order ? order->low : Binary(comparison).left());
  const Range high = of(order ? order->high : Binary(comparison).right());
  if (!order) {
    const bool differ =
        low.max < high.min || high.max < low.min || (high.is_single() && (high.min & ~low.possible_bits));
    if (!differ && !(low.is_single() && high.is_single())) return {};
    return differ == comparison.is(Op::INotEqual);
  }
  const std::uint32_t width = order->low.type().width();
  if (order->is_signed && !(low.is_non_negative(width) && high.is_non_negative(width))) return {};
  if (order->is_strict ? low.max < high.min : low.max <= high.min) return true;
  if (order->is_strict ? low.min >= high.max : low.min > high.max) return false;
  return {};
}

void Ranges::define(Instruction instruction) {
  // A relaxed result may have lost its upper bits.
  if (instruction.has_flag(flag::relaxed_precision)) return;
  Range range = compute(instruction);
  range.possible_bits &= low_bits(instruction.type().width());
  set(instruction, range);
}

Range Ranges::compute(Instruction instruction) const {
  const std::uint32_t width = instruction.type().width();
  const Range any = Range::any(width);
  const auto of_all_from = [&](std::uint32_t first, std::uint32_t end, std::uint32_t step) {
    Range range = of(instruction.operand(first));
    for (std::uint32_t i = first + step; i < end; i += step) range = either(range, of(instruction.operand(i)));
    return range;
  };
  switch (const Op op = instruction.op()) {
    case Op::Load: return of_component(instruction, {});
    case Op::CompositeExtract: {
      const Extract extract(instruction);
      return extract.composite().type().is_vector() ? of_component(extract.composite(), extract.index()) : any;
    }
    case Op::Phi:
      return instruction.block().is_loop_header() ? of_counter(Phi(instruction))
                                                  : of_all_from(0, instruction.operand_count(), 2);
    case Op::Select: return of_all_from(1, 3, 1);
    case Op::CompositeConstruct: return of_all_from(0, instruction.operand_count(), 1);
    case Op::VectorShuffle:
      for (Word lane = 0; lane < instruction.type().components(); ++lane)
        if (!Shuffle(instruction).source(lane)) return any;
      [[fallthrough]];
    case Op::CompositeInsert: return of_all_from(0, 2, 1);
    case Op::Bitcast:
    case Op::UConvert:
    case Op::SConvert:
    case Op::GlslSAbs: {
      const Value source = Unary(instruction).source();
      if (!source.type().scalar().is_int() || source.type().components() != instruction.type().components()) return any;
      const Range range = of(source);
      const bool keeps_value = op == Op::Bitcast || op == Op::UConvert || range.is_non_negative(source.type().width());
      return keeps_value && range.max <= any.max ? range : any;
    }
    case Op::BitCount: return {0, Unary(instruction).source().type().width(), any.max};
    case Op::BitFieldUExtract: {
      const std::uint64_t mask =
          low_bits(static_cast<Word>(std::min<std::uint64_t>(of(instruction.operand(2)).max, width)));
      return {0, mask, mask};
    }
    case Op::GlslUClamp:
    case Op::GlslSClamp: {
      const Range low = of(instruction.operand(1));
      const Range high = of(instruction.operand(2));
      const bool is_ordered = low.max <= high.min && (op == Op::GlslUClamp || high.is_non_negative(width));
      return is_ordered ? Range{low.min, high.max, any.max} : any;
    }
    default:
      if (!has_trait(op, trait::componentwise) || instruction.operand_count() != 2) return any;
      return range_of_binary(op, of(Binary(instruction).left()), of(Binary(instruction).right()), width);
  }
}

// Of all the components if there is no lane.
Range Ranges::of_component(Value vector, std::optional<Word> lane) const {
  const auto load = vector.as<Load>();
  if (!load || load.pointer().type().storage_class() != StorageClass::Input) return of(vector);
  if (const auto chain = load.pointer().as<AccessChain>(); chain && chain.index_count() == 1 && chain.index(0).bits())
    lane = static_cast<Word>(chain.index(0).bits().value_or(0));
  const Range range = of_built_in(root_of(load.pointer()), lane);
  return range.max < low_bits(vector.type().width()) ? range : Range::any(vector.type().width());
}

Range Ranges::of_built_in(Value variable, std::optional<Word> lane) const {
  const Range any = Range::any(64);
  const auto below = [](std::uint64_t end) { return Range{0, end - 1, ~0ULL}; };
  const auto built_in = variable.decoration(Decoration::BuiltIn);
  if (!built_in) return any;
  switch (static_cast<spv::BuiltIn>(*built_in)) {
    case spv::BuiltIn::SubgroupLocalInvocationId: return below(max_subgroup_size);
    case spv::BuiltIn::SubgroupSize: return {1, max_subgroup_size, ~0ULL};
    case spv::BuiltIn::LocalInvocationId:
      if (!workgroup_size_) return any;
      return below(lane && *lane < 3 ? (*workgroup_size_)[*lane] : std::ranges::max(*workgroup_size_));
    case spv::BuiltIn::LocalInvocationIndex:
      if (!workgroup_size_) return any;
      return below(std::uint64_t{(*workgroup_size_)[0]} * (*workgroup_size_)[1] * (*workgroup_size_)[2]);
    default: return any;
  }
}

// A counter that goes up while the header finds it below a bound, and cannot wrap round on the way.
Range Ranges::of_counter(Phi phi) const {
  const Block header = phi.block();
  const std::uint32_t width = phi.type().width();
  Range range = Range::any(width);
  if (phi.entry_count() != 2) return range;
  const Value next = phi.incoming(order_.latch(header));
  if (!next.is(Op::IAdd) || Binary(next).left() != phi || next.has_flag(flag::relaxed_precision)) return range;
  const Range start = of(phi.incoming(order_.predecessors(header)[0]));
  const Range step = of(Binary(next).right());
  range.possible_bits &= ~low_bits(std::countr_zero(start.possible_bits | step.possible_bits));

  const auto test = header.terminator().as<ConditionalBranch>();
  std::optional<Ordering> order = test && test.goes_to(header.merge()) ? ordering_of(test.condition()) : std::nullopt;
  if (order && test.if_true() == header.merge()) order = order->negated();
  if (!order || order->low != phi || test.condition().has_flag(flag::relaxed_precision)) return range;
  const std::uint64_t limit = low_bits(width - order->is_signed);
  const std::uint64_t bound = std::min(of(order->high).max, limit);
  if (start.max > limit || step.max > limit || bound < order->is_strict || bound - order->is_strict > limit - step.max)
    return range;
  return {start.min, std::max(start.max, bound - order->is_strict + step.max), range.possible_bits};
}

}  // namespace hone::ir
