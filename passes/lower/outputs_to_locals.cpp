// Keeps an output that is written in parts, or read back, in a local, and stores it once where the shader returns.
//
//   color.rgb = c;              vec4 t; t.rgb = c; t.a = 1;
//   color.a = 1;          =>    color = t;
#include <bit>
#include <utility>

#include "ir/analysis/variable_uses.hpp"
#include "ir/pass.hpp"
#include "passes/passes.hpp"

namespace hone::passes {
namespace {

using namespace ir;
using Kind = VariableUse::Kind;

// Each needs a store of its own.
constexpr std::size_t max_returns = 4;

struct Usage {
  bool must_stay = false;
  bool gains = false;
  std::uint32_t written = 0;  // a bit for each component
  Variable local;
};

// In the others, outputs are shared with other invocations or read when a vertex is emitted.
bool writes_outputs_last(spv::ExecutionModel stage) {
  return stage == spv::ExecutionModel::Vertex || stage == spv::ExecutionModel::TessellationEvaluation ||
         stage == spv::ExecutionModel::Fragment;
}

bool is_plain_output(Variable output) {
  return output.is(Op::Variable) && output.data_type().width() && output.data_type().is_plain_data() &&
         !output.initializer() && !output.has_decoration(Decoration::BuiltIn) &&
         // What is never written there keeps what the buffer held.
         !output.has_decoration(Decoration::Offset);
}

// A swizzled store may be written as a load, a shuffle and a store of the whole.
std::uint32_t components_written(Store store) {
  if (const auto chain = store.pointer().as<AccessChain>(); chain && chain.index_count() == 1)
    return chain.index(0).bits().value_or(32) < 32 ? 1U << chain.index(0).bits().value_or(0) : 0;
  const auto shuffle = store.value().as<Shuffle>();
  const auto old = shuffle ? shuffle.vector(0).as<Load>() : Load();
  std::uint32_t written = 0;
  for (Word i = 0; i < store.value().type().components(); ++i) {
    const bool is_kept = old && old.pointer() == store.pointer() && shuffle.selector(i) == i;
    written |= std::uint32_t{!is_kept} << i % 32;
  }
  return written;
}

}  // namespace

bool lower_outputs_to_locals(Module& module) {
  if (module.entry_points.size() != 1 || !writes_outputs_last(module.entry_points[0].model)) return false;
  const Function entry(module[module.entry_points[0].function]);
  std::vector<Variable> outputs = globals_of(module, {StorageClass::Output});
  std::erase_if(outputs, std::not_fn(is_plain_output));
  std::vector<Instruction> returns;
  for (const Block block : block_order(entry).blocks())
    if (block.terminator().is(Op::Return)) returns.push_back(block.terminator());
  if (outputs.empty() || returns.empty() || returns.size() > max_returns) return false;

  VariableNumbering numbers;
  numbers.assign(std::move(outputs));
  std::vector<Usage> usages(numbers.size());
  std::vector<VariableUse> uses;
  for (const Function function : module.functions()) {
    for_each_variable_use(
        function, [&](Value variable) { return numbers.contains(variable); },
        [&](const VariableUse& use) {
          if (use.kind == Kind::debug) return;
          Usage& usage = usages[numbers[use.variable]];
          usage.must_stay |= function != entry || use.kind == Kind::other ||
                             (use.kind == Kind::store && is_only_for_its_store(Store(use.user).value()));
          usage.gains |= use.kind != Kind::store;
          if (use.kind == Kind::store) usage.written |= components_written(Store(use.user));
          uses.push_back(use);
        });
  }

  bool progress = false;
  for (const VariableUse& use : uses) {
    Usage& usage = usages[numbers[use.variable]];
    // A driver need not export a component that the shader leaves alone.
    const bool is_filled = std::cmp_equal(std::popcount(usage.written), use.variable.data_type().components());
    if (usage.must_stay || !usage.gains || !is_filled) continue;
    if (!usage.local) {
      usage.local = Builder(use.user).local_variable(use.variable.data_type());
      usage.local.add_flags(use.variable.flags() & flag::relaxed_precision);
      for (const Instruction exit : returns) {
        Builder builder(exit);
        builder.store(use.variable, builder.load(usage.local));
      }
      progress = true;
    }
    if (use.is_whole()) use.set(usage.local);
    if (use.kind == Kind::chain)
      use.user.set_type(module.pointer_type(StorageClass::Function, use.user.type().pointee()));
  }
  return progress;
}

}  // namespace hone::passes
