#include "passes/lower/narrow/builder.hpp"

#include <cmath>

#include "ir/fold/fold.hpp"

namespace hone::passes::narrow {
namespace {

using int64::from_lanes;
using int64::lane_of;

Word mask_of(Type type) { return static_cast<Word>(ir::low_bits(type.width())); }

// A constant of `type` with convert(bits) for each component of `value`; null unless that is a constant.
template <class Convert>
Value converted_constant(Value value, Type type, Convert convert) {
  std::optional<ir::Lanes> lanes = value.is_constant() ? ir::lanes_of(value) : std::nullopt;
  if (!lanes) return {};
  for (Word i = 0; i < lanes->count; ++i) lanes->bits[i] = convert(lanes->bits[i]);
  lanes->width = 32;
  return ir::constant_from(type, *lanes);
}

}  // namespace

Type NarrowBuilder::floats_like(Type type) {
  if (!type.is(Op::TypeMatrix)) return module.vector_type(module.float_type(32), type.components());
  return Type(module.intern(Op::TypeMatrix, {}, {floats_like(type.element()), Literal(type.length())}));
}

Value NarrowBuilder::mark(Type type, Value value) {
  const Value cast = emit(Op::Bitcast, type, {value});
  cast.set_flags(0);
  return cast;
}

Extension NarrowBuilder::extension_of(Value value) const {
  const std::optional<ir::Lanes> lanes = value.is_constant() ? ir::lanes_of(value) : std::nullopt;
  if (!lanes) return targets.lowers(value.type()) ? facts_.get(value).extension : Extension{extension::zero};
  for (Word i = 0; i < lanes->count; ++i)
    if (lanes->bits[i] >> (lanes->width - 1)) return extension::zero;
  return extension::both;
}

Expr NarrowBuilder::unextended_bits(Value value) {
  const Type type = value.type();
  const Type words = words_like(type);
  if (targets.lowers(type)) {
    const bool is_marked = value.is(Op::Bitcast) && ir::Unary(value).source().type() == words;
    return wrap(is_marked ? ir::Unary(value).source() : mark(words, value));
  }
  if (type.scalar().is_int()) return wrap(compute(Op::UConvert, words, {value}));
  // Integers of this width may not be there to cast to, but a vector that fills a word is.
  const Type filled = module.vector_type(type.scalar(), 32 / type.width());
  return wrap(from_lanes(*this, words, [&](Word lane) {
    Values parts;
    parts.assign(filled.components(), module.constant(type.scalar(), 0));
    parts[0] = lane_of(*this, value, lane);
    return bitcast(uint, construct(filled, parts));
  }));
}

Value NarrowBuilder::extended_spec_constant(Value constant, Extension wanted) {
  const Type words = words_like(constant.type());
  const auto derive = [&](Op op, Value from, Word operand) {
    return module.add_global(Op::SpecConstantOp, words, {Literal(op), from, module.constant(words, operand)});
  };
  if (wanted == extension::zero) return derive(Op::BitwiseAnd, constant, mask_of(constant.type()));
  const Word unused = 32 - constant.type().width();
  return derive(Op::ShiftRightArithmetic, derive(Op::ShiftLeftLogical, constant, unused), unused);
}

Expr NarrowBuilder::bits(Value value, Extension wanted) {
  const Type type = value.type();
  const Type words = words_like(type);
  if (type.width() == 32) return wrap(bitcast(words, value));
  if (!is_narrow(type)) return wrap(compute(Op::UConvert, words, {value}));
  const auto extend = [&](std::uint64_t lane) {
    return wanted == extension::sign ? static_cast<Word>(ir::sign_extend(lane, type.width())) : lane;
  };
  if (const Value constant = converted_constant(value, words, extend)) return wrap(constant);
  if (wanted && value.is_spec_constant() && targets.lowers(type)) return wrap(extended_spec_constant(value, wanted));
  if (wanted == extension::sign && !targets.lowers(type) && type.scalar().is_int())
    return wrap(compute(Op::SConvert, words, {value}));

  const Expr word = unextended_bits(value);
  if (!wanted || (extension_of(value) & wanted)) return word;
  if (wanted == extension::zero) return word & mask_of(type);
  const Word unused = 32 - type.width();
  return apply(Op::ShiftRightArithmetic, word << unused, unused);
}

Value NarrowBuilder::from_bits(Expr word, Type type, Extension known) {
  if (type.width() == 32) return bitcast(type, word.value);
  if (targets.lowers(type)) {
    const Value value = mark(type, word.value);
    remember(value, known);
    return value;
  }
  if (type.scalar().is_int() && type.width() == 64 && known != extension::sign)
    return bitcast(
        type, compute(Op::UConvert, module.vector_type(module.int_type(64, false), type.components()), {word.value}));
  if (type.scalar().is_int())
    return compute(type.is_signed() || type.width() == 64 ? Op::SConvert : Op::UConvert, type, {word.value});
  if (!is_narrow(type)) throw ir::InvalidModule("an operation on a narrow value has a result of the wrong type");
  const Type filled = module.vector_type(type.scalar(), 32 / type.width());
  return from_lanes(*this, type,
                    [&](Word lane) { return extract(bitcast(filled, lane_of(*this, word.value, lane)), 0); });
}

Expr NarrowBuilder::unpack(Expr word) {
  const Type type = floats_like(word.value.type());
  if (!modes.avoids_packing)
    return wrap(from_lanes(*this, type, [&](Word lane) {
      const Type pair = module.vector_type(type.scalar(), 2);
      return extract(compute(Op::GlslUnpackHalf2x16, pair, {lane_of(*this, word.value, lane)}), 0);
    }));
  const Expr size = word & 0x7fff;
  const Expr denormal = exact(Op::FMul, type, {exact(Op::ConvertUToF, type, {size}), real(type, 0x1p-24)});
  const Expr shifted = size << 13;
  const Expr rebiased = shifted + int64::select(int64::compare(Op::ULessThan, size, 0x7c00), 112 << 23, 224 << 23);
  const Expr is_denormal = int64::compare(Op::ULessThan, size, 0x400);
  const Expr magnitude = int64::select(is_denormal, float_bits(denormal), rebiased);
  return as_floats(magnitude | (word & 0x8000) << 16);
}

// No rounding is left to do, so it does not matter how the device would.
Expr NarrowBuilder::pack(Expr exact_half) {
  const Type type = exact_half.value.type();
  const Expr word = float_bits(exact_half);
  if (!modes.avoids_packing) {
    const Value packed = from_lanes(*this, words_like(type), [&](Word lane) {
      const Value pair = construct(module.vector_type(type.scalar(), 2),
                                   {lane_of(*this, exact_half.value, lane), module.constant(type.scalar(), 0)});
      return compute(Op::GlslPackHalf2x16, uint, {pair});
    });
    // SwiftShader packs an infinity as a NaN, and either with bits in the other half of the word.
    const Expr is_infinite =
        int64::compare(Op::FOrdEqual, exact(Op::GlslFAbs, type, {exact_half}), real(type, INFINITY));
    return int64::select(is_infinite, word >> 16 & 0xfc00, wrap(packed));
  }
  constexpr Word smallest_normal = 113 << 23;
  const Expr size = word & 0x7fffffff;
  const Expr small = as_floats(apply(Op::GlslUMin, size, smallest_normal));
  const Expr denormal = exact(Op::ConvertFToU, words_like(type), {exact(Op::FMul, type, {small, real(type, 0x1p24)})});
  const Expr normal = apply(Op::GlslUMin, (size >> 13) - (112 << 10), 0x7c00);
  const Expr number = int64::select(int64::compare(Op::ULessThan, size, smallest_normal), denormal, normal);
  const Expr magnitude = int64::select(int64::compare(Op::UGreaterThan, size, 0x7f800000), 0x7e00, number);
  return magnitude | (word >> 16 & 0x8000);
}

Value NarrowBuilder::floats(Value halves) {
  const Type type = floats_like(halves.type());
  if (const Value known = facts_.get(halves).floats) return known;
  if (type.is(Op::TypeMatrix)) {
    Values columns;
    for (Word i = 0; i < type.length(); ++i) columns.push_back(floats(extract(halves, i)));
    return construct(type, columns);
  }
  if (!targets.lowers(halves.type())) return compute(Op::FConvert, type, {halves});
  const Value constant = converted_constant(
      halves, type, [](std::uint64_t lane) { return ir::encode_float(ir::decode_float(lane, 16), 32); });
  return flush_if_asked(*this, constant ? wrap(constant) : unpack(bits(halves))).value;
}

Value NarrowBuilder::from_floats(Value exact_halves, Type type) {
  Value result;
  if (type.is(Op::TypeMatrix)) {
    Values columns;
    for (Word i = 0; i < type.length(); ++i) columns.push_back(from_floats(extract(exact_halves, i), type.element()));
    result = construct(type, columns);
  } else {
    result = from_bits(pack(wrap(exact_halves)), type);
  }
  remember(result, extension::any, exact_halves);
  return result;
}

}  // namespace hone::passes::narrow
