#include "ir/phi_demotion.hpp"

#include "ir/memory.hpp"

namespace hone::ir {

bool can_demote_phis(Block block) {
  bool result = !block.is_loop_header();
  block.for_each_phi(
      [&](Phi phi) { result &= phi.type().suits_a_local() && !phi.type().is_pointer() && !phi.is_pinned(); });
  return result;
}

Values demote_phis(Block block) {
  Values variables;
  const Cursor start = Cursor::after_phis(block);
  block.for_each_phi([&](Phi phi) {
    Builder builder(block.module(), start);
    const Variable variable = builder.local_variable(phi.type());
    variable.add_flags(phi.flags() & flag::relaxed_precision);
    variables.push_back(variable);
    const Value loaded = builder.load(variable);
    loaded.add_flags(phi.flags() & (flag::relaxed_precision | flag::non_uniform));
    for (const auto [value, from] : phi.entries()) {
      builder.cursor = Cursor::before_exit(from);
      builder.store(variable, value);
    }
    phi.replace_with(loaded);
  });
  return variables;
}

}  // namespace hone::ir
