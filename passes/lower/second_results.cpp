#include "passes/lower/second_results.hpp"

#include <array>

namespace hone::passes {

using namespace ir;

Type stored_result_type(Instruction instruction) {
  if (!instruction.is(Op::GlslModf) && !instruction.is(Op::GlslFrexp)) return {};
  return Binary(instruction).right().type().pointee();
}

void store_aligned(Builder& builder, Value pointer, Value result) {
  const bool is_physical = pointer.type().storage_class() == StorageClass::PhysicalStorageBuffer;
  builder.store(pointer, result, {.alignment = is_physical ? result.type().width() / 8 : 0});
}

void store_second_result(Builder& builder, Instruction call) {
  const Binary operands(call);
  const Type second = stored_result_type(call);
  const Value both = builder.emit(call.is(Op::GlslModf) ? Op::GlslModfStruct : Op::GlslFrexpStruct,
                                  builder.module.create_struct(std::array{call.type(), second}), {operands.left()});
  store_aligned(builder, operands.right(), builder.extract(both, 1));
  builder.replace(call, builder.extract(both, 0));
}

}  // namespace hone::passes
