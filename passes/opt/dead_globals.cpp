// Removes the functions that no entry point reaches and the module-scope variables that nothing uses. The
// interface stays, unless the options strip it.
//
//   shared float unused[64];
//   void never_called() { ... }
//   void main() { ... }              =>    void main() { ... }
#include <utility>

#include "ir/analysis/variable_uses.hpp"
#include "ir/debug_info.hpp"
#include "passes/passes.hpp"

namespace hone::passes {
namespace {

using namespace ir;

// Declaring one of these has an effect even if no code touches it.
bool acts_by_existing(Value variable) {
  const StorageClass storage = variable.type().storage_class();
  if (storage == StorageClass::Private) return false;
  // A shader must declare what its caller passes.
  if (storage == StorageClass::IncomingRayPayloadKHR || storage == StorageClass::IncomingCallableDataKHR) return true;
  if (!variable.is(Op::Variable)) return storage == StorageClass::Workgroup;
  const Type type = variable.type().pointee().without_arrays();
  if (storage == StorageClass::Workgroup) return is_block(variable);
  const auto built_in = static_cast<spv::BuiltIn>(variable.decoration(Decoration::BuiltIn).value_or(0));
  const auto has = [&](Decoration decoration) {
    return variable.has_decoration(decoration) || type.has_member_decoration(decoration);
  };
  return Variable(variable).initializer() || has(Decoration::XfbBuffer) || has(Decoration::Sample) ||
         has(Decoration::PassthroughNV) || built_in == spv::BuiltIn::SampleId ||
         built_in == spv::BuiltIn::SamplePosition ||
         // ViewportRelativeNV needs one of these.
         ((built_in == spv::BuiltIn::ViewportIndex || built_in == spv::BuiltIn::ViewportMaskNV) &&
          variable.module().has_capability(Capability::ShaderViewportMaskNV)) ||
         // NVIDIA's ray tracing instructions name these by their Location.
         ((storage == StorageClass::RayPayloadKHR || storage == StorageClass::CallableDataKHR) &&
          variable.module().has_capability(Capability::RayTracingNV));
}

bool is_kept_interface(Value variable, const Options& options) {
  const StorageClass storage = variable.type().storage_class();
  if (storage == StorageClass::Private || storage == StorageClass::Workgroup) return false;
  return !options.strip_unused_interface || (options.keep_unused_outputs && storage == StorageClass::Output) ||
         (options.keep_unused_bindings && variable.has_decoration(Decoration::Binding));
}

bool is_removable(Instruction global) { return global.is(Op::Function) || (global.is_variable() && !global.block()); }

bool remove_unused(Module& module, const Options& options) {
  IdMap<bool> is_used(module);
  SmallVector<Instruction, 32> pending;
  std::size_t unproven = module.functions().size();
  for (const Id id : module.globals) unproven += is_removable(Instruction(&module, id));
  const auto use = [&](Instruction global) {
    if (!is_removable(global) || std::exchange(is_used[global], true)) return;
    pending.push_back(global);
    --unproven;
  };
  for (const ir::EntryPoint& entry : module.entry_points) use(module[entry.function]);
  for (const Function function : module.functions())
    if (function.has_decoration(Decoration::LinkageAttributes)) use(function);
  for (const Id id : module.globals) {
    const Instruction global(&module, id);
    if (global.is_variable()) {
      if (is_kept_interface(global, options) || acts_by_existing(global) ||
          global.has_decoration(Decoration::LinkageAttributes))
        use(global);
    } else if (is_extended(global.op())) {
      global.for_each_operand([&](Instruction operand) {
        if ((operand.is(Op::Function) || operand.is_variable()) && !is_debug_info(global)) use(operand);
      });
    }
  }
  // In most shaders all is proven to be needed before any code is read.
  while (!pending.empty() && unproven != 0) {
    const Instruction global = pending.back();
    pending.pop_back();
    global.for_each_operand(use);
    for (const Annotation annotation : global.annotations())
      if (!annotation.says(Decoration::CounterBuffer)) annotation.for_each_operand(use);
    if (!global.is(Op::Function)) continue;
    Function(global).for_each_instruction([&](Instruction instruction) {
      if (!is_debug(instruction.op())) for_each_pointer_use(instruction, [&](Use operand) { use(operand.value()); });
    });
  }

  if (unproven == 0) return false;
  for (const std::vector<Id>* list : {&module.function_ids, &module.globals}) {
    for (const Id id : *list) {
      const Instruction global(&module, id);
      if (is_removable(global) && !is_used.get(global)) global.erase();
    }
  }
  std::erase_if(module.execution_modes, [&](Id id) {
    const auto mode = module[id].as<ExecutionMode>();
    return mode && mode.entry_point().is_erased();
  });
  return true;
}

}  // namespace

bool opt_dead_globals(Module& module, const Options& options) { return remove_unused(module, options); }

bool strip_unused_interface(Module& module, const Options& options) {
  const bool removed = remove_unused(module, options);
  // Once off the list, a specialization constant is written only if something uses it.
  const auto has_spec_id = [&](Id id) { return module[id].has_decoration(Decoration::SpecId); };
  return std::erase_if(module.globals, has_spec_id) != 0 || removed;
}

}  // namespace hone::passes
