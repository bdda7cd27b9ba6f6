// Turns each OpCopyMemory to or from a local into a load and a store, which splitting and promotion understand.
#include "ir/memory.hpp"
#include "ir/pass.hpp"
#include "passes/passes.hpp"

namespace hone::passes {

using namespace ir;

namespace {

// A larger variable stays in memory anyway.
constexpr std::uint32_t max_scalars = 1024;

bool is_local_copy(Instruction copy) {
  if (!copy.is(Op::CopyMemory) || copy.operand_count() != 2) return false;
  const Type type = copy.operand(1).type().pointee();
  return (is_invocation_private(copy.operand(0)) || is_invocation_private(copy.operand(1))) && type &&
         type == copy.operand(0).type().pointee() && type.is_plain_data() && type.scalar_count() <= max_scalars;
}

}  // namespace

bool lower_local_copies(Module& module) {
  return for_each_function(module, Preserves::control_flow, [](Function function) {
    bool progress = false;
    function.for_each_instruction([&](Instruction copy) {
      if (!is_local_copy(copy)) return;
      Builder builder(copy);
      builder.store(copy.operand(0), builder.load(copy.operand(1)));
      copy.erase();
      progress = true;
    });
    return progress;
  });
}

}  // namespace hone::passes
