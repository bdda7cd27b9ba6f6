#include "ir/fold/fold.hpp"

namespace hone::ir {
namespace {

// A wider composite is not worth copying to change one element.
constexpr std::uint32_t max_rebuilt_elements = 64;

bool is_number(Type type) {
  const std::uint32_t width = type.width();
  const bool usual_width = width == 16 || width == 32 || width == 64;
  return type.is_bool() || (type.is_int() && (usual_width || width == 8)) || (type.is_float() && usual_width);
}

// The lanes that a type has, without their bits.
std::optional<Lanes> shape_of(Type type) {
  std::uint32_t parts = 1;
  if (type.is(Op::TypeMatrix) || (type.is(Op::TypeStruct) && type.length() == 2)) {
    parts = type.length();
    type = type.element();
  }
  Lanes shape;
  shape.rows = type.components();
  shape.count = parts * shape.rows;
  shape.width = type.width();
  if (!is_number(type.scalar()) || parts > 4 || shape.rows > Lanes::capacity || shape.count - 1 >= Lanes::capacity)
    return {};
  shape.bits.fill(0);
  return shape;
}

bool append_lanes(Value constant, Lanes& lanes, std::uint32_t& filled) {
  if (const auto bits = constant.bits()) {
    if (filled == lanes.count) return false;
    lanes.bits[filled++] = *bits;
    return true;
  }
  if (!constant.is_constant() || constant.type().length() == 0) return false;
  for (Word i = 0; i < constant.type().length(); ++i)
    if (!append_lanes(constant.module().constant_element(constant, i), lanes, filled)) return false;
  return true;
}

Value take_lanes(Type type, const Lanes& lanes, std::uint32_t& taken) {
  if (type.is_scalar()) return type.module().constant(type, lanes[taken++]);
  Values elements;
  for (Word i = 0; i < type.length(); ++i) elements.push_back(take_lanes(type.element(i), lanes, taken));
  return type.module().composite_constant(type, elements);
}

bool reinterpret(const Lanes& source, Lanes& result) {
  const std::uint32_t total = result.count * result.width;
  if (source.count * source.width != total || result.width < 8 || source.width < 8) return false;
  for (std::uint32_t bit = 0; bit < total; bit += 8)
    result.bits[bit / result.width] |= (source[bit / source.width] >> bit % source.width & 0xff) << bit % result.width;
  return true;
}

Value fold_construct(Type type, std::span<const Value> parts) {
  Module& module = type.module();
  Values elements;
  for (const Value part : parts) {
    if (!type.is_vector() || !part.type().is_vector()) {
      elements.push_back(part);
      continue;
    }
    for (Word i = 0; i < part.type().components(); ++i) elements.push_back(module.constant_element(part, i));
  }
  const bool is_splat = type.is(Op::TypeCooperativeMatrixKHR) || type.is(Op::TypeCooperativeMatrixNV);
  if (elements.size() != (is_splat ? 1 : type.length()) || !std::ranges::all_of(elements, &Value::is_constant))
    return {};
  return module.composite_constant(type, elements);
}

Value fold_insert(Value element, Value composite, std::span<const Word> path) {
  if (path.empty()) return element;
  const Type type = composite.type();
  if (path[0] >= type.length() || type.length() > max_rebuilt_elements) return {};
  Values elements;
  for (Word i = 0; i < type.length(); ++i) {
    const Value old = composite.module().constant_element(composite, i);
    elements.push_back(old && i == path[0] ? fold_insert(element, old, path.subspan(1)) : old);
    if (!elements.back()) return {};
  }
  return fold_construct(type, elements);
}

Value fold_shuffle(Type type, Value a, Value b, std::span<const Word> components) {
  Module& module = type.module();
  if (!a.type().is_vector()) return {};
  const Word split = a.type().components();
  Values elements;
  for (const Word component : components) {
    elements.push_back(
        component == Shuffle::undefined_lane
            ? module.null_constant(type.scalar())
            : module.constant_element(component < split ? a : b, component < split ? component : component - split));
    if (!elements.back()) return {};
  }
  return fold_construct(type, elements);
}

}  // namespace

std::optional<Lanes> lanes_of(Value constant) {
  std::optional<Lanes> lanes = constant.type().is(Op::TypeStruct) ? std::nullopt : shape_of(constant.type());
  std::uint32_t filled = 0;
  if (!lanes || !append_lanes(constant, *lanes, filled)) return {};
  return lanes;
}

Value constant_from(Type type, const Lanes& lanes) {
  std::uint32_t taken = 0;
  return take_lanes(type, lanes, taken);
}

std::optional<Lanes> evaluate(Op op, Type type, std::span<const Lanes> operands, Flags flags) {
  std::optional<Lanes> result = shape_of(type);
  const std::span<const OperandSpec> specs = operand_specs(opcode_info(op).operands);
  const auto required = static_cast<std::size_t>(std::ranges::count(specs, Quantifier::one, &OperandSpec::quantifier));
  if (!result || operands.empty() || operands.size() != required) return {};
  switch (op) {
    case Op::CopyObject:
    case Op::Bitcast:
    case Op::GlslPackDouble2x32:
    case Op::GlslUnpackDouble2x32: return reinterpret(operands[0], *result) ? result : std::nullopt;
    case Op::Select:
      for (std::uint32_t i = 0; i < result->count; ++i) result->bits[i] = operands[operands[0][i] ? 1 : 2][i];
      return result;
    case Op::Transpose:
      for (std::uint32_t i = 0; i < result->count; ++i)
        result->bits[i] = operands[0][i % result->rows * operands[0].rows + i / result->rows];
      return result;
    default:
      if (evaluate_integer(op, operands, *result)) return result;
      return evaluate_float(op, operands, type.module().float_rules, flags, *result) ? result : std::nullopt;
  }
}

Value fold(Op op, Type type, std::span<const Value> operands, Flags flags) {
  if (!std::ranges::all_of(operands, &Value::is_constant) || !is_pure(op) || !type.is_plain_data()) return {};
  if (op == Op::CompositeConstruct) return fold_construct(type, operands);
  std::array<Lanes, 4> inputs;
  if (operands.size() > inputs.size()) return {};
  for (std::size_t i = 0; i < operands.size(); ++i) {
    const std::optional<Lanes> lanes = lanes_of(operands[i]);
    if (!lanes) return {};
    inputs[i] = *lanes;
  }
  const std::optional<Lanes> result = evaluate(op, type, std::span(inputs).first(operands.size()), flags);
  return result ? constant_from(type, *result) : Value();
}

Value fold_operands(Op op, Type type, const Operands& operands, Flags flags) {
  if (operands.size() == 0 || !type.is_plain_data()) return {};
  switch (op) {
    case Op::CompositeExtract: {
      Value element = operands.instruction(0);
      for (const Word index : operands.words(1))
        if (element) element = type.module().constant_element(element, index);
      return element;
    }
    case Op::CompositeInsert:
      return operands.size() < 3 ? Value()
                                 : fold_insert(operands.instruction(0), operands.instruction(1), operands.words(2));
    case Op::VectorShuffle:
      if (operands.size() < 3) return {};
      return fold_shuffle(type, operands.instruction(0), operands.instruction(1), operands.words(2));
    default: {
      Values values;
      for (std::size_t i = 0; i < operands.size(); ++i) {
        // A dot product's packed format is the one literal that says nothing new: a scalar operand implies it.
        if (!operands.is_literal(i))
          values.push_back(operands.instruction(i));
        else if (!has_trait(op, trait::integer_dot))
          return {};
      }
      return fold(op, type, values, flags);
    }
  }
}

bool has_counted_parts(Instruction instruction) {
  bool result = true;
  instruction.for_each_operand([&](Value part) { result &= part.type().scalar().is_scalar(); });
  return result;
}

void become_constant(Value spec_constant, Value constant) {
  if (!spec_constant.has_decoration(Decoration::BuiltIn)) return spec_constant.replace_with(constant);
  spec_constant.rewrite(constant.op(), constant.operands());
}

Value fold(Instruction instruction) {
  if (!is_pure(instruction.op()) || instruction.is_pinned()) return {};
  // Nearly every instruction is settled by its first operand.
  if (instruction.operand_count() == 0 || instruction.is_literal(0) || Unary(instruction).source().block()) return {};
  bool all_constant = true;
  instruction.for_each_operand([&](Value operand) { all_constant &= operand.is_constant() || operand.is_undefined(); });
  return all_constant ? fold_operands(instruction.op(), instruction.type(), instruction.operands(), instruction.flags())
                      : Value();
}

}  // namespace hone::ir
