// Visits the instructions that have a lowered operand or result. Arithmetic goes to its family, and what holds a narrow
// value without computing with it is here: moves, bitcasts, indices, switches and coordinates.
#include "ir/debug_info.hpp"
#include "ir/pass.hpp"
#include "passes/lower/narrow/steps.hpp"
#include "passes/lower/second_results.hpp"

namespace hone::passes::narrow {
namespace {

using int64::from_lanes;
using int64::lane_of;

// Whether all its halves are results of arithmetic, or constants that survive a trip through floats. `budget` bounds
// the search, and `open` holds the phis on the way here.
bool is_computed(Value value, Values& open, int& budget) {
  if (--budget < 0) return false;
  if (const std::optional<std::uint64_t> bits = value.bits()) {
    const std::uint64_t size = *bits & 0x7fff;
    return size == 0 || (size >= 0x400 && size <= 0x7c00);
  }
  if (value.is_undefined() || std::ranges::count(open, value)) return true;
  const bool only_moves = value.is(Op::Phi) || value.is(Op::Select) || value.is(Op::ConstantComposite) ||
                          (ir::has_trait(value.op(), ir::trait::rearranges) && !value.is(Op::Bitcast));
  if (!only_moves) return ir::has_trait(value.op(), ir::trait::componentwise | ir::trait::costly) || value.is(Op::Dot);
  if (value.is(Op::Phi)) open.push_back(value);
  bool result = true;
  value.for_each_operand([&](Value operand) {
    if (operand.type() && !operand.type().scalar().is_bool()) result = result && is_computed(operand, open, budget);
  });
  return result;
}

class OperationLowering {
 public:
  explicit OperationLowering(NarrowBuilder& builder) : builder_(builder), targets_(builder.targets) {}

  void run() {
    for (const ir::Function function : builder_.module.functions())
      function.for_each_instruction([&](Instruction phi) {
        if (!phi.is(Op::Phi) || !is_half(phi.type()) || !targets_.lowers(phi.type())) return;
        Values open;
        int budget = 256;
        carries_floats_[phi] = is_computed(phi, open, budget);
      });
    ir::for_each_instruction(builder_.module, ir::Preserves::control_flow,
                             [&](ir::Builder&, Instruction instruction) { return lower(instruction); });
    // Only now are the values on back edges lowered.
    for (const ir::Phi phi : float_phis_) {
      for (std::uint32_t i = 0; i < phi.entry_count(); ++i) {
        builder_.stand_before(ir::Cursor::before_exit(phi.from(i)).next());
        phi.set_value(i, builder_.floats(phi.value(i)));
      }
    }
  }

 private:
  bool lower(Instruction instruction) {
    Type touched;
    bool has_halves = false;
    const auto consider = [&](Type type) {
      if (!targets_.lowers(column_of(type))) return;
      touched = type;
      has_halves |= is_half(column_of(type));
    };
    consider(instruction.type());
    if (instruction.is(Op::GlslFrexpStruct)) consider(instruction.type().element(1));
    instruction.for_each_operand([&](Value operand) { consider(operand.type()); });
    // Only a store of 16 bits may take a conversion that names its rounding.
    const bool loses_its_store = instruction.is(Op::FConvert) && is_half(instruction.type()) &&
                                 instruction.has_decoration(Decoration::FPRoundingMode);
    if (!touched && !loses_its_store) return false;
    if (!touched && !targets_.lowers_storage(16) && !targets_.lowers_storage(8)) return false;

    builder_.stand_before(instruction);
    if (ir::is_terminator(instruction.op())) builder_.cursor = ir::Cursor::before_exit(instruction.block());
    Value result = lower_plumbing(instruction);
    if (!result && (has_halves || loses_its_store || instruction.is(Op::GlslFrexpStruct)))
      result = lower_half_operation(builder_, instruction);
    if (!result) result = lower_integer_operation(builder_, instruction);
    if (!result) targets_.refuse(instruction, touched, "Hone knows no 32-bit form of it");
    if (result == instruction) return true;
    if (instruction.type())
      builder_.replace(instruction, result);
    else
      builder_.erase(instruction);
    return true;
  }

  // As the number that it is. `kind` is for an integer whose type does not say how it is read.
  void widen(ir::Use use, Extension kind = extension::any) {
    const Value value = use.value();
    const Type type = value.type();
    if (!targets_.lowers(type)) return;
    const Value wide =
        is_half(type) ? builder_.floats(value) : builder_.bits(value, kind ? kind : own_extension(type)).value;
    use.set(builder_.stand_in_for(value, wide));
  }

  Value widen_operands(Instruction instruction, Extension kind = extension::any) {
    instruction.for_each_use([&](ir::Use use) { widen(use, kind); });
    return instruction;
  }

  // Narrow texels were refused, so these are coordinates, levels and sizes.
  Value lower_image_operation(Instruction instruction) {
    widen_operands(instruction);
    const Type type = instruction.type();
    if (!targets_.lowers(type)) return instruction;
    const Expr wide = builder_.wrap(builder_.insert(builder_.module.clone(instruction)));
    wide.value.set_type(is_half(type) ? builder_.floats_like(type) : builder_.words_like(type));
    return is_half(type) ? builder_.from_floats(round_to_half(builder_, wide).value, type)
                         : builder_.from_bits(wide, type);
  }

  // The instruction stays, and its result is known to be whatever all its operands are.
  Value pass_on_facts(Instruction move) {
    if (!targets_.lowers(column_of(move.type()))) return move;
    Extension known = extension::both;
    bool has_floats = false;
    bool has_aggregate = false;
    move.for_each_operand([&](Value operand) {
      if (targets_.lowers(column_of(operand.type()))) {
        known &= builder_.extension_of(operand);
        has_floats |= builder_.knows_floats(operand);
      } else {
        has_aggregate |= operand.type().is_aggregate();
      }
    });
    if (has_aggregate) return move;
    if (const auto shuffle = move.as<ir::Shuffle>())
      for (Word lane = 0; lane < move.type().components(); ++lane)
        if (!shuffle.source(lane)) known = extension::any;
    Value floats;
    if (has_floats) {
      floats = builder_.module.clone(move);
      floats.map_operands([&](Value operand) {
        return targets_.lowers(column_of(operand.type())) ? builder_.floats(operand) : operand;
      });
      floats.set_type(builder_.floats_like(move.type()));
      builder_.insert(floats);
    }
    builder_.remember(move, known, floats);
    return move;
  }

  // A sum in a loop stays a float, and is not packed at each turn.
  Value lower_phi(ir::Phi phi) {
    if (!carries_floats_.get(phi)) return phi;
    const ir::Phi floats = builder_.phi(phi.block(), builder_.floats_like(phi.type()));
    floats.set_operands(phi.operands());
    float_phis_.push_back(floats);
    builder_.cursor = ir::Cursor::after_phis(phi.block());
    return builder_.from_floats(floats, phi.type());
  }

  // The source's bits, in as many words as they need.
  Values words_of(Value source) {
    const Type type = source.type();
    const Word width = type.is_pointer() ? 64 : type.width();
    Values words;
    if (width >= 32) {
      const Type recast = builder_.module.vector_type(builder_.uint, width / 32 * type.components());
      const Value whole = builder_.bitcast(recast, source);
      for (Word i = 0; i < recast.components(); ++i) words.push_back(lane_of(builder_, whole, i));
      return words;
    }
    const Value lanes = builder_.bits(source, extension::zero).value;
    for (Word lane = 0; lane < type.components(); ++lane) {
      const Expr placed = builder_.wrap(lane_of(builder_, lanes, lane)) << (lane * width % 32);
      if (lane * width % 32 == 0)
        words.push_back(placed.value);
      else
        words.back() = (builder_.wrap(words.back()) | placed).value;
    }
    return words;
  }

  Value lower_bitcast(ir::Unary cast) {
    const Type type = cast.type();
    const Value source = cast.source();
    if (type.width() == source.type().width())
      return builder_.from_bits(builder_.bits(source), type, builder_.extension_of(source));
    const Values words = words_of(source);
    if (!is_narrow(type)) {
      const Type recast = builder_.module.vector_type(builder_.uint, static_cast<Word>(words.size()));
      return builder_.bitcast(type, from_lanes(builder_, recast, [&](Word i) { return words[i]; }));
    }
    const Value lanes = from_lanes(builder_, builder_.words_like(type), [&](Word lane) {
      return (builder_.wrap(words[lane * type.width() / 32]) >> (lane * type.width() % 32)).value;
    });
    return builder_.from_bits(builder_.wrap(lanes), type);
  }

  Value lower_plumbing(Instruction instruction) {
    using enum Op;
    if (instruction.as<ir::AnyChain>()) return widen_operands(instruction, extension::sign);
    // clang-format off
    switch (instruction.op()) {
      case Load: case Store: case Variable: case UntypedVariableKHR: case FunctionCall: case ReturnValue:
      case DebugDeclare: case DebugValue: case DebugFunctionDefinition: case AbortKHR: case FreezeKHR:
      case GlslInterpolateAtCentroid: return instruction;
      case CopyObject: case Select: case CompositeConstruct: case CompositeConstructReplicateEXT: case CompositeExtract:
      case CompositeInsert: case VectorShuffle: return pass_on_facts(instruction);
      case VectorExtractDynamic: case VectorInsertDynamic:
        widen(ir::DynamicComponent(instruction).use_of_index(), extension::zero);
        return instruction;
      case Phi: return lower_phi(ir::Phi(instruction));
      case ExpectKHR: return ir::Unary(instruction).source();
      case Bitcast: return lower_bitcast(ir::Unary(instruction));
      case Switch: case CopyMemorySized: case CooperativeMatrixLoadKHR: case CooperativeMatrixStoreKHR:
      case CooperativeMatrixLoadNV: case CooperativeMatrixStoreNV: return widen_operands(instruction, extension::zero);
      // The result follows the variable, which is memory's business.
      case GlslInterpolateAtSample: case GlslInterpolateAtOffset: return widen_operands(instruction);
      case ExtInst:
        if (retype::extended_number(instruction, "NonSemantic.DebugPrintf")) return widen_operands(instruction);
        if (retype::extended_number(instruction, "SPV_AMD_shader_explicit_vertex_parameter")) return instruction;
        return ir::Extended(instruction).is_non_semantic() ? instruction : Value();
      default:
        if (class_of(instruction.op()) != spirv::OpcodeClass::image && !instruction.is(ImageTexelPointer)) return {};
        return lower_image_operation(instruction);
    }
    // clang-format on
  }

  NarrowBuilder& builder_;
  const Targets& targets_;
  ir::IdMap<std::uint8_t> carries_floats_;
  std::vector<ir::Phi> float_phis_;
};

bool store_narrow_second_result(ir::Builder& builder, Instruction instruction) {
  const Type second = stored_result_type(instruction);
  if (!second || (!is_narrow(instruction.type()) && !is_narrow(second))) return false;
  store_second_result(builder, instruction);
  return true;
}

}  // namespace

void lower_operations(NarrowBuilder& builder) {
  ir::for_each_instruction(builder.module, ir::Preserves::control_flow, store_narrow_second_result);
  OperationLowering(builder).run();
}

}  // namespace hone::passes::narrow
