#include "backend/spelling.hpp"

#include "ir/debug_info.hpp"

namespace hone::backend {
namespace {

using namespace ir;

// The IR spells out a scalar or vector of zeros, but Workgroup memory takes only OpConstantNull.
void spell_null_initializer(Variable variable) {
  const Value initializer = variable.initializer();
  if (variable.type().storage_class() == StorageClass::Workgroup && initializer.splat_bits() == 0)
    variable.set_initializer(variable.module().intern(Op::ConstantNull, initializer.type()));
}

// Debug information may describe variables and functions that were optimized away.
void forget_erased_operands(Extended global) {
  global.map_operands([&](Instruction operand) {
    if (!operand.is_erased() || !is_debug_info(global)) return operand;
    return global.module().intern(Op::ExtInst, global.type(), {global.set(), Literal(DebugOp::InfoNone)});
  });
}

void forget_erased_counter(Value buffer) {
  buffer.filter_annotations([](Annotation annotation) {
    return !annotation.says(Decoration::CounterBuffer) || !annotation.operand(annotation.start() + 1).is_erased();
  });
}

Type signature_of(Function function) {
  Operands types{function.type()};
  function.for_each_operand([&](Value parameter) { types.add(parameter.type()); });
  return Type(function.module().intern(Op::TypeFunction, {}, types));
}

}  // namespace

std::vector<TypedFunction> spell_for_spirv(Module& module) {
  std::vector<TypedFunction> functions;
  for (const Id id : module.globals) {
    const Instruction global(&module, id);
    if (const auto variable = global.as<Variable>()) spell_null_initializer(variable);
    if (const auto extended = global.as<Extended>()) forget_erased_operands(extended);
    if (global.has_decoration(Decoration::CounterBuffer)) forget_erased_counter(global);
    // Imports come before the functions that have a body.
    if (global.is(Op::Function)) functions.push_back({Function(global), signature_of(Function(global))});
  }
  for (const Function function : module.functions()) functions.push_back({function, signature_of(function)});
  return functions;
}

}  // namespace hone::backend
