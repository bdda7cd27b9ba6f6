#include "runtime/checker/watch/wrapper.hpp"

#include <algorithm>

#include "backend/spirv_writer.hpp"
#include "ir/analysis/structure.hpp"
#include "passes/passes.hpp"
#include "runtime/checker/unjudged.hpp"
#include "validate/validator.hpp"

namespace hone::checker {

using namespace ir;

Wrapper::Wrapper(Module& target, Word binding) : module(target) {
  ir::EntryPoint& entry = module.entry_points.at(0);
  const Function shader(module[entry.function]);
  const Function outer = module.add_function(module.void_type(), {});
  entry.function = outer.id();
  for (const Id id : module.execution_modes) {
    if (const auto mode = module[id].as<ExecutionMode>()) mode.set_operand(0, outer);
  }
  before.cursor = Cursor::after_block(module.add_block(outer));
  const Instruction call = before.emit(Op::FunctionCall, module.void_type(), {shader});
  after.cursor = Cursor::before(before.emit(Op::Return));
  before.cursor = Cursor::before(call);

  const Type words(module.intern(Op::TypeRuntimeArray, {}, {module.uint_type()}, sizeof(Word)));
  const Type block = module.create_struct(std::span(&words, 1));
  const bool is_new = module.version_at_least(3);
  block.decorate(is_new ? Decoration::Block : Decoration::BufferBlock);
  block.decorate_member(0, Decoration::Offset, 0);
  buffer_ = add_variable(is_new ? StorageClass::StorageBuffer : StorageClass::Uniform, block);
  buffer_.decorate(Decoration::DescriptorSet, 0);
  buffer_.decorate(Decoration::Binding, binding);
}

Value Wrapper::add_variable(StorageClass storage, Type type) {
  const Value variable = module.add_global(Op::Variable, module.pointer_type(storage, type), {Literal(storage)});
  if (module.version_at_least(4)) module.entry_points[0].interface.push_back(variable.id());
  return variable;
}

Value Wrapper::add_private(Type type) { return add_variable(StorageClass::Private, type); }

Value Wrapper::built_in(spv::BuiltIn which, Word components) {
  const Type type = module.vector_type(module.uint_type(), components);
  Value variable;
  for (const Variable input : global_variables(module, StorageClass::Input)) {
    if (input.decoration(Decoration::BuiltIn) == static_cast<Word>(which)) variable = input;
  }
  if (!variable) {
    variable = add_variable(StorageClass::Input, type);
    variable.decorate(Decoration::BuiltIn, static_cast<Word>(which));
  }
  std::vector<Id>& interface = module.entry_points[0].interface;
  if (std::ranges::count(interface, variable.id()) == 0) interface.push_back(variable.id());
  return before.bitcast(type, before.load(variable));
}

Value Wrapper::word(Builder& builder, Value index) const {
  return builder.access_chain(buffer_, std::array{module.uint_constant(0), index});
}

spirv::Words Wrapper::write() {
  for (const Function function : module.functions()) invalidate(function);
  passes::legalize(module);
  spirv::Words words = backend::write_spirv(module);
  if (const auto violation = validation::validate(words, std::nullopt)) {
    throw Unjudged("the check cannot add its own code to it: " + violation->message);
  }
  return words;
}

std::vector<Variable> global_variables(Module& module, StorageClass storage) {
  std::vector<Variable> variables;
  for (const Id id : module.globals) {
    const auto variable = Instruction(&module, id).as<Variable>();
    if (variable && variable.storage_class() == storage) variables.push_back(variable);
  }
  return variables;
}

std::optional<spv::BuiltIn> usable_built_in(const Module& module, std::optional<Word> decoration) {
  if (!decoration) return std::nullopt;
  const auto which = static_cast<spv::BuiltIn>(*decoration);
  const bool is_unusable = (which == spv::BuiltIn::ClipDistance && !module.has_capability(Capability::ClipDistance)) ||
                           (which == spv::BuiltIn::CullDistance && !module.has_capability(Capability::CullDistance));
  return is_unusable ? unusable_built_in : which;
}

}  // namespace hone::checker
