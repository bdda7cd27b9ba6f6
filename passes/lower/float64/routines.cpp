#include "passes/lower/float64/routines.hpp"

namespace hone::passes::float64 {
namespace {

Type result_type(WordBuilder& builder, Routine routine) {
  using enum Routine;
  if (routine == equal || routine == less || routine == at_most) return builder.module.bool_type();
  if (routine == take_power) return builder.module.vector_type(builder.uint, 3);
  const bool is_word =
      routine == to_single || routine == to_single_toward_zero || routine == to_odd_single || routine == to_word;
  return is_word ? builder.uint : builder.uvec2;
}

Value expand(WordBuilder& builder, Routine routine, std::span<const Value> arguments, Rounding rounding) {
  std::array<Pair, 3> operands;
  for (std::size_t i = 0; i < arguments.size(); ++i)
    operands.at(i) =
        arguments[i].type().is_vector() ? as_pair(builder, arguments[i]) : zero_extend(builder.wrap(arguments[i]));
  const auto [a, b, c] = operands;
  switch (routine) {
    case Routine::add: return as_argument(add(a, b, rounding));
    case Routine::multiply: return as_argument(multiply(a, b, rounding));
    case Routine::multiply_add: return as_argument(multiply_add(a, b, c, rounding));
    case Routine::divide: return as_argument(divide(a, b, rounding));
    case Routine::square_root: return as_argument(square_root(a, rounding));
    case Routine::equal: return is_equal(a, b).value;
    case Routine::less:
    case Routine::at_most: return is_less(a, b, routine == Routine::at_most).value;
    case Routine::minimum:
    case Routine::maximum: return as_argument(extreme(a, b, routine == Routine::maximum));
    case Routine::round_even: return as_argument(round_to_whole(a, Direction::nearest_even));
    case Routine::truncate: return as_argument(round_to_whole(a, Direction::toward_zero));
    case Routine::floor: return as_argument(round_to_whole(a, Direction::down));
    case Routine::ceil: return as_argument(round_to_whole(a, Direction::up));
    case Routine::scale: return as_argument(scale(a, b.low, rounding));
    case Routine::take_power: {
      const auto [fraction, power] = take_power(a);
      return builder.construct(result_type(builder, routine), {fraction.low.value, fraction.high.value, power.value});
    }
    case Routine::from_single: return as_argument(from_single(a.low));
    case Routine::to_single: return to_single(a, Rounding::nearest_even).value;
    case Routine::to_single_toward_zero: return to_single(a, Rounding::toward_zero).value;
    case Routine::to_odd_single: return to_single(a, Rounding::to_odd).value;
    case Routine::from_unsigned_word:
    case Routine::from_signed_word: return as_argument(from_word(a.low, routine == Routine::from_signed_word));
    case Routine::from_unsigned_pair:
    case Routine::from_signed_pair: return as_argument(from_integer(a, routine == Routine::from_signed_pair, rounding));
    case Routine::to_word: return to_word(a).value;
    default: return as_argument(to_integer(a));
  }
}

}  // namespace

ir::Function Routines::define(Routine routine, std::span<const Value> arguments) {
  ir::SmallVector<Type> types;
  for (const Value argument : arguments) types.push_back(argument.type());
  const ir::Function function = builder.module.add_function(result_type(builder, routine), types);
  WordBuilder body = builder;
  body.cursor = ir::Cursor::after_block(builder.module.add_block(function));
  body.location = 0;
  body.flags = 0;
  Values parameters;
  for (Word i = 0; i < function.parameter_count(); ++i) parameters.push_back(function.parameter(i));
  body.emit(Op::ReturnValue, {}, {expand(body, routine, parameters, rounding_)});
  return function;
}

Value Routines::call(Routine routine, std::initializer_list<Value> arguments) {
  // These two keep their float estimates, which are not folded.
  const bool folds = routine != Routine::divide && routine != Routine::square_root;
  if (folds && std::ranges::all_of(arguments, &Value::is_constant))
    return expand(builder, routine, arguments, rounding_);

  ir::Function& function = functions_.at(static_cast<std::size_t>(routine));
  // With one caller it is inlined. With more, one copy serves them all.
  if (function)
    function.set_control(spv::FunctionControlMask::DontInline);
  else
    function = define(routine, arguments);
  return builder.emit(Op::FunctionCall, function.type(), Operands{function}.add_ids(arguments));
}

Value as_argument(Pair pair) { return join(pair, pair.builder().uvec2); }

Pair as_pair(WordBuilder& builder, Value result) {
  return {builder.wrap(builder.extract(result, 0)), builder.wrap(builder.extract(result, 1))};
}

Real Real::constant(double number) const {
  return with(pair_constant(routines->builder, ir::encode_float(number, 64)));
}

Real Real::after(Routine routine, Real second) const {
  return result_of(routine, {as_argument(bits), as_argument(second.bits)});
}

Real Real::result_of(Routine routine, std::initializer_list<Value> arguments) const {
  return with(as_pair(routines->builder, routines->call(routine, arguments)));
}

Expr Real::compared(Routine routine, Real second) const {
  return routines->builder.wrap(routines->call(routine, {as_argument(bits), as_argument(second.bits)}));
}

}  // namespace hone::passes::float64
