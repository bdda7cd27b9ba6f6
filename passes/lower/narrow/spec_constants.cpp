// Specialization constants. Each narrow one becomes a word whose high bits do not matter, so its id stays. Operations
// on integers have all that it takes to extend a word, and so they stay constants too, fit to size an array.
#include "passes/lower/retype/spec_constants.hpp"

#include <set>
#include <utility>

#include "passes/lower/narrow/steps.hpp"

namespace hone::passes::narrow {
namespace {

void lower_operation(NarrowBuilder& builder, ir::SpecOperation derived) {
  const Targets& targets = builder.targets;
  const Op op = derived.operation();
  bool is_touched = targets.lowers(derived.type());
  derived.for_each_use([&](ir::Use use) {
    if (!targets.lowers(use.value().type())) return;
    is_touched = true;
    if (const Extension wanted = operand_extension(op, use.position - 1).value_or(extension::any))
      use.set(builder.bits(use.value(), wanted).value);
  });
  if (!is_touched || (op != Op::UConvert && op != Op::SConvert)) return;
  // A conversion must change the width, and no bitcast is allowed here.
  const Value source = derived.operand(1);
  if (source.type().width() == 32 && (derived.type().width() == 32 || targets.lowers(derived.type())))
    derived.set_operands({Literal(Op::IAdd), source, builder.module.constant(source.type(), 0)});
}

}  // namespace

void lower_spec_constants(NarrowBuilder& builder, Result& result) {
  ir::Module& module = builder.module;
  const auto converts_halves = [&](Value constant) {
    const auto derived = constant.as<ir::SpecOperation>();
    return derived && derived.operation() == Op::FConvert &&
           (builder.targets.lowers(derived.type()) || builder.targets.lowers(derived.operand(1).type()));
  };
  retype::move_spec_constants_to_code(builder, {"Float16", "with halves", converts_halves});

  std::set<Word> widened_ids;
  // Listed anew, so that what extends an operand comes before its user.
  for (const ir::Id id : std::exchange(module.globals, {})) {
    const Value global(&module, id);
    if (const auto derived = global.as<ir::SpecOperation>()) lower_operation(builder, derived);
    module.globals.push_back(id);
    const std::optional<Word> spec_id = global.decoration(Decoration::SpecId);
    if (spec_id && builder.targets.lowers(global.type()) && widened_ids.insert(*spec_id).second)
      retype::add_note(result, std::to_string(global.type().width()) + "-bit specialization constant " +
                                   std::to_string(*spec_id) + " now takes 4 bytes, of which the first hold its bits");
  }
}

}  // namespace hone::passes::narrow
