// Subgroup operations. Each becomes 32-bit operations of its own kind, so none needs a further subgroup feature.
#include "ir/control_flow.hpp"
#include "passes/lower/int64/operations.hpp"

namespace hone::passes::int64 {
namespace {

using spv::GroupOperation;

enum class Kind : std::uint8_t { none, move, all_equal, partition, bitwise, add, mul, umin, umax, smin, smax };

// Core SPIR-V and two extensions each have their own opcodes for arithmetic across invocations.
struct Family {
  Op add;
  Op umax;
};
constexpr Family non_uniform{Op::GroupNonUniformIAdd, Op::GroupNonUniformUMax};
constexpr Family uniform{Op::GroupIAdd, Op::GroupUMax};
constexpr Family amd{Op::GroupIAddNonUniformAMD, Op::GroupUMaxNonUniformAMD};

struct Shape {
  Kind kind = Kind::none;
  std::uint32_t value = 0;  // which operand
  Family family = non_uniform;
};

constexpr Word amd_write_invocation = 3;
Word amd_ballot_number(Instruction instruction) { return extended_number(instruction, "SPV_AMD_shader_ballot"); }

Shape shape_of(Instruction instruction) {
  using enum Op;
  // clang-format off
  switch (instruction.op()) {
    case SubgroupFirstInvocationKHR: case SubgroupReadInvocationKHR: return {Kind::move, 0};
    case GroupBroadcast: case GroupNonUniformBroadcast: case GroupNonUniformBroadcastFirst: case GroupNonUniformShuffle:
    case GroupNonUniformShuffleXor: case GroupNonUniformShuffleUp: case GroupNonUniformShuffleDown:
    case GroupNonUniformQuadBroadcast: case GroupNonUniformQuadSwap: case GroupNonUniformRotateKHR:
      return {Kind::move, 1};
    case ExtInst: return {amd_ballot_number(instruction) - 1 < amd_write_invocation ? Kind::move : Kind::none, 2};
    case SubgroupAllEqualKHR: return {Kind::all_equal, 0};
    case GroupNonUniformAllEqual: return {Kind::all_equal, 1};
    case GroupNonUniformPartitionNV: return {Kind::partition, 0};
    case GroupNonUniformBitwiseAnd: case GroupNonUniformBitwiseOr: case GroupNonUniformBitwiseXor:
    case GroupBitwiseAndKHR: case GroupBitwiseOrKHR: case GroupBitwiseXorKHR: return {Kind::bitwise, 2};
    case GroupNonUniformIAdd: return {Kind::add, 2};
    case GroupNonUniformIMul: return {Kind::mul, 2};
    case GroupNonUniformUMin: return {Kind::umin, 2};
    case GroupNonUniformUMax: return {Kind::umax, 2};
    case GroupNonUniformSMin: return {Kind::smin, 2};
    case GroupNonUniformSMax: return {Kind::smax, 2};
    case GroupFAdd: case GroupFMulKHR: case GroupFMin: case GroupFMax: return {Kind::none, 2, uniform};
    case GroupFAddNonUniformAMD: case GroupFMinNonUniformAMD: case GroupFMaxNonUniformAMD: return {Kind::none, 2, amd};
    case GroupIAdd: return {Kind::add, 2, uniform};
    case GroupIMulKHR: return {Kind::mul, 2, uniform};
    case GroupUMin: return {Kind::umin, 2, uniform};
    case GroupUMax: return {Kind::umax, 2, uniform};
    case GroupSMin: return {Kind::smin, 2, uniform};
    case GroupSMax: return {Kind::smax, 2, uniform};
    case GroupIAddNonUniformAMD: return {Kind::add, 2, amd};
    case GroupUMinNonUniformAMD: return {Kind::umin, 2, amd};
    case GroupUMaxNonUniformAMD: return {Kind::umax, 2, amd};
    case GroupSMinNonUniformAMD: return {Kind::smin, 2, amd};
    case GroupSMaxNonUniformAMD: return {Kind::smax, 2, amd};
    default: return {};
  }
  // clang-format on
}

// Which invocations' values a result combines. The partitioned operations repeat these three in the same order.
enum class Extent : std::uint8_t { all, inclusive, exclusive };

// Arithmetic across the same invocations as one instruction.
class Group {
 public:
  Group(WordBuilder& builder, Instruction instruction, Family family)
      : builder_(builder), instruction_(instruction), family_(family) {
    const Word operation = static_cast<Word>(instruction_.operation());
    constexpr auto partitioned = static_cast<Word>(GroupOperation::PartitionedReduceNV);
    is_clustered_ = operation == static_cast<Word>(GroupOperation::ClusteredReduce);
    reduction_ = is_clustered_ ? operation : operation >= partitioned ? partitioned : 0;
    extent_ = static_cast<Extent>(operation - reduction_);
    cluster_or_partition_ = instruction_.cluster_size_or_partition();
  }

  Pair combine(Kind kind, Pair value) {
    if (kind == Kind::add) return add(value);
    if (kind == Kind::mul) return fold(value, pair_constant(builder_, 1), std::multiplies());
    // Flipping bits turns each order into that of the unsigned maximum, and each identity into zero.
    const std::uint64_t reversed = kind == Kind::umin || kind == Kind::smin ? ~0ULL : 0;
    const std::uint64_t sign = kind == Kind::smin || kind == Kind::smax ? 1ULL << 63 : 0;
    const Pair flip = pair_constant(builder_, reversed ^ sign);
    return (extent_ == Extent::all ? maximum(value ^ flip) : running_maximum(value ^ flip)) ^ flip;
  }

  Pair fold(Pair value, Pair identity, const Combine& combine) {
    return is_clustered_ ? fold_clusters(value, combine) : fold_in_turn(value, identity, combine);
  }

 private:
  Expr across(Op op, Extent extent, Expr word) {
    Operands operands{instruction_.scope(), Literal(reduction_ + static_cast<Word>(extent)), word.value};
    if (cluster_or_partition_) operands.add(cluster_or_partition_);
    return builder_.wrap(builder_.emit(op, builder_.uint, operands));
  }
  Expr sum(Extent extent, Expr word) { return across(family_.add, extent, word); }
  Expr largest(Extent extent, Expr word) { return across(family_.umax, extent, word); }

  // The halves of the low word leave room for their carries. The high word may wrap.
  Pair add(Pair value) {
    const Pair outer{sum(extent_, value.low & 0xffff), sum(extent_, value.high)};
    return outer + (zero_extend(sum(extent_, value.low >> 16)) << 16);
  }

  Pair maximum(Pair value) {
    const Expr high = largest(Extent::all, value.high);
    return {largest(Extent::all, select(equal(value.high, high), value.low, 0)), high};
  }

  // Finds the high word, then each half of the low word among the invocations that tie so far. The count of records
  // that were set so far stands above each half, so that what came before the latest record cannot win.
  Pair running_maximum(Pair value) {
    Expr key = value.high;
    Expr is_tied = builder_.wrap(builder_.module.bool_constant(true));
    const std::array halves{value.low >> 16, value.low & 0xffff};
    std::array<Expr, 3> parts;
    for (std::size_t step = 0; step < parts.size(); ++step) {
      const Expr before = largest(Extent::exclusive, key);
      parts[step] = extent_ == Extent::exclusive ? before : apply(Op::GlslUMax, before, key);
      if (step == halves.size()) break;
      is_tied = both(is_tied, compare(Op::UGreaterThanEqual, key, before));
      const Expr records = sum(Extent::inclusive, select(compare(Op::UGreaterThan, key, before), 1, 0)) << 16;
      key = records | select(is_tied, halves[step], 0);
    }
    const Expr upper_half = parts[1] << 16;
    return {upper_half | (parts[2] & 0xffff), parts[0]};
  }

  // Products do not split into words, so the invocations take turns to show their factor to the others.
  Pair fold_in_turn(Pair value, Pair identity, const Combine& combine) {
    const Expr rank = sum(Extent::exclusive, builder_.word(1));
    const Expr count = sum(Extent::all, builder_.word(1));
    const ir::Loop loop = ir::insert_loop(builder_);
    const ir::Cursor after_loop = builder_.cursor;
    const auto carried = [&](Expr initial) {
      return builder_.wrap(builder_.phi(loop.header, builder_.uint, {{initial.value, loop.entry}}));
    };
    const Expr turn = carried(builder_.word(0));
    const Pair product{carried(identity.low), carried(identity.high)};

    builder_.cursor = ir::Cursor::after_block(loop.body);
    const Pair shown = select(equal(rank, turn), value, pair_constant(builder_, 0));
    const Pair factor{largest(Extent::all, shown.low), largest(Extent::all, shown.high)};
    Pair next = combine(product, factor);
    if (extent_ != Extent::all)
      next =
          select(compare(extent_ == Extent::inclusive ? Op::ULessThanEqual : Op::ULessThan, turn, rank), next, product);
    const Expr next_turn = turn + 1;
    builder_.branch_if(compare(Op::ULessThan, next_turn, count).value, loop.latch, loop.merge);
    ir::Phi(turn.value).add_entry(next_turn.value, loop.latch);
    ir::Phi(product.low.value).add_entry(next.low.value, loop.latch);
    ir::Phi(product.high.value).add_entry(next.high.value, loop.latch);
    builder_.cursor = after_loop;
    return next;
  }

  // Doubles the cluster at each step. Each half then holds one value, so the other half's is whichever of the
  // largest and the smallest is not this one's. A half with no active invocation shows in the count.
  Pair fold_clusters(Pair value, const Combine& combine) {
    constexpr Word largest_subgroup = 128;
    const Value wanted = cluster_or_partition_;
    const auto other_half = [&](Expr word) {
      const Expr most = largest(Extent::all, word);
      const Expr least = ~largest(Extent::all, ~word);
      return word ^ most ^ least;
    };
    Expr count = builder_.word(1);
    for (Word size = 2; size <= std::min<std::uint64_t>(wanted.bits().value_or(~0U), largest_subgroup); size *= 2) {
      cluster_or_partition_ = wanted.bits() ? builder_.word(size).value : spec_minimum(wanted, size);
      const Expr new_count = sum(Extent::all, builder_.word(1));
      const Pair product = combine(value, {other_half(value.low), other_half(value.high)});
      value = select(equal(new_count, count), value, product);
      count = new_count;
    }
    cluster_or_partition_ = wanted;
    return value;
  }

  // A cluster size must stay a constant, and within the subgroup size.
  Value spec_minimum(Value spec_constant, Word limit) {
    ir::Module& module = builder_.module;
    const Type type = spec_constant.type();
    const Value bound = module.constant(type, limit);
    const Value is_less =
        module.add_global(Op::SpecConstantOp, module.bool_type(), {Literal(Op::ULessThan), spec_constant, bound});
    return module.add_global(Op::SpecConstantOp, type, {Literal(Op::Select), is_less, spec_constant, bound});
  }

  WordBuilder& builder_;
  ir::GroupArithmetic instruction_;
  Family family_;
  Word reduction_ = 0;  // the GroupOperation that gives every invocation the total
  Extent extent_ = Extent::all;
  bool is_clustered_ = false;
  Value cluster_or_partition_;
};

// The same instruction on the low or the high word of one component.
Expr on_word(WordBuilder& builder, Wide wide, Instruction instruction, Word lane, Expr Pair::* half) {
  const Instruction copy = builder.module.clone(instruction);
  copy.map_operands([&](Value operand) {
    return wide(operand.type()) ? (split(builder, lane_of(builder, operand, lane)).*half).value : operand;
  });
  if (wide(copy.type())) copy.set_type(builder.uint);
  return builder.wrap(builder.insert(copy));
}

}  // namespace

Classes subgroup_class(Instruction instruction) {
  switch (shape_of(instruction).kind) {
    case Kind::none: return 0;
    case Kind::move: return op_class::subgroup_shuffle;
    case Kind::all_equal:
    case Kind::partition: return op_class::subgroup_vote;
    default: return op_class::subgroup_scan;
  }
}

Pair maximum_across(WordBuilder& builder, Instruction instruction, Pair value) {
  return Group(builder, instruction, shape_of(instruction).family).combine(Kind::umax, value);
}

Pair fold_across(WordBuilder& builder, Instruction instruction, Pair value, Pair identity, const Combine& combine) {
  return Group(builder, instruction, shape_of(instruction).family).fold(value, identity, combine);
}

Value lower_subgroup(WordBuilder& builder, Wide wide, Instruction instruction) {
  const Shape shape = shape_of(instruction);
  narrow_operands(builder, instruction, shape.value + (amd_ballot_number(instruction) == amd_write_invocation ? 2 : 1));
  const Value value = instruction.operand(shape.value);
  if (!wide(value.type())) return instruction;
  const auto on_words = [&](Word lane) {
    return Pair{on_word(builder, wide, instruction, lane, &Pair::low),
                on_word(builder, wide, instruction, lane, &Pair::high)};
  };

  if (shape.kind == Kind::all_equal || shape.kind == Kind::partition) {
    const Op intersect = shape.kind == Kind::all_equal ? Op::LogicalAnd : Op::BitwiseAnd;
    Value result;
    for (Word lane = 0; lane < value.type().components(); ++lane) {
      const Pair votes = on_words(lane);
      const Value vote = builder.binary(intersect, votes.low.value, votes.high.value);
      result = result ? builder.binary(intersect, result, vote) : vote;
    }
    return result;
  }
  return from_lanes(builder, instruction.type(), [&](Word lane) {
    const Type type = instruction.type().scalar();
    if (shape.kind == Kind::move || shape.kind == Kind::bitwise) return join(on_words(lane), type);
    const Pair words = split(builder, lane_of(builder, value, lane));
    return join(Group(builder, instruction, shape.family).combine(shape.kind, words), type);
  });
}

}  // namespace hone::passes::int64
