// Turns each OpCopyMemory to or from a local into a load and a store, which splitting and promotion understand.
//
//   CopyMemory %local %source    =>    %value = Load %source
//                                      Store %local %value
#include "ir/memory.hpp"
#include "ir/pass.hpp"
#include "passes/passes.hpp"

namespace hone::passes {

using namespace ir;

namespace {

// A larger variable stays in memory anyway.
constexpr std::uint32_t max_scalars = 1024;

bool is_local_copy(CopyMemory copy) {
  const Type type = copy.source().type().pointee();
  return !copy.has_memory_operands() &&
         (is_invocation_private(copy.target()) || is_invocation_private(copy.source())) && type &&
         type == copy.target().type().pointee() && type.is_plain_data() && type.scalar_count() <= max_scalars;
}

}  // namespace

bool lower_local_copies(Module& module) {
  return for_each_function(module, Preserves::control_flow, [](Function function) {
    bool progress = false;
    function.for_each_instruction([&](Instruction instruction) {
      const auto copy = instruction.as<CopyMemory>();
      if (!copy || !is_local_copy(copy)) return;
      Builder builder(copy);
      builder.store(copy.target(), builder.load(copy.source()));
      copy.erase();
      progress = true;
    });
    return progress;
  });
}

}  // namespace hone::passes
