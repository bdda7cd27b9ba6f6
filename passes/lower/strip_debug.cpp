// Removes names, source text, lines and debug information. DebugPrintf does something, so it stays.
//
//   Name %sum "sum"
//   Line %file 12 0          =>    %sum = FAdd %a %b
//   %sum = FAdd %a %b
#include "ir/debug_info.hpp"
#include "passes/passes.hpp"

namespace hone::passes {

using namespace ir;

bool strip_debug(Module& module) {
  bool progress = !module.source_notes.empty() || module.locations.size() > 1;
  module.source_notes.clear();
  module.locations.resize(1);
  bool keeps_non_semantic = false;
  const Id end = module.bound();
  for (Id id = 1; id < end; ++id) {
    const Instruction instruction(&module, id);
    instruction.set_location(0);
    if (is_debug(instruction.op()) || is_debug_info(instruction)) {
      instruction.erase();
      progress = true;
    }
    if (const auto extended = instruction.as<Extended>()) keeps_non_semantic |= extended.is_non_semantic();
    instruction.filter_annotations([&](Annotation annotation) {
      progress |= annotation.is_name();
      return !annotation.is_name();
    });
  }
  if (keeps_non_semantic) return progress;
  progress |= std::erase(module.extensions, "SPV_KHR_non_semantic_info") != 0;
  progress |= std::erase(module.extensions, "SPV_KHR_relaxed_extended_instruction") != 0;
  return progress;
}

}  // namespace hone::passes
