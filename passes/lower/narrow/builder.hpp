// How narrow values live in 32 bits.
//
// Each is carried as a word with its bits at the low end, so that moving a half never changes a NaN or a denormal.
// The high bits are anything at all: a value is extended only where they would show, and not if it is known to be
// extended already. A half that was computed is also known as a float, which the next operation takes.
//
// Until the types are rewritten, a bitcast between a narrow type and as many words marks where one becomes the other.
#pragma once

#include "passes/lower/int64/pair.hpp"
#include "passes/lower/narrow/float_modes.hpp"

namespace hone::passes::narrow {

using int64::Expr;

// What the high bits of a word are, or must be. A small positive number has both kinds.
using Extension = std::uint8_t;
namespace extension {
enum : Extension { any = 0, zero = 1, sign = 2, both = zero | sign };
}

inline Extension own_extension(Type type) { return type.is_signed() ? extension::sign : extension::zero; }

// All its members take vectors as well as scalars, and narrow types that are not lowered as well as those that are.
class NarrowBuilder : public int64::WordBuilder {
 public:
  NarrowBuilder(ir::Module& target, const Targets& what, const FloatModes& float_modes)
      : WordBuilder(target), targets(what), modes(float_modes) {}

  Type words_like(Type type) { return module.vector_type(uint, type.components()); }
  // Also for a matrix.
  Type floats_like(Type type);

  // The low 32 bits of an integer of any width, or the bits of a narrow float. Those of a constant are a constant, of
  // either kind, if they are extended.
  Expr bits(Value value, Extension wanted = extension::any);
  // The inverse. A 64-bit integer is extended as `known` says.
  Value from_bits(Expr word, Type type, Extension known = extension::any);
  [[nodiscard]] Extension extension_of(Value value) const;

  // Halves, or a matrix of them, as floats.
  Value floats(Value halves);
  // The inverse, for floats that are exactly halves.
  Value from_floats(Value exact, Type type);
  [[nodiscard]] bool knows_floats(Value halves) const { return static_cast<bool>(facts_.get(halves).floats); }
  void remember(Value value, Extension known, Value floats = {}) { facts_[value] = {known, floats}; }

  Expr float_bits(Expr real) { return wrap(bitcast(words_like(real.value.type()), real.value)); }
  Expr as_floats(Expr word) { return wrap(bitcast(floats_like(word.value.type()), word.value)); }

  const Targets& targets;
  const FloatModes modes;

 private:
  struct Facts {
    Extension extension = extension::any;
    Value floats;
  };

  Value mark(Type type, Value value);
  Expr unextended_bits(Value value);
  Value extended_spec_constant(Value constant, Extension wanted);
  Expr unpack(Expr word);
  Expr pack(Expr real);

  ir::IdMap<Facts> facts_;
};

// Rounding to halves, in floats. `toward_zero` is for a conversion that has its own mode.
Expr round_to_half(NarrowBuilder& builder, Expr real, std::optional<bool> toward_zero = {});
Expr flush_if_asked(NarrowBuilder& builder, Expr real);
// These give a float that rounds to the same half as the exact result would.
Expr sum_for_rounding(NarrowBuilder& builder, Expr a, Expr b);
Expr quotient_for_rounding(NarrowBuilder& builder, Expr a, Expr b);
Expr root_for_rounding(NarrowBuilder& builder, Expr a);
Expr double_for_rounding(NarrowBuilder& builder, Expr wide);

}  // namespace hone::passes::narrow
