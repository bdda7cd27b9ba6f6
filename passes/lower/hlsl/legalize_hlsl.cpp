// Makes an HLSL compiler's raw output valid for Vulkan. That output treats resources as values:
//
//   Texture2D pick(bool dark) { return dark ? night : day; }
//   struct { Texture2D map; } m = { pick(false) };
//   m.map.Sample(linear, uv);                                  =>    day.Sample(linear, uv);
//
// Inlining and forwarding settle the simple cases. Every other handle that something holds becomes a number, which the
// ordinary passes then carry through structs, calls, branches and loops. Each use turns the number back into the
// resource, with a switch if more than one is still possible.
#include "ir/memory.hpp"
#include "ir/pass.hpp"
#include "passes/lower/descriptors.hpp"
#include "passes/lower/hlsl/steps.hpp"
#include "passes/pass_runner.hpp"

namespace hone::passes {
namespace {

using namespace ir;

// The inliner's budget follows the module's size, so each round reaches further. Each also unrolls a level of loops.
constexpr int max_rounds = 8;

bool passes_resources(Call call, hlsl::HandleTypes& types) {
  bool does = types.holds_handle(call.type());
  for (std::uint32_t i = 0; i < call.argument_count(); ++i) {
    const Value argument = call.argument(i);
    const Type type = argument.type();
    does |= type != call.callee().parameter(i).type();
    if (!type.is(Op::TypePointer) || type.storage_class() == StorageClass::PhysicalStorageBuffer)
      does |= types.holds_handle(type);
    else
      does |= is_derived_pointer(argument) || !is_invocation_private(argument) || types.holds_handle(type.pointee());
  }
  return does;
}

// Asks for the callees that a valid module cannot keep, whatever their own hints say.
bool ask_to_inline(Module& module) {
  hlsl::HandleTypes types;
  return for_each_instruction(module, Preserves::control_flow, [&](Builder&, Instruction instruction) {
    const auto call = instruction.as<Call>();
    if (!call || !call.callee().entry() || !passes_resources(call, types)) return false;
    call.callee().set_control(spv::FunctionControlMask::Inline);
    return true;
  });
}

// These runners are the pass's own: between its steps the module is not fit to be verified or cut short.
void inline_calls(Module& module) {
  const Options options;
  Result unused;
  PassRunner run(module, options, unused);
  for (int round = 0; round < max_rounds; ++round) {
    const bool is_needed = ask_to_inline(module);
    if ((round != 0 && !is_needed) || !run.opt_inline()) break;
  }
  hlsl::fix_pointer_types(module);
  run.lower_private_to_local();
}

// No variable may be removed here, as a code may be all that names it.
void propagate(Module& module) {
  const Options options;
  Result unused;
  PassRunner run(module, options, unused);
  run.lower_local_copies();
  for (int round = 0; round < 2 * max_rounds; ++round) {
    bool progress = run.opt_dead_control_flow();
    progress |= run.opt_split_aggregates();
    progress |= run.lower_vars_to_ssa();
    progress |= run.opt_simplify();
    progress |= run.opt_constant_data();
    progress |= run.opt_conditional_constants();
    run.opt_dead_code();
    if (!run.opt_loop_unroll() && !progress) break;
  }
}

}  // namespace

bool legalize_hlsl(Module& module) {
  opt_dead_globals(module, {});
  inline_calls(module);
  hlsl::spread_non_uniform(module);
  hlsl::forward_aliases(module);
  hlsl::fix_pointer_types(module);
  load_descriptors_singly(module);
  opt_dead_code(module);

  hlsl::HandleCodes codes(module);
  hlsl::encode_handles(module, codes);
  // A function that returns handles from several places can only now be inlined.
  inline_calls(module);
  propagate(module);
  hlsl::decode_handles(module, codes);
  propagate(module);

  hlsl::spread_non_uniform(module);
  legalize_descriptor_shapes(module);
  hlsl::fix_operands(module);
  hlsl::merge_interlocks(module);
  opt_dead_code(module);
  opt_dead_globals(module, {});
  return true;
}

}  // namespace hone::passes
