// The arithmetic of binary64.hpp as functions of the module, and doubles as C++ numbers that call them.
#pragma once

#include <vector>

#include "passes/lower/float64/binary64.hpp"

namespace hone::passes::float64 {

// clang-format off
enum class Routine : std::uint8_t {
  add, multiply, multiply_add, divide, square_root, equal, less, at_most, minimum, maximum,
  round_even, truncate, floor, ceil, scale, take_power,
  from_single, to_single, to_single_toward_zero, to_odd_single,
  from_unsigned_word, from_signed_word, from_unsigned_pair, from_signed_pair, to_word, to_pair,
  count,
};
// clang-format on

class Routines {
 public:
  Routines(WordBuilder& target, Rounding rounding) : builder(target), rounding_(rounding) {}

  // Pairs are passed and given as a uvec2. take_power gives a uvec3, with the power last.
  Value call(Routine routine, std::initializer_list<Value> arguments);

  WordBuilder& builder;

 private:
  ir::Function define(Routine routine, std::span<const Value> arguments);

  Rounding rounding_;
  std::array<ir::Function, static_cast<std::size_t>(Routine::count)> functions_;
};

Value as_argument(Pair pair);
Pair as_pair(WordBuilder& builder, Value result);

// Each operation is rounded by itself.
struct Real {
  Routines* routines = nullptr;
  Pair bits;

  [[nodiscard]] Real with(Pair other) const { return {routines, other}; }
  [[nodiscard]] Real constant(double number) const;
  [[nodiscard]] Real after(Routine routine) const { return result_of(routine, {as_argument(bits)}); }
  [[nodiscard]] Real after(Routine routine, Real second) const;
  [[nodiscard]] Real result_of(Routine routine, std::initializer_list<Value> arguments) const;
  [[nodiscard]] Expr compared(Routine routine, Real second) const;
};

inline Real operator-(Real a) { return a.with(negated(a.bits)); }
inline Real operator+(Real a, Real b) { return a.after(Routine::add, b); }
inline Real operator-(Real a, Real b) { return a + -b; }
inline Real operator*(Real a, Real b) { return a.after(Routine::multiply, b); }
inline Real operator/(Real a, Real b) { return a.after(Routine::divide, b); }
inline Expr operator<(Real a, Real b) { return a.compared(Routine::less, b); }
inline Real choose(Expr condition, Real a, Real b) { return a.with(select(condition, a.bits, b.bits)); }

// A scalar, a vector, or a matrix column after column.
using Reals = ir::SmallVector<Real, 4>;

// Null unless the opcode is a geometric function or a product of vectors or matrices. `rows` are the first operand's.
std::optional<Reals> linear_algebra(Op op, std::span<const Reals> operands, Word rows);

}  // namespace hone::passes::float64
