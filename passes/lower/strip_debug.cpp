// Removes names, source text, lines and debug information. DebugPrintf does something, so it stays.
#include "passes/passes.hpp"

namespace hone::passes {

using namespace ir;

void strip_debug(Module& module) {
  module.source_notes.clear();
  module.locations.resize(1);
  bool keeps_non_semantic = false;
  const Id end = module.bound();
  for (Id id = 1; id < end; ++id) {
    const Instruction instruction(&module, id);
    instruction.record().location = 0;
    if (is_debug(instruction.op()) || is_debug_info(instruction)) instruction.erase();
    if (is_extended(instruction.op()))
      keeps_non_semantic |= instruction.operand(0).string(0).starts_with("NonSemantic.");
    const Flags flags = instruction.flags();  // an ordered sample is marked without a decoration
    instruction.filter_annotations([](Instruction entry) { return !entry.is(Op::Name) && !entry.is(Op::MemberName); });
    instruction.set_flags(flags);
  }
  if (keeps_non_semantic) return;
  std::erase(module.extensions, "SPV_KHR_non_semantic_info");
  std::erase(module.extensions, "SPV_KHR_relaxed_extended_instruction");
}

}  // namespace hone::passes
