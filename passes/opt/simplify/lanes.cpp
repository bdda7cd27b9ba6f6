// Gives an operation as many components as are needed of it.
//
//   (sin(a) + b).x                   =>    sin(a.x) + b.x
//   vec2(a.x * b.x, a.y * b.y)       =>    a * b
#include "passes/opt/simplify/rewriter.hpp"

namespace hone::passes {
namespace {

using namespace ir;

constexpr int max_depth = 8;

// A vector of a type that may only be stored is converted whole, and has no lanes to take.
bool works_by_lane(Value operation) {
  if (!has_trait(operation.op(), trait::componentwise) || is_opaque(operation)) return false;
  bool is_plain = operation.type().is_plain_data();
  operation.for_each_operand([&](Value operand) { is_plain &= operand.type().is_plain_data(); });
  return is_plain;
}

// The vector whose components, in order, are this operand of each part; null if there is none.
Value vector_of_operands(Construct construct, std::uint32_t position) {
  Value vector;
  for (std::uint32_t lane = 0; lane < construct.part_count(); ++lane) {
    const auto taken = construct.part(lane).operand(position).as<Extract>();
    if (!taken || taken.depth() != 1 || taken.index() != lane || is_opaque(taken) ||
        (vector && vector != taken.composite()))
      return {};
    vector = taken.composite();
  }
  return vector.type().is_vector() && vector.type().components() == construct.part_count() ? vector : Value();
}

bool serves_only(Rewriter& rewriter, Value whole, Extract extract) {
  return works_by_lane(whole) && whole.type().is_vector() && rewriter.has_one_use(whole) &&
         whole.block() == extract.block() && is_transparent(whole, extract);
}

Value lane_of(Rewriter& rewriter, Value whole, Extract extract, int depth) {
  Builder& builder = rewriter.builder;
  if (!whole.type().is_vector()) return whole;
  if (depth == max_depth || !serves_only(rewriter, whole, extract)) return builder.extract(whole, extract.index());
  Values operands;
  whole.for_each_operand([&](Value operand) { operands.push_back(lane_of(rewriter, operand, extract, depth + 1)); });
  Builder standing_in = builder;
  standing_in.flags |= whole.flags();
  return standing_in.compute(whole.is(Op::VectorTimesScalar) ? Op::FMul : whole.op(), whole.type().scalar(), operands);
}

}  // namespace

Value compute_one_lane(Rewriter& rewriter, Extract extract) {
  if (extract.depth() != 1 || !serves_only(rewriter, extract.composite(), extract)) return {};
  return lane_of(rewriter, extract.composite(), extract, 0);
}

Value compute_lanes_together(Rewriter& rewriter, Construct construct) {
  const Value first = construct.part_count() > 1 ? construct.part(0) : Value();
  // The offset and count of a bit field are scalars also for a vector.
  if (!first || !works_by_lane(first) || first.operand_count() > 2 || !construct.has_a_part_for_each_element() ||
      !is_transparent(first, construct))
    return {};
  for (std::uint32_t lane = 0; lane < construct.part_count(); ++lane) {
    const Value part = construct.part(lane);
    if (!part.is(first.op()) || part.flags() != first.flags() || part.is_pinned() ||
        part.block() != construct.block() || !rewriter.has_one_use(part))
      return {};
  }
  Values operands;
  for (std::uint32_t position = 0; position < first.operand_count(); ++position) {
    operands.push_back(vector_of_operands(construct, position));
    if (!operands.back()) return {};
  }
  rewriter.builder.flags |= first.flags();
  return rewriter.builder.compute(first.op(), construct.type(), operands);
}

}  // namespace hone::passes
