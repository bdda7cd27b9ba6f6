#include "passes/lower/second_results.hpp"

#include <array>

namespace hone::passes {

using namespace ir;

Type stored_result_type(Instruction instruction) {
  if (!instruction.is(Op::GlslModf) && !instruction.is(Op::GlslFrexp)) return {};
  return Binary(instruction).right().type().pointee();
}

void store_second_result(Builder& builder, Instruction call) {
  const Binary operands(call);
  const Value pointer = operands.right();
  const Type second = stored_result_type(call);
  const Value both = builder.emit(call.is(Op::GlslModf) ? Op::GlslModfStruct : Op::GlslFrexpStruct,
                                  builder.module.create_struct(std::array{call.type(), second}), {operands.left()});
  const bool is_physical = pointer.type().storage_class() == StorageClass::PhysicalStorageBuffer;
  builder.store(pointer, builder.extract(both, 1), {.alignment = is_physical ? second.width() / 8 : 0});
  builder.replace(call, builder.extract(both, 0));
}

}  // namespace hone::passes
