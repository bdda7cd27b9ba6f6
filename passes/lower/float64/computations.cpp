// Visits the instructions that compute with doubles, and expands each one component at a time.
#include "ir/pass.hpp"
#include "passes/lower/float64/steps.hpp"
#include "passes/lower/second_results.hpp"

namespace hone::passes::float64 {
namespace {

Type scalar_of(Type type) { return (type.is(Op::TypeMatrix) ? type.element() : type).scalar(); }

bool touches_doubles(Instruction instruction) {
  bool result = doubles(scalar_of(instruction.type()));
  instruction.for_each_operand([&](Value operand) { result |= doubles(scalar_of(operand.type())); });
  return result;
}

// The set numbers minimum, maximum and median from 1, each for float, unsigned and signed.
Word trinary_number(Instruction instruction) { return extended_number(instruction, "SPV_AMD_shader_trinary_minmax"); }

Real minimum(Real a, Real b) { return a.after(Routine::minimum, b); }
Real maximum(Real a, Real b) { return a.after(Routine::maximum, b); }

std::optional<Expr> comparison(Op op, Real a, Real b) {
  const auto at_most = [](Real x, Real y) { return x.compared(Routine::at_most, y); };
  const auto differ = [&] {
    const Expr is_below = a < b;
    return either(is_below, b < a);
  };
  switch (op) {
    case Op::IsNan: return is_nan(magnitude(a.bits));
    case Op::IsInf: return is_infinite(magnitude(a.bits));
    case Op::FOrdEqual: return a.compared(Routine::equal, b);
    case Op::FUnordNotEqual: return !a.compared(Routine::equal, b);
    case Op::FOrdNotEqual: return differ();
    case Op::FUnordEqual: return !differ();
    case Op::FOrdLessThan: return a < b;
    case Op::FUnordGreaterThanEqual: return !(a < b);
    case Op::FOrdGreaterThan: return b < a;
    case Op::FUnordLessThanEqual: return !(b < a);
    case Op::FOrdLessThanEqual: return at_most(a, b);
    case Op::FUnordGreaterThan: return !at_most(a, b);
    case Op::FOrdGreaterThanEqual: return at_most(b, a);
    case Op::FUnordLessThan: return !at_most(b, a);
    default: return {};
  }
}

Real smooth_step(Real low, Real high, Real x) {
  const Real distance = x - low;
  const Real t = minimum(maximum(distance / (high - low), x.constant(0)), x.constant(1));
  const Real square = t * t;
  return square * (x.constant(3) - (t + t));
}

Real trinary(Word number, Real a, Real b, Real c) {
  if (number <= 3) return minimum(minimum(a, b), c);
  if (number <= 6) return maximum(maximum(a, b), c);
  const Real least = minimum(a, b);
  return maximum(least, minimum(maximum(a, b), c));
}

std::optional<Real> arithmetic(Instruction instruction, Real a, Real b, Real c) {
  switch (instruction.op()) {
    case Op::FNegate: return -a;
    case Op::FAdd: return a + b;
    case Op::FSub: return a - b;
    case Op::FMul: return a * b;
    case Op::FDiv: return a / b;
    case Op::FRem: return a - b * (a / b).after(Routine::truncate);
    case Op::FMod: return a - b * (a / b).after(Routine::floor);
    case Op::FmaKHR:
    case Op::GlslFma:
      return a.result_of(Routine::multiply_add, {as_argument(a.bits), as_argument(b.bits), as_argument(c.bits)});
    case Op::GlslSqrt: return a.after(Routine::square_root);
    case Op::GlslInverseSqrt: return a.constant(1) / a.after(Routine::square_root);
    case Op::GlslFAbs: return a.with(magnitude(a.bits));
    case Op::GlslFSign: {
      const Real one = a.with(with_sign(a.constant(1).bits, sign_of(a.bits)));
      return choose(is_zero(magnitude(a.bits)), a, one);
    }
    case Op::GlslRound:
    case Op::GlslRoundEven: return a.after(Routine::round_even);
    case Op::GlslTrunc: return a.after(Routine::truncate);
    case Op::GlslFloor: return a.after(Routine::floor);
    case Op::GlslCeil: return a.after(Routine::ceil);
    case Op::GlslFract: return a - a.after(Routine::floor);
    case Op::GlslFMin:
    case Op::GlslNMin: return minimum(a, b);
    case Op::GlslFMax:
    case Op::GlslNMax: return maximum(a, b);
    case Op::GlslFClamp:
    case Op::GlslNClamp: return minimum(maximum(a, b), c);
    case Op::GlslFMix: {
      const Real from_first = a * (a.constant(1) - c);
      return from_first + b * c;
    }
    case Op::GlslStep: return choose(b < a, a.constant(0), a.constant(1));
    case Op::GlslSmoothStep: return smooth_step(a, b, c);
    case Op::ExtInst: return trinary(trinary_number(instruction), a, b, c);
    default: return {};
  }
}

class Computations {
 public:
  Computations(WordBuilder& builder, const FloatModes& modes)
      : builder_(builder),
        modes_(modes),
        routines_(builder, modes.of_doubles.rounds_toward_zero ? Rounding::toward_zero : Rounding::nearest_even) {}

  // Null for an instruction that only moves doubles, or that is changed in place.
  Value lower(Instruction instruction) {
    const Op op = instruction.op();
    const Type type = instruction.type();
    if (const Value combined = lower_subgroup_computation(routines_, instruction)) return combined;
    if (class_of(op) == spirv::OpcodeClass::image) doubles.refuse(instruction, "Hone knows no 32-bit form of it");
    if (op == Op::Select) return doubles(type) ? lower_select(ir::Select(instruction)) : Value();
    if (op == Op::GlslPackDouble2x32 || op == Op::GlslUnpackDouble2x32)
      return builder_.bitcast(type, ir::Unary(instruction).source());
    const bool is_computation = ir::has_trait(op, ir::trait::componentwise | ir::trait::costly) || is_glsl(op) ||
                                op == Op::Dot || op == Op::Transpose || trinary_number(instruction);
    if (!is_computation) return {};

    require_agreement(instruction, modes_.of_doubles);
    switch (op) {
      case Op::FConvert: return doubles(type) ? compose(type, reals_of(instruction.operand(0))) : narrow(instruction);
      case Op::ConvertSToF:
      case Op::ConvertUToF: return from_integers(instruction);
      case Op::ConvertFToS:
      case Op::ConvertFToU: return to_integers(instruction);
      case Op::GlslLdexp: return lower_ldexp(ir::Binary(instruction));
      case Op::GlslModf:
      case Op::GlslModfStruct:
      case Op::GlslFrexp:
      case Op::GlslFrexpStruct: return take_apart(instruction);
      // Only its ratio of indices is a double.
      case Op::GlslRefract: return doubles(type) ? compute(instruction) : narrow_ratio(instruction);
      default: return compute(instruction);
    }
  }

 private:
  static void require_agreement(Instruction instruction, const FloatMode& mode) {
    if (mode.is_disputed)
      doubles.refuse(instruction,
                     "the entry points differ in their rounding or denormal modes; put each in a module of its own");
  }

  [[nodiscard]] Pair flushed(Pair a) const {
    if (!modes_.of_doubles.flushes_denormals) return a;
    const Pair zero{builder_.word(0), sign_of(a)};
    return select(equal(a.high & infinity_word, 0), zero, a);
  }

  Real real(Pair bits) { return {&routines_, bits}; }
  Real result_of(Routine routine, Value argument) { return real({}).result_of(routine, {argument}); }
  Type singles(Type shape) { return builder_.module.vector_type(builder_.module.float_type(32), shape.components()); }

  // Floats of any width, as doubles.
  Reals reals_of(Value value) {
    const Type type = value.type();
    Reals reals;
    if (type.is(Op::TypeMatrix)) {
      for (Word column = 0; column < type.length(); ++column) reals.append(reals_of(builder_.extract(value, column)));
      return reals;
    }
    // A vector of a type that the module may only store can be converted, but not taken apart.
    if (type.width() < 32) value = builder_.compute(Op::FConvert, singles(type), {value});
    for (Word lane = 0; lane < type.components(); ++lane) {
      const Value scalar = lane_of(builder_, value, lane);
      reals.push_back(doubles(type) ? real(flushed(split(builder_, scalar)))
                                    : result_of(Routine::from_single, builder_.bitcast(builder_.uint, scalar)));
    }
    return reals;
  }

  Value compose(Type type, const Reals& reals, Word first = 0) {
    if (!type.is(Op::TypeMatrix))
      return from_lanes(builder_, type,
                        [&](Word lane) { return join(flushed(reals[first + lane].bits), type.scalar()); });
    Values columns;
    for (Word column = 0; column < type.length(); ++column)
      columns.push_back(compose(type.element(), reals, first + column * type.element().components()));
    return builder_.construct(type, columns);
  }

  Value compute(Instruction instruction) {
    const Type type = instruction.type();
    const std::uint32_t first = instruction.is(Op::ExtInst) ? ir::Extended::first_argument : 0;
    std::vector<Reals> operands;
    for (std::uint32_t i = first; i < instruction.operand_count(); ++i)
      operands.push_back(reals_of(instruction.operand(i)));
    const Type shape = instruction.operand(first).type();
    const Word rows = (shape.is(Op::TypeMatrix) ? shape.element() : shape).components();
    if (shape.is(Op::TypeMatrix) && rows > 4) throw ir::InvalidModule("a matrix has more than four rows");
    if (const std::optional<Reals> whole = linear_algebra(instruction.op(), operands, rows))
      return compose(type, *whole);

    operands.resize(3, Reals(operands[0]));
    return from_lanes(builder_, type, [&](Word lane) {
      const Real a = operands[0][lane];
      const Real b = operands[1][lane];
      if (const std::optional<Expr> truth = comparison(instruction.op(), a, b)) return truth->value;
      const std::optional<Real> result = arithmetic(instruction, a, b, operands[2][lane]);
      if (!result) doubles.refuse(instruction, "Vulkan does not define it for doubles");
      return join(flushed(result->bits), type.scalar());
    });
  }

  Value lower_select(ir::Select choice) {
    return from_lanes(builder_, choice.type(), [&](Word lane) {
      const Expr condition = builder_.wrap(lane_of(builder_, choice.condition(), lane));
      const Pair if_true = split(builder_, lane_of(builder_, choice.if_true(), lane));
      const Pair if_false = split(builder_, lane_of(builder_, choice.if_false(), lane));
      return join(select(condition, if_true, if_false), choice.type().scalar());
    });
  }

  // For a narrower float they are rounded to odd, so that the device's conversion makes the only rounding that shows.
  Value to_singles(Instruction user, Value value, Word width) {
    const FloatMode& mode = modes_.of_singles;
    if (width == 32) require_agreement(user, mode);
    const Routine routine = width < 32                ? Routine::to_odd_single
                            : mode.rounds_toward_zero ? Routine::to_single_toward_zero
                                                      : Routine::to_single;
    const Reals reals = reals_of(value);
    const Type type = singles(value.type());
    return from_lanes(builder_, type, [&](Word lane) {
      Expr bits = builder_.wrap(routines_.call(routine, {as_argument(reals[lane].bits)}));
      if (mode.flushes_denormals) {
        const Expr is_small = equal(bits & 0x7f800000, 0);
        bits = select(is_small, bits & sign_bit, bits);
      }
      return builder_.bitcast(type.scalar(), bits.value);
    });
  }

  Value narrow(Instruction conversion) {
    const Word width = conversion.type().width();
    const Value result = to_singles(conversion, ir::Unary(conversion).source(), width);
    if (width == 32) return result;
    ir::Unary(conversion).set_source(result);
    return {};
  }

  Value narrow_ratio(Instruction refraction) {
    refraction.set_operand(2, to_singles(refraction, refraction.operand(2), 32));
    return {};
  }

  Value from_integers(Instruction conversion) {
    const bool is_signed = conversion.is(Op::ConvertSToF);
    const Value source = ir::Unary(conversion).source();
    return from_lanes(builder_, conversion.type(), [&](Word lane) {
      const Pair words = split(builder_, lane_of(builder_, source, lane), is_signed);
      const Real result =
          source.type().width() == 64
              ? result_of(is_signed ? Routine::from_signed_pair : Routine::from_unsigned_pair, as_argument(words))
              : result_of(is_signed ? Routine::from_signed_word : Routine::from_unsigned_word, words.low.value);
      return join(result.bits, conversion.type().scalar());
    });
  }

  Value to_integers(Instruction conversion) {
    const Type type = conversion.type();
    const Reals reals = reals_of(ir::Unary(conversion).source());
    return from_lanes(builder_, type, [&](Word lane) {
      if (type.width() == 64) return join(reals[lane].after(Routine::to_pair).bits, type.scalar());
      const Value word = routines_.call(Routine::to_word, {as_argument(reals[lane].bits)});
      return join(zero_extend(builder_.wrap(word)), type.scalar());
    });
  }

  Value lower_ldexp(ir::Binary ldexp) {
    Reals reals = reals_of(ldexp.left());
    for (Word lane = 0; lane < reals.size(); ++lane) {
      const Expr power = saturated_exponent(split(builder_, lane_of(builder_, ldexp.right(), lane), true));
      reals[lane] = reals[lane].result_of(Routine::scale, {as_argument(reals[lane].bits), power.value});
    }
    return compose(ldexp.type(), reals);
  }

  // Modf and Frexp, whose second result is a struct's member or is stored.
  Value take_apart(Instruction instruction) {
    const Type type = instruction.type();
    const Value source = ir::Unary(instruction).source();
    const Value pointer = type.is(Op::TypeStruct) ? Value() : ir::Binary(instruction).right();
    const bool is_modf = instruction.is(Op::GlslModf) || instruction.is(Op::GlslModfStruct);
    const Type second_type = is_modf ? source.type() : pointer ? pointer.type().pointee() : type.element(1);
    if (!second_type) doubles.refuse(instruction, "it stores through an untyped pointer");
    Reals reals = reals_of(source);
    const Value second = from_lanes(builder_, second_type, [&](Word lane) {
      Real& x = reals[lane];
      if (is_modf) {
        const Real whole = x.after(Routine::truncate);
        const Pair size = magnitude((x - whole).bits);
        const Pair fraction = select(is_infinite(magnitude(x.bits)), x.constant(0).bits, size);
        x.bits = with_sign(fraction, sign_of(x.bits));
        return join(whole.bits, second_type.scalar());
      }
      const Value parts = routines_.call(Routine::take_power, {as_argument(x.bits)});
      x.bits = as_pair(builder_, parts);
      return join(sign_extend(builder_.wrap(builder_.extract(parts, 2))), second_type.scalar());
    });
    const Value first = compose(source.type(), reals);
    if (!pointer) return builder_.construct(type, {first, second});
    store_aligned(builder_, pointer, second);
    return first;
  }

  WordBuilder& builder_;
  const FloatModes& modes_;
  Routines routines_;
};

}  // namespace

void lower_computations(WordBuilder& builder, const FloatModes& modes) {
  Computations computations(builder, modes);
  ir::for_each_instruction(builder.module, ir::Preserves::control_flow, [&](ir::Builder&, Instruction instruction) {
    if (!touches_doubles(instruction)) return false;
    builder.stand_before(instruction);
    const Value result = computations.lower(instruction);
    if (result && result != instruction) builder.replace(instruction, result);
    return true;
  });
}

}  // namespace hone::passes::float64
