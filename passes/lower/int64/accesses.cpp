// Loads of one component of a push constant vector.
#include "ir/pass.hpp"
#include "passes/lower/int64/steps.hpp"

namespace hone::passes::int64 {
namespace {

// What a chain's last index selects from; null for any other instruction.
Type type_of_last_indexed(Value pointer) {
  const auto chain = pointer.as<ir::AnyChain>();
  return chain && !chain.starts_with_element() && chain.index_count() ? chain.type_after(chain.index_count() - 1)
                                                                      : Type();
}

}  // namespace

void load_push_constant_vectors_whole(ir::Module& module, Wide wide) {
  ir::for_each_instruction(module, ir::Preserves::control_flow, [&](ir::Builder& builder, Instruction load) {
    if (!load.is(Op::Load) || !wide(load.type())) return false;
    Value chain = ir::Load(load).pointer();
    while (chain.is(Op::CopyObject)) chain = ir::Unary(chain).source();
    if (!chain.type().is_pointer() || chain.type().storage_class() != ir::StorageClass::PushConstant) return false;
    const Type vector = type_of_last_indexed(chain);
    if (!vector.is_vector() || vector.scalar() != load.type()) return false;
    const Value index = ir::AnyChain(chain).index(ir::AnyChain(chain).index_count() - 1);
    if (index.is_constant()) return false;

    const ir::AnyChain to_vector(builder.insert(builder.module.clone(chain)));
    to_vector.remove_last_index();
    if (chain.type().pointee()) to_vector.set_type(builder.module.pointer_type(ir::StorageClass::PushConstant, vector));
    const Value whole = builder.load(to_vector);
    whole.set_type(vector);
    builder.replace(load, builder.compute(Op::VectorExtractDynamic, load.type(), {whole, index}));
    return true;
  });
}

}  // namespace hone::passes::int64
