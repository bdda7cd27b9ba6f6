// Keeps one entry point, and what it uses.
//
//   EntryPoint Vertex %vs "main"
//   EntryPoint Fragment %fs "main"    =>    EntryPoint Fragment %fs "main"
#include "ir/debug_info.hpp"
#include "passes/passes.hpp"

namespace hone::passes {

using namespace ir;

bool select_entry_point(Module& module, const Options& options) {
  const hone::EntryPoint& wanted = options.entry_point.value();
  IdMap<bool> is_dropped;
  for (const ir::EntryPoint& entry : module.entry_points) is_dropped[module[entry.function]] = true;
  const std::size_t dropped = std::erase_if(module.entry_points, [&](const ir::EntryPoint& entry) {
    return entry.name != wanted.name || static_cast<Word>(entry.model) != wanted.execution_model;
  });
  for (const ir::EntryPoint& entry : module.entry_points) is_dropped[module[entry.function]] = false;
  if (module.entry_points.empty())
    throw CompileError("the module has no entry point '" + wanted.name + "' with execution model " +
                       std::to_string(wanted.execution_model));
  // Reflection, such as clspv's, goes with the entry point that it describes.
  for (const Id id : module.globals) {
    const Instruction global(&module, id);
    if (!is_extended(global.op()) || is_debug_info(global)) continue;
    global.for_each_operand([&](Instruction operand) { is_dropped[global] |= is_dropped.get(operand); });
    if (is_dropped[global]) global.erase();
  }
  return opt_dead_globals(module, {}) || dropped != 0;
}

}  // namespace hone::passes
