// What the rewrites of opt_simplify share. Each looks at one instruction and gives the value that replaces it,
// built just before it, or null.
#pragma once

#include "ir/analysis/structure.hpp"
#include "ir/builder.hpp"

namespace hone::passes {

struct Rewriter {
  explicit Rewriter(ir::Module& target) : module(target), builder(target), uses(target) {}

  // An estimate: good for deciding whether a rewrite pays, never whether it is right.
  [[nodiscard]] bool has_one_use(ir::Value value) const { return uses.get(value) <= 1; }

  // Whether the work of `inner` may be done by its only user instead, which must not be in a loop of its own.
  [[nodiscard]] bool may_absorb(ir::Value inner, ir::Instruction user) const {
    if (!has_one_use(inner)) return false;
    if (!inner.block() || inner.block() == user.block()) return true;
    const ir::Block loop = ir::nesting(user.block().function()).repeating_loop(user.block());
    return !loop || loop.index() <= inner.block().index();
  }

  ir::Module& module;
  ir::Builder builder;
  ir::IdMap<std::uint32_t> uses;
};

inline bool is_exact(ir::Instruction instruction) {
  return instruction.module().float_rules.keeps_exact(instruction.op(), instruction.flags());
}

// Whether a value's uses must go on naming it, and not what it was made of.
inline bool is_opaque(ir::Value value) { return value.is_pinned() || value.has_flag(ir::flag::non_uniform); }

// Whether a rewrite of `outer` may take `inner` apart.
inline bool is_transparent(ir::Value inner, ir::Value outer) {
  using namespace ir::flag;
  return !is_opaque(inner) && !((inner.flags() ^ outer.flags()) & (relaxed_precision | fast_math_mode));
}

// The scalar that a vector was built by repeating; null if there is none.
ir::Value repeated_scalar(ir::Value vector);

// Turns an image instruction's Offset that is constant into a ConstOffset, in place.
bool mark_constant_offset(ir::Instruction access);

ir::Value apply_algebraic_rules(Rewriter& rewriter, ir::Instruction instruction);
ir::Value simplify_composite(Rewriter& rewriter, ir::Instruction instruction);
ir::Value simplify_vector(Rewriter& rewriter, ir::Instruction instruction);
ir::Value compute_one_lane(Rewriter& rewriter, ir::Extract extract);
ir::Value compute_lanes_together(Rewriter& rewriter, ir::Construct construct);
ir::Value simplify_conversion(Rewriter& rewriter, ir::Instruction instruction);
ir::Value simplify_arithmetic(Rewriter& rewriter, ir::Instruction instruction);

}  // namespace hone::passes
