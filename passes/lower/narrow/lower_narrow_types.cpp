// Replaces 8- and 16-bit types by 32-bit ones: as values, in memory, or both.
//
//   bytes[i] = a + b;    =>    uint shift = (i & 3) * 8;
//                              atomicAnd(words[i >> 2], ~(0xff << shift));
//                              atomicOr(words[i >> 2], ((a + b) & 0xff) << shift);
#include "passes/lower/narrow/memory_types.hpp"
#include "passes/lower/narrow/steps.hpp"
#include "passes/lower/retype/rewrite_types.hpp"
#include "passes/passes.hpp"

namespace hone::passes {
namespace narrow {
namespace {

// What moved halves now moves integers.
void drop_fast_math_of_words(ir::Module& module) {
  for (const ir::Function function : module.functions())
    function.for_each_instruction([&](Instruction move) {
      if (move.has_flag(ir::flag::fast_math) && !ir::touches_floats(move))
        move.set_flags(move.flags() & ~ir::flag::fast_math_mode);
    });
}

// Without Int8, Int16 or Float16, the validator allows a bitcast of a pointer to such types only if it is declared
// ahead.
void declare_pointers_ahead(ir::Module& module) {
  for (const ir::Function function : module.functions())
    function.for_each_instruction([&](Instruction cast) {
      if (!cast.is(Op::Bitcast)) return;
      for (const Type type : {cast.type(), ir::Unary(cast).source().type()})
        if (type.pointee().is(Op::TypeStruct)) type.make_forward_pointer();
    });
}

void lower(ir::Module& module, const Targets& targets, Result& result) {
  refuse_unlowerable(module, targets);
  // It means nothing on a narrow type, but would on the word.
  retype::drop_relaxed_precision(module, [](Type type) { return is_narrow(column_of(type)); });
  const ir::Id first_new = module.bound();
  NarrowBuilder builder(module, targets, take_float_modes(module, targets));
  lower_spec_constants(builder, result);
  // From here on, nothing is folded to a constant of a type that the module may no longer compute with.
  targets.remove_capabilities();

  retype::TypeContents narrow(module, is_narrow);
  retype::expand_copies(module, [&](Type type) { return narrow.has_scalar(type); });
  lower_operations(builder);
  MemoryTypes types(module, targets);
  lower_memory(builder, types, result);

  retype::rewrite_types(builder, {[&](Type scalar) { return targets.lowers(scalar) ? builder.uint : Type(); },
                                  [&](Type pointer) { return types.pointee(pointer); },
                                  [&](Value count) { return builder.bits(count, extension::zero).value; }});
  types.adopt_stored_scalars();
  drop_fast_math_of_words(module);
  retype::erase_unused_since(module, first_new);
  declare_pointers_ahead(module);
  retype::allow_address_bitcasts(module, result);
}

}  // namespace
}  // namespace narrow

bool lower_narrow_types(ir::Module& module, const Options& options, Result& result) {
  const narrow::Targets targets(module, options);
  if (targets.has_work()) narrow::lower(module, targets, result);
  return targets.has_work();
}

}  // namespace hone::passes
