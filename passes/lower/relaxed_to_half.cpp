// Does RelaxedPrecision arithmetic in 16-bit floats, for drivers that ignore the decoration, and then drops it.
// Memory, interfaces, images and derivatives keep their 32 bits.
//
//   %p = FMul float %a %b, relaxed          %p = FMul half (FConvert %a) (FConvert %b)
//   %s = FAdd float %p %p, relaxed    =>    %s = FAdd half %p %p
//   Store %out %s                           Store %out (FConvert %s)
#include "ir/pass.hpp"
#include "passes/passes.hpp"

namespace hone::passes {
namespace {

using namespace ir;

Type scalar_of(Type type) { return (type.is(Op::TypeMatrix) ? type.element() : type).scalar(); }
bool is_single(Type type) { return scalar_of(type).is_float() && scalar_of(type).width() == 32; }

Type with_width(Type type, Word width) {
  Module& module = type.module();
  if (!type.is(Op::TypeMatrix)) return module.vector_type(module.float_type(width), type.components());
  return Type(module.intern(Op::TypeMatrix, {}, {with_width(type.element(), width), Literal(type.length())}));
}

Value convert(Builder& builder, Value value, Word width) {
  const Type type = with_width(value.type(), width);
  if (value.is_poison()) return builder.module.poison(type);
  if (!type.is(Op::TypeMatrix)) return builder.compute(Op::FConvert, type, {value});
  Values columns;
  for (Word i = 0; i < type.length(); ++i) columns.push_back(convert(builder, builder.extract(value, i), width));
  return builder.construct(type, columns);
}

bool only_moves(Op op) {
  return (has_trait(op, trait::rearranges) && op != Op::Bitcast) || DynamicComponent::matches(op) || op == Op::Phi ||
         op == Op::Select || op == Op::Transpose;
}

bool computes(Op op) {
  using enum Op;
  // clang-format off
  switch (op) {
    case ConvertSToF: case ConvertUToF: case FNegate: case FAdd: case FSub: case FMul: case FDiv: case FMod: case FRem:
    case VectorTimesScalar: case MatrixTimesScalar: case VectorTimesMatrix: case MatrixTimesVector:
    case MatrixTimesMatrix: case OuterProduct: case Dot: return true;
    case GlslUnpackSnorm2x16: case GlslUnpackUnorm2x16: case GlslUnpackHalf2x16: case GlslUnpackSnorm4x8:
    case GlslUnpackUnorm4x8: return false;
    default: return is_glsl(op) && is_pure(op);
  }
  // clang-format on
}

class Narrower {
 public:
  explicit Narrower(Module& module) : is_half_(module) {}

  bool run(Function function) {
    converted_.clear();
    std::vector<Instruction> code;
    bool progress = false;
    for (const Block block : block_order(function).blocks()) {
      for (const Instruction instruction : block.instructions()) {
        if (!is_debug(instruction.op())) code.push_back(instruction);
        progress |= is_half_[instruction] = should_be_half(instruction);
      }
    }
    if (!progress) return false;
    function.module().add_capability(Capability::Float16);
    function.module().forget_type_summaries();
    for (const Instruction instruction : code)
      if (is_half_.get(instruction)) instruction.set_type(with_width(instruction.type(), 16));
    for (const Instruction user : code) {
      user.map_operands([&](Value operand) {
        const bool differs = is_half_.get(user) ? is_single(operand.type()) : is_half_.get(operand);
        return differs ? converted(operand, function) : operand;
      });
    }
    return true;
  }

 private:
  // What only moves halves about follows them, even without the decoration.
  [[nodiscard]] bool should_be_half(Instruction instruction) const {
    const Op op = instruction.op();
    if (!is_single(instruction.type()) || instruction.is_pinned() || (!only_moves(op) && !computes(op))) return false;
    bool takes_only_halves = true;
    bool takes_an_aggregate = false;
    instruction.for_each_operand([&](Value operand) {
      takes_only_halves &= !is_single(operand.type()) || is_half_.get(operand);
      takes_an_aggregate |= !operand.is(Op::Label) && !scalar_of(operand.type()).is_scalar();
    });
    return !takes_an_aggregate &&
           (instruction.has_flag(flag::relaxed_precision) || (only_moves(op) && takes_only_halves));
  }

  // The value at the other width, made once and where it is defined.
  Value converted(Value value, Function function) {
    if (const Value earlier = converted_.get(value)) return earlier;
    Builder builder(function.module(), !value.block()      ? Cursor::after_declarations(function.entry())
                                       : value.is(Op::Phi) ? Cursor::after_phis(value.block())
                                                           : Cursor::after(value));
    builder.location = value.block() ? value.location() : 0;
    return converted_[value] = convert(builder, value, is_half_.get(value) ? 32 : 16);
  }

  IdMap<bool> is_half_;
  IdMap<Value> converted_;
};

}  // namespace

bool relaxed_to_half(Module& module) {
  Narrower narrower(module);
  bool progress =
      for_each_function(module, Preserves::control_flow, [&](Function function) { return narrower.run(function); });
  const Id end = module.bound();
  for (Id id = 1; id < end; ++id) {
    const Instruction any(&module, id);
    if (any.is_erased()) continue;
    progress |= any.has_flag(flag::relaxed_precision);
    any.set_flags(any.flags() & ~flag::relaxed_precision);
    if (!any.has_member_decoration(Decoration::RelaxedPrecision)) continue;
    any.filter_annotations([](Annotation annotation) { return !annotation.says(Decoration::RelaxedPrecision); });
    progress = true;
  }
  return progress;
}

}  // namespace hone::passes
