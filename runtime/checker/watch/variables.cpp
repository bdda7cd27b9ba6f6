// Gives each variable without an initializer a first value that the host chooses.
#include "ir/control_flow.hpp"
#include "runtime/checker/watch/watcher.hpp"

namespace hone::checker {
namespace {

using namespace ir;

// The elements of an array that one invocation fills.
struct Share {
  Value first;
  Word step = 1;
};

void fill(Watcher& watcher, Builder& builder, Value pointer, Undefined kind, Share share = {}) {
  Module& module = watcher.module;
  const Type type = pointer.type().pointee();
  if (!type) return;
  const auto fill_part = [&](Value index, Share part_share) {
    fill(watcher, builder, builder.access_chain(pointer, std::span(&index, 1)), kind, part_share);
  };
  const Type scalar = type.scalar();
  // An array with a variable index would stay in memory.
  constexpr Word most_unrolled = 32;
  const bool is_short = type.scalar_count() <= most_unrolled && !share.first;
  if (scalar.is_bool() || scalar.is_int() || scalar.is_float()) {
    if (type.is_plain_data()) builder.store(pointer, watcher.junk(builder, type, kind));
  } else if (type.is(Op::TypeCooperativeMatrixKHR)) {
    if (!type.is_plain_data()) return;
    builder.store(pointer, builder.emit(Op::CompositeConstruct, type, {watcher.junk(builder, type.element(), kind)}));
  } else if (!type.is(Op::TypeArray) || is_short) {
    for (Word i = 0; i < type.length(); ++i) {
      const auto built_in = type.is(Op::TypeStruct) ? type.member_decoration(i, Decoration::BuiltIn) : std::nullopt;
      if (usable_built_in(module, built_in) != unusable_built_in) fill_part(module.uint_constant(i), share);
    }
  } else {
    const Value length = module.uint_constant(type.length());
    const Value first = share.first ? builder.binary(Op::UMod, share.first, length) : module.uint_constant(0);
    const Loop loop = insert_loop(builder);
    const Cursor rest = builder.cursor;
    const Phi index = builder.phi(loop.header, module.uint_type(), {{first, loop.entry}});
    builder.cursor = Cursor::after_block(loop.body);
    const Value next = builder.binary(Op::IAdd, index, module.uint_constant(share.step));
    index.add_entry(next, loop.latch);
    builder.cursor =
        Cursor::before(builder.branch_if(builder.compare(Op::ULessThan, next, length), loop.latch, loop.merge));
    fill_part(index, {});
    builder.cursor = rest;
  }
}

void fill_shared_memory(Watcher& watcher) {
  Module& module = watcher.module;
  std::vector<Variable> variables = global_variables(module, StorageClass::Workgroup);
  std::erase_if(variables, [](Variable variable) { return static_cast<bool>(variable.initializer()); });
  if (variables.empty()) return;
  Builder& builder = watcher.wrapper.before;
  const auto [x, y, z] = watcher.settings.workgroup_size;
  const Share share{watcher.wrapper.built_in(spv::BuiltIn::LocalInvocationIndex, 1), x * y * z};
  for (const Variable variable : variables) fill(watcher, builder, variable, Undefined::memory, share);
  const Value scope = module.uint_constant(static_cast<Word>(spv::Scope::Workgroup));
  const auto semantics = spv::MemorySemanticsMask::AcquireRelease | spv::MemorySemanticsMask::WorkgroupMemory;
  builder.emit(Op::ControlBarrier, {}, {scope, scope, module.uint_constant(static_cast<Word>(semantics))});
}

}  // namespace

void fill_variables(Watcher& watcher) {
  const auto fill_all = [&](Builder& builder, std::span<const Variable> variables, Undefined kind) {
    for (const Variable variable : variables) {
      if (!variable.initializer()) fill(watcher, builder, variable, kind);
    }
  };
  for (const Function function : watcher.functions) {
    std::vector<Variable> locals;
    for (const Instruction instruction : function.entry().instructions()) {
      if (instruction.is_variable()) locals.emplace_back(instruction);
    }
    Builder builder(watcher.module, Cursor::after_phis(function.entry()));
    fill_all(builder, locals, Undefined::memory);
  }
  fill_all(watcher.wrapper.before, watcher.privates, Undefined::memory);
  std::vector<Variable> outputs = global_variables(watcher.module, StorageClass::Output);
  std::erase_if(outputs, [&](Variable output) {
    return std::ranges::count(watcher.module.entry_points[0].interface, output.id()) == 0;
  });
  fill_all(watcher.wrapper.before, outputs, Undefined::output);
  fill_shared_memory(watcher);
}

}  // namespace hone::checker
