// Gives specialization constants their values, and folds the constants and types that depend on them. With 0 = 8:
//
//   %n = SpecConstant 4, SpecId 0
//   %m = SpecConstantOp IMul %n 2     =>    TypeArray float 16
//   TypeArray float %m
#include <stdexcept>

#include "ir/fold/fold.hpp"
#include "passes/passes.hpp"
#include "spirv/scalars.hpp"

namespace hone::passes {
namespace {

using namespace ir;

std::uint64_t bits_for(const Specialization& wanted, Type type) {
  using spirv::ScalarType;
  const ScalarType::Kind kind = type.is_bool()     ? ScalarType::boolean
                                : type.is_float()  ? ScalarType::floating
                                : !type.is_int()   ? ScalarType::other
                                : type.is_signed() ? ScalarType::signed_integer
                                                   : ScalarType::unsigned_integer;
  try {
    return spirv::specialization_bits(wanted, {kind, type.width()});
  } catch (const std::invalid_argument& error) {
    throw CompileError(error.what());
  }
}

std::uint64_t default_bits(Value constant) {
  if (!constant.is(Op::SpecConstant)) return constant.is(Op::SpecConstantTrue);
  return constant.literal(0) | (constant.operand_count() > 1 ? std::uint64_t{constant.literal(1)} << 32 : 0);
}

// A module that may only store a narrow type can have specialization constants of it, but not constants.
void freeze(Value constant, std::uint64_t bits) {
  const Value frozen = constant.module().constant(constant.type(), bits);
  if (constant.type().is_plain_data()) return constant.replace_with(frozen);
  constant.set_operands(frozen.operands());
  constant.filter_annotations([](Annotation annotation) { return annotation.is_name(); });
}

// Follows up on operands that have just become constants.
bool update_dependent(Instruction global) {
  Module& module = global.module();
  if (const auto derived = global.as<SpecOperation>()) {
    const Value folded = fold_operands(derived.operation(), global.type(), derived.arguments());
    if (folded.is_constant()) become_constant(global, folded);
    return folded.is_constant();
  }
  const Op before = global.op();
  bool all_constant = true;
  global.for_each_operand([&](Value operand) { all_constant &= operand.is_constant() || operand.is_undefined(); });
  if (global.is(Op::SpecConstantComposite) && all_constant) global.change_opcode(Op::ConstantComposite);
  if (global.is(Op::SpecConstantCompositeReplicateEXT) && all_constant)
    global.change_opcode(Op::ConstantCompositeReplicateEXT);

  if (is_shareable(global) && !Type(global).is_forward_pointer())
    if (const Instruction first = module.intern(global); first != global) global.replace_with(first);
  return global.op() != before;
}

}  // namespace

bool specialize(Module& module, const Options& options) {
  const std::span<const Specialization> values = options.specializations;
  const bool freeze_all = options.specialize_all;
  bool progress = false;
  module.forget_type_summaries();
  std::vector<std::uint8_t> is_known(values.size());
  for (const Id id : module.globals) {
    const Value global(&module, id);
    const std::optional<Word> spec_id = global.decoration(Decoration::SpecId);
    if (!global.is(Op::SpecConstant) && !global.is(Op::SpecConstantTrue) && !global.is(Op::SpecConstantFalse)) {
      if (spec_id && (freeze_all || std::ranges::count(values, *spec_id, &Specialization::id)))
        throw CompileError("specialization constant " + std::to_string(*spec_id) + " is an Op" + name_of(global.op()) +
                           ", which Hone cannot freeze");
      progress |= update_dependent(global);
      continue;
    }
    std::optional<std::uint64_t> bits = freeze_all ? std::optional(default_bits(global)) : std::nullopt;
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (spec_id != values[i].id) continue;
      bits = bits_for(values[i], global.type());
      is_known[i] = true;
    }
    if (bits && spec_id) module.frozen_spec_ids.push_back(*spec_id);
    if (bits) freeze(global, *bits);
    progress |= bits.has_value();
  }
  for (std::size_t i = 0; i < values.size() && !freeze_all; ++i)
    if (!is_known[i])
      throw CompileError("the module has no specialization constant with id " + std::to_string(values[i].id));
  return progress;
}

}  // namespace hone::passes
