// Turns copies and initializers into the loads and stores that the other steps understand.
#include "ir/memory.hpp"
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

void expand_vector_copies(ir::Module& module) {
  WideContents contents(module);
  ir::for_each_instruction(module, ir::Preserves::control_flow, [&](ir::Builder& builder, Instruction instruction) {
    const auto copy = instruction.as<ir::CopyMemory>();
    if (!copy) return false;
    const Type target = copy.target().type().pointee();
    const Type type = target ? target : copy.source().type().pointee();
    // A lone integer may be a vector's component.
    if (!type || (!is_wide(type) && !contents.has_vector(type))) return false;
    const Value value = builder.load(copy.source(), copy.source_operands());
    value.set_type(type);  // the source may be untyped
    builder.store(copy.target(), value, copy.target_operands());
    builder.erase(copy);
    return true;
  });
}

void load_push_constant_vectors_whole(ir::Module& module) {
  ir::for_each_instruction(module, ir::Preserves::control_flow, [](ir::Builder& builder, Instruction load) {
    if (!load.is(Op::Load) || !is_wide(load.type())) return false;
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

void move_initializer_to_code(ir::Variable variable) {
  ir::Module& module = variable.module();
  const Value initializer = variable.initializer();
  if (!initializer) return;
  variable.remove_initializer();
  const auto store_in = [&](ir::Block block) {
    ir::Builder(module, ir::Cursor::after_phis(block)).store(variable, initializer);
  };
  if (variable.block()) return store_in(variable.block());
  const bool is_never_listed =
      variable.type().storage_class() == ir::StorageClass::Private && !module.version_at_least(4);
  for (const ir::EntryPoint& entry : module.entry_points) {
    if (!is_never_listed && !std::ranges::count(entry.interface, variable.id())) continue;
    if (variable.type().storage_class() == ir::StorageClass::Output && shares_outputs(entry.model))
      refuse(variable, "the initializer of an output that invocations share cannot become code");
    store_in(ir::Function(module[entry.function]).entry());
  }
}

}  // namespace hone::passes::int64
