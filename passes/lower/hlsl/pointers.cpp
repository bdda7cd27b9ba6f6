// Locals that are only another name for a resource, and pointers whose types inlining has made wrong.
#include "ir/analysis/variable_uses.hpp"
#include "ir/pass.hpp"
#include "passes/lower/hlsl/steps.hpp"

namespace hone::passes::hlsl {
namespace {

using namespace ir;
using Kind = VariableUse::Kind;

// No variable can hold a copy of it.
bool is_unsized(Type type) {
  if (type.is(Op::TypeStruct) && type.length() != 0) type = type.element(type.length() - 1);
  return type.is(Op::TypeRuntimeArray);
}

// The store that gives a local its only value, before any other use; null if there is none.
Store only_assignment(std::span<const VariableUse> uses, const Dominance& tree) {
  const VariableUse& first = uses[0];
  if (first.kind != Kind::store || !first.is_whole()) return {};
  for (const VariableUse& use : uses.subspan(1)) {
    // Writing to a part of an unsized buffer's alias writes to the buffer.
    const bool writes = use.kind == Kind::store && (use.is_whole() || !use.variable.data_type().is(Op::TypeStruct) ||
                                                    !is_unsized(use.variable.data_type()));
    const bool escapes =
        use.kind == Kind::other && !use.user.is(Op::ImageTexelPointer) && !use.user.is(Op::ArrayLength);
    if (writes || escapes || !tree.dominates(first.user.block(), use.user.block())) return {};
  }
  return Store(first.user);
}

//   Store %local (Load %textures)
//   Load (AccessChain %local %i)     =>    Load (AccessChain %textures %i)
bool forward(std::span<const VariableUse> uses, const Dominance& tree) {
  const Store assignment = only_assignment(uses, tree);
  if (!assignment) return false;
  const Value value = assignment.value();
  const std::span<const VariableUse> readers = uses.subspan(1);
  const Value source = value.is(Op::Load) ? Load(value).pointer() : Value();
  if (source && !is_invocation_private(root_of(source))) {
    if (source.block()) source.add_flags(value.flags() & flag::non_uniform);
    for (const VariableUse& use : readers)
      if (use.is_whole()) use.set(source);
  } else if (std::ranges::all_of(readers, [](const VariableUse& use) { return use.kind == Kind::load; })) {
    for (const VariableUse& use : readers) use.user.replace_with(value);
  } else {
    return false;
  }
  assignment.erase();
  uses[0].variable.erase();
  return true;
}

// HLSL's compilers give a struct one type for each layout, and pass one for another.
Value convert_layout(Builder& builder, Value value, Type type) {
  if (value.type() == type || !type.is_aggregate() || value.type().length() != type.length()) return value;
  Values parts;
  for (Word i = 0; i < type.length(); ++i)
    parts.push_back(convert_layout(builder, builder.extract(value, i), type.element(i)));
  return builder.construct(type, parts);
}

bool fix_type(Builder& builder, Instruction instruction, HandleTypes& types) {
  const Type type = instruction.type();
  if (is_access_chain(instruction)) {
    const AnyChain chain(instruction);
    const StorageClass storage = chain.base().type().storage_class();
    const Type pointee = chain.type_after(chain.index_count());
    if (type.storage_class() == storage && type.pointee() == pointee) return false;
    chain.set_type(builder.module.pointer_type(storage, pointee));
  } else if (instruction.is(Op::CopyObject) && type.is_pointer()) {
    builder.replace(instruction, Unary(instruction).source());
  } else if (const auto load = instruction.as<Load>()) {
    const Type stored = load.pointer().type().pointee();
    if (!stored || stored == type) return false;
    builder.replace(load, convert_layout(builder, builder.load(load.pointer(), load.memory_operands()), type));
  } else if (const auto store = instruction.as<Store>()) {
    const Type stored = store.pointer().type().pointee();
    if (!stored || stored == store.value().type()) return false;
    store.use_of_value().set(convert_layout(builder, store.value(), stored));
  } else if (const auto copy = instruction.as<CopyMemory>()) {
    const Type from = copy.source().type().pointee();
    const Type to = copy.target().type().pointee();
    if (!from || !to || (from == to && !types.holds_handle(to))) return false;
    const Value value = builder.load(copy.source(), copy.source_operands());
    builder.store(copy.target(), convert_layout(builder, value, to), copy.target_operands());
    builder.erase(copy);
  } else {
    return false;
  }
  return true;
}

}  // namespace

void forward_aliases(Module& module) {
  HandleTypes types;
  const auto is_wanted = [&](Value variable) {
    const Type type = variable.type().pointee();
    return is_local(variable) && (types.holds_handle(type) || is_unsized(type));
  };
  for_each_function(module, Preserves::control_flow, [&](Function function) {
    // In the order of their first uses, so that an alias of an alias finds the resource.
    std::vector<std::vector<VariableUse>> uses_of;
    std::map<Id, std::size_t> positions;
    for_each_variable_use(function, is_wanted, [&](const VariableUse& use) {
      if (use.kind == Kind::debug) return;
      const auto [position, is_new] = positions.try_emplace(use.variable.id(), uses_of.size());
      (is_new ? uses_of.emplace_back() : uses_of[position->second]).push_back(use);
    });
    bool progress = false;
    for (const std::vector<VariableUse>& uses : uses_of) progress |= forward(uses, dominance(function));
    return progress;
  });
}

void fix_pointer_types(Module& module) {
  HandleTypes types;
  for_each_instruction(module, Preserves::control_flow, [&](Builder& builder, Instruction instruction) {
    return fix_type(builder, instruction, types);
  });
}

}  // namespace hone::passes::hlsl
