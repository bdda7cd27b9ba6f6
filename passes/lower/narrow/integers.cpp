// Integer operations. Most become the same operation on words, once their operands are extended as it needs.
#include "ir/fold/fold.hpp"
#include "passes/lower/narrow/steps.hpp"

namespace hone::passes::narrow {
namespace {

using extension::any;
using extension::sign;
using extension::zero;

struct Rule {
  Extension operands = any;
  // Never claimed of a result that may be undefined, which would then spill into its neighbours in memory.
  Extension result = any;
  // From here on they are amounts, counts and invocations.
  std::uint32_t first_count = ~0U;
};

std::optional<Rule> rule_for(Op op) {
  using enum Op;
  // clang-format off
  switch (op) {
    case IAdd: case ISub: case IMul: case SNegate: case Not: case BitwiseAnd: case BitwiseOr: case BitwiseXor:
      return Rule{};
    case ShiftLeftLogical: case BitFieldUExtract: case BitFieldSExtract: return Rule{any, any, 1};
    case BitFieldInsert: return Rule{any, any, 2};
    case ShiftRightLogical: return Rule{zero, zero};
    case ShiftRightArithmetic: return Rule{sign, sign, 1};
    case GlslUMin: case GlslUMax: case GlslUClamp: return Rule{zero, zero};
    case GlslSMin: case GlslSMax: case GlslSClamp: case GlslSSign: case GlslFindSMsb: return Rule{sign, sign};
    case GlslSAbs: return Rule{sign, zero};
    case BitCount: return Rule{zero, extension::both};
    case GlslFindILsb: case GlslFindUMsb: return Rule{zero, sign};
    case UDiv: case UMod: case IEqual: case INotEqual: case ULessThan: case ULessThanEqual: case UGreaterThan:
    case UGreaterThanEqual: case UConvert: case ConvertUToF: case ConvertUToPtr:
      return Rule{zero};
    case SDiv: case SRem: case SMod: case SLessThan: case SLessThanEqual: case SGreaterThan: case SGreaterThanEqual:
    case SConvert: case ConvertSToF: case GlslLdexp:
      return Rule{sign};
    case ConvertFToU: case ConvertFToS: case ConvertPtrToU: case PtrDiff: return Rule{};

    case SubgroupFirstInvocationKHR: case SubgroupReadInvocationKHR: return Rule{any, any, 1};
    case GroupBroadcast: case GroupNonUniformBroadcast: case GroupNonUniformBroadcastFirst: case GroupNonUniformShuffle:
    case GroupNonUniformShuffleXor: case GroupNonUniformShuffleUp: case GroupNonUniformShuffleDown:
    case GroupNonUniformQuadBroadcast: case GroupNonUniformQuadSwap: case GroupNonUniformRotateKHR:
      return Rule{any, any, 2};
    case GroupNonUniformIAdd: case GroupNonUniformIMul: case GroupNonUniformBitwiseAnd: case GroupNonUniformBitwiseOr:
    case GroupNonUniformBitwiseXor: case GroupIAdd: case GroupIMulKHR: case GroupBitwiseAndKHR: case GroupBitwiseOrKHR:
    case GroupBitwiseXorKHR: case GroupIAddNonUniformAMD:
      return Rule{any, any, 3};
    case GroupNonUniformUMin: case GroupNonUniformUMax: case GroupUMin: case GroupUMax: case GroupUMinNonUniformAMD:
    case GroupUMaxNonUniformAMD: case SubgroupAllEqualKHR: case GroupNonUniformAllEqual: case GroupNonUniformPartitionNV:
    case GroupNonUniformBallotBitExtract: case GroupNonUniformBallotBitCount: case GroupNonUniformBallotFindLSB:
    case GroupNonUniformBallotFindMSB: case EmitStreamVertex: case EndStreamPrimitive:
      return Rule{zero};
    default: return {};
  }
  // clang-format on
}

// AMD's instructions. Its minimum, maximum and median are numbered from 1, each for float, unsigned and signed.
std::optional<Rule> rule_for_extended(Instruction instruction) {
  constexpr Word write_invocation = 3;
  const Word ballot = retype::extended_number(instruction, "SPV_AMD_shader_ballot");
  if (ballot && ballot <= write_invocation)
    return Rule{any, any, ir::Extended::first_argument + (ballot == write_invocation ? 2 : 1)};
  const Word trinary = retype::extended_number(instruction, "SPV_AMD_shader_trinary_minmax");
  if (!trinary || trinary % 3 == 1) return {};
  return trinary % 3 == 0 ? Rule{sign, sign} : Rule{zero, zero};
}

// The same instruction on words. A half that it merely moves is a word too.
Value on_words(NarrowBuilder& builder, Instruction instruction, Rule rule) {
  const Instruction copy = builder.module.clone(instruction);
  copy.for_each_use([&](ir::Use use) {
    if (!builder.targets.lowers(use.value().type())) return;
    use.set(builder.bits(use.value(), use.position >= rule.first_count ? Extension{zero} : rule.operands).value);
  });
  const Type type = instruction.type();
  if (!builder.targets.lowers(type)) return builder.insert(copy);
  copy.set_type(builder.words_like(type));
  copy.set_flags(0);  // a promise not to wrap was about the narrow type
  builder.insert(copy);
  const Value folded = ir::fold(copy);
  return builder.from_bits(builder.wrap(folded ? folded : copy), type, rule.result);
}

Value lower_conversion(NarrowBuilder& builder, ir::Unary conversion) {
  const Type type = conversion.type();
  const Value source = conversion.source();
  if (type.width() < source.type().width()) return builder.from_bits(builder.bits(source), type);
  const Extension kind = conversion.is(Op::SConvert) ? sign : zero;
  return builder.from_bits(builder.bits(source, kind), type, kind == sign ? kind : Extension{extension::both});
}

// Operations that give two members, which fit one word side by side.
Value lower_extended(NarrowBuilder& builder, ir::Binary operation) {
  const Type member = operation.type().element(0);
  const Extension kind = operation.is(Op::SMulExtended) ? sign : zero;
  const Expr a = builder.bits(operation.left(), kind);
  const Expr b = builder.bits(operation.right(), kind);
  const Expr whole = operation.is(Op::IAddCarry) ? a + b : operation.is(Op::ISubBorrow) ? a - b : a * b;
  const Expr high = whole >> (operation.is(Op::ISubBorrow) ? 31 : member.width());
  return builder.construct(operation.type(), {builder.from_bits(whole, member), builder.from_bits(high, member)});
}

// At the top of the word, the identity of a signed minimum or maximum is the narrow type's too.
Value lower_signed_extreme(NarrowBuilder& builder, ir::GroupArithmetic operation) {
  const Word unused = 32 - operation.type().width();
  const Instruction copy = builder.module.clone(operation);
  copy.for_each_use([&](ir::Use use) {
    if (!builder.targets.lowers(use.value().type())) return;
    const bool is_value = use.position < ir::GroupArithmetic::cluster_position;
    use.set((is_value ? builder.bits(use.value()) << unused : builder.bits(use.value(), zero)).value);
  });
  if (!builder.targets.lowers(operation.type())) return builder.insert(copy);
  copy.set_type(builder.words_like(operation.type()));
  return builder.from_bits(apply(Op::ShiftRightArithmetic, builder.wrap(builder.insert(copy)), unused),
                           operation.type(), sign);
}

}  // namespace

std::optional<Extension> operand_extension(Op op, std::uint32_t position) {
  const std::optional<Rule> rule = rule_for(op);
  if (!rule) return {};
  return position >= rule->first_count ? Extension{zero} : rule->operands;
}

Value lower_integer_operation(NarrowBuilder& builder, Instruction instruction) {
  using enum Op;
  const Type type = instruction.type();
  if (const auto dot = instruction.as<ir::IntegerDot>()) return lower_integer_dot(builder, dot);
  std::optional<Rule> rule = instruction.is(ExtInst) ? rule_for_extended(instruction) : rule_for(instruction.op());
  const auto known = [&](std::uint32_t position) { return builder.extension_of(instruction.operand(position)); };
  // clang-format off
  switch (instruction.op()) {
    case UConvert: case SConvert: return lower_conversion(builder, ir::Unary(instruction));
    case IAddCarry: case ISubBorrow: case UMulExtended: case SMulExtended:
      return lower_extended(builder, ir::Binary(instruction));
    case GroupNonUniformSMin: case GroupNonUniformSMax: case GroupSMin: case GroupSMax: case GroupSMinNonUniformAMD:
    case GroupSMaxNonUniformAMD: return lower_signed_extreme(builder, ir::GroupArithmetic(instruction));
    case BitReverse:
      return builder.from_bits(apply(BitReverse, builder.bits(ir::Unary(instruction).source())) >> (32 - type.width()),
                               type, zero);
    case BitwiseAnd: rule = Rule{any, static_cast<narrow::Extension>((known(0) & known(1)) | ((known(0) | known(1)) & zero))}; break;
    case BitwiseOr: case BitwiseXor: rule = Rule{any, static_cast<narrow::Extension>(known(0) & known(1))}; break;
    case IEqual: case INotEqual:
      if (known(0) == sign || known(1) == sign) rule = Rule{sign};
      break;
    default: break;
  }
  // clang-format on
  return rule ? on_words(builder, instruction, *rule) : Value();
}

}  // namespace hone::passes::narrow
