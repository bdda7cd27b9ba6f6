// What holds a 64-bit integer without computing with it: vectors, bitcasts, indices, addresses and switches.
#include "ir/debug_info.hpp"
#include "ir/deref.hpp"
#include "passes/lower/int64/operations.hpp"

namespace hone::passes::int64 {
namespace {

bool is_whole_pair(Type type) { return type.is_pointer() || type.width() == 64; }

// The validator allows a bitcast of a pointer to types that the module may only store if the pointer is declared
// ahead, as only a pointer to a struct can be. Gives false where it cannot.
bool try_to_make_castable(Type pointer) {
  const Type pointee = pointer.pointee();
  if (!pointee || pointee.without_arrays().is_plain_data()) return true;
  if (pointee.is(Op::TypeStruct)) pointer.make_forward_pointer();
  return pointee.is(Op::TypeStruct);
}

void require_address(Instruction user, Value pointer) {
  if (!try_to_make_castable(pointer.type()))
    integers.refuse(user,
                    "only Int64 gives the address of a lone 8- or 16-bit value in a module without Int8 or Int16");
}

// In place, since a pointer may be decorated.
void lower_cast_to_pointer(WordBuilder& builder, Instruction cast) {
  const Value address = join(split(builder, ir::Unary(cast).source()), builder.uvec2);
  if (try_to_make_castable(cast.type())) return cast.rewrite(Op::Bitcast, {address});
  const Type wrapper = builder.module.create_struct(std::array{cast.type().pointee()});
  wrapper.decorate(ir::Decoration::Block);
  wrapper.decorate_member(0, ir::Decoration::Offset, 0);
  const Type pointer = builder.module.pointer_type(cast.type().storage_class(), wrapper);
  try_to_make_castable(pointer);
  cast.rewrite(Op::AccessChain, {builder.bitcast(pointer, address), builder.word(0).value});
}

// Also the conversions between integers and pointers, which keep every bit.
Value lower_bitcast(WordBuilder& builder, Instruction cast) {
  const Value source = ir::Unary(cast).source();
  const Type type = cast.type();
  if (type.is_pointer()) {
    lower_cast_to_pointer(builder, cast);
    return cast;
  }
  require_address(cast, source);
  const Word count = (type.width() == 64 ? type : source.type()).components();
  const Type word_vector = builder.module.vector_type(builder.uint, 2 * std::min(count, 2U));
  Values words;
  if (is_whole_pair(source.type())) {
    for (Word lane = 0; lane < count; ++lane) {
      const Pair pair = split(builder, lane_of(builder, source, lane));
      words.append(std::array{pair.low.value, pair.high.value});
    }
  } else {
    const Value recast = builder.bitcast(word_vector, source);
    for (Word i = 0; i < 2 * count; ++i) words.push_back(builder.extract(recast, i));
  }
  if (!is_whole_pair(type)) return builder.bitcast(type, builder.construct(word_vector, words));
  return from_lanes(builder, type, [&](Word lane) {
    return join({builder.wrap(words[2 * lane]), builder.wrap(words[2 * lane + 1])}, type.scalar());
  });
}

Values scalars_of(WordBuilder& builder, std::span<const Value> parts) {
  Values scalars;
  for (const Value part : parts)
    for (Word lane = 0; lane < part.type().components(); ++lane) scalars.push_back(lane_of(builder, part, lane));
  return scalars;
}

Values scalars_of_operands(WordBuilder& builder, Instruction instruction) {
  Values parts;
  instruction.for_each_operand([&](Value part) { parts.push_back(part); });
  return scalars_of(builder, parts);
}

Value lower_shuffle(WordBuilder& builder, ir::Shuffle shuffle) {
  const Values scalars = scalars_of_operands(builder, shuffle);
  return from_lanes(builder, shuffle.type(), [&](Word lane) {
    const Word index = shuffle.selector(lane);
    return index < scalars.size() ? scalars[index] : builder.module.poison(shuffle.type().scalar());
  });
}

Value lower_dynamic_component(WordBuilder& builder, Wide wide, ir::DynamicComponent access) {
  narrow_operands(builder, access, access.use_of_index().position);
  if (!wide(access.type())) return access;
  const Values scalars = scalars_of(builder, std::array{access.vector()});
  const Expr index = split(builder, access.index()).low;
  const auto choose = [&](Word lane, Value if_indexed, Value otherwise) {
    const Pair chosen = split(builder, if_indexed);
    const Pair other = split(builder, otherwise);
    return join(select(equal(index, lane), chosen, other), access.type().scalar());
  };
  if (access.inserted())
    return from_lanes(builder, access.type(),
                      [&](Word lane) { return choose(lane, access.inserted(), scalars[lane]); });
  Value result = scalars[0];
  for (Word lane = 1; lane < scalars.size(); ++lane) result = choose(lane, scalars[lane], result);
  return result;
}

// Moves the pointer that the chains start from, since only they know the layout of a matrix on the way.
Value displaced(WordBuilder& builder, Instruction user, Value pointer, Pair bytes) {
  Values chains;
  for (; ir::is_access_chain(pointer); pointer = ir::AccessChain(pointer).base()) chains.push_back(pointer);
  require_address(user, pointer);
  pointer = join(split(builder, pointer) + bytes, pointer.type());
  for (; !chains.empty(); chains.pop_back()) {
    const ir::AccessChain copy(builder.insert(builder.module.clone(chains.back())));
    copy.set_base(pointer);
    pointer = copy;
  }
  return pointer;
}

// Indices are signed. An unknown length is 0.
bool outgrows_a_word(Type array) { return array.length() == 0 || array.length() > 1U << 31; }

// A physical pointer reaches further than a 32-bit index, so its unbounded indices become address arithmetic.
void lower_indices(WordBuilder& builder, ir::AnyChain chain) {
  const Type pointer = chain.base().type();
  Pair bytes = pair_constant(builder, 0);
  const bool is_physical = pointer.storage_class() == ir::StorageClass::PhysicalStorageBuffer;
  for (std::uint32_t step = 0; is_physical && step < chain.index_count(); ++step) {
    const bool is_element = chain.starts_with_element() && step == 0;
    const Type indexed = is_element ? pointer : chain.type_after(step);
    const std::optional<Word> stride = indexed.decoration(ir::Decoration::ArrayStride);
    if (!is_wide(chain.index(step).type()) || !stride || !(is_element || outgrows_a_word(indexed))) continue;
    if (const Pair words = split(builder, chain.index(step)); !fits_signed_word(words)) {
      bytes = bytes + words * pair_constant(builder, *stride);
      chain.use_of_index(step).set(builder.word(0).value);
    }
  }
  if (bytes.bits() != 0) chain.use_of_base().set(displaced(builder, chain, chain.base(), bytes));
  narrow_operands(builder, chain, chain.use_of_index(0).position);
}

void lower_switch(WordBuilder& builder, ir::Switch branch) {
  const Pair selector = split(builder, branch.selector());
  std::vector<std::uint64_t> cases;
  for (const auto [constant, target] : branch.cases()) cases.push_back(constant.bits().value_or(0));
  // Small cases stay as they are, and so stay a jump table. The word -1 stands for every other value.
  const bool are_small = std::ranges::all_of(cases, [](std::uint64_t value) { return value < ~0U; });
  Expr index = are_small ? select(equal(selector.high, 0), selector.low, ~0U) : builder.word(~0U);
  for (Word i = 0; i < cases.size(); ++i) {
    if (!are_small) index = select(equal(selector, pair_constant(builder, cases[i])), i, index);
    branch.set_constant(i, builder.word(are_small ? static_cast<Word>(cases[i]) : i).value);
  }
  branch.set_selector(index.value);
}

void saturate_exponent(WordBuilder& builder, ir::Binary ldexp) {
  const Value exponent = ldexp.right();
  const Type word = builder.module.int_type(32, true);
  const Type type = builder.module.vector_type(word, exponent.type().components());
  ldexp.set_right(from_lanes(builder, type, [&](Word lane) {
    return join(zero_extend(saturated_exponent(split(builder, lane_of(builder, exponent, lane)))), word);
  }));
}

// For counts and sizes, whose type may have any width but whose value fits a word.
Value widen_result(WordBuilder& builder, Instruction instruction) {
  narrow_operands(builder, instruction, 0);
  const Type type = instruction.type();
  if (!is_wide(type)) return instruction;
  const Value narrow = builder.insert(builder.module.clone(instruction));
  narrow.set_type(builder.module.vector_type(builder.uint, type.components()));
  return from_lanes(builder, type, [&](Word lane) {
    return join(sign_extend(builder.wrap(lane_of(builder, narrow, lane))), type.scalar());
  });
}

void require_non_semantic(ir::Extended call, Wide wide) {
  if (!call.is_non_semantic())
    wide.refuse(call,
                "instruction " + std::to_string(call.number()) + " of " + call.set_name() + " has no 32-bit form");
}

}  // namespace

void narrow_operands(WordBuilder& builder, Instruction instruction, std::uint32_t first) {
  for (std::uint32_t i = first; i < instruction.operand_count(); ++i) {
    if (instruction.is_literal(i) || !is_wide(instruction.operand(i).type())) continue;
    const Value wide = instruction.operand(i);
    const Type type = builder.module.vector_type(builder.uint, wide.type().components());
    instruction.set_operand(i, from_lanes(builder, type, [&](Word lane) {
                              return split(builder, lane_of(builder, wide, lane)).low.value;
                            }));
  }
}

Value lower_plumbing(WordBuilder& builder, Wide wide, Instruction instruction) {
  using enum Op;
  const Type type = instruction.type();
  if (const auto chain = instruction.as<ir::AnyChain>()) {
    lower_indices(builder, chain);
    return chain;
  }
  // clang-format off
  switch (instruction.op()) {
    // These are as valid with the new types, and shader clocks and handles have a uvec2 form.
    case Load: case Store: case Variable: case UntypedVariableKHR: case CopyObject: case FunctionCall: case ReturnValue:
    case CompositeInsert: case AbortKHR: case ReadClockKHR: case ConvertUToAccelerationStructureKHR:
    case ConvertUToImageNV: case ConvertUToSamplerNV: case ConvertUToSampledImageNV: case ConvertImageToUNV:
    case ConvertSamplerToUNV: case ConvertSampledImageToUNV: case CooperativeMatrixPerElementOpNV: case FreezeKHR:
      break;
    case CompositeExtract: return builder.extract(ir::Extract(instruction).composite(), ir::Extract(instruction).path());
    case ExpectKHR: return ir::Unary(instruction).source();
    case Bitcast: case ConvertUToPtr: case ConvertPtrToU: return lower_bitcast(builder, instruction);
    case CompositeConstruct:
      if (!type.is_vector()) break;
      return builder.construct(type, scalars_of_operands(builder, instruction));
    case CompositeConstructReplicateEXT:
      if (type.is_vector()) return from_lanes(builder, type, [&](Word) { return ir::Unary(instruction).source(); });
      break;
    case VectorShuffle: return lower_shuffle(builder, ir::Shuffle(instruction));
    case VectorExtractDynamic: case VectorInsertDynamic: 
      return lower_dynamic_component(builder, wide, ir::DynamicComponent(instruction));
    case Switch: lower_switch(builder, ir::Switch(instruction)); break;
    case GlslLdexp: saturate_exponent(builder, ir::Binary(instruction)); break;
    case DebugDeclare: case DebugValue: narrow_operands(builder, instruction, ir::DebugVariable::first_index); break;
    case ExtInst: require_non_semantic(ir::Extended(instruction), wide); break;
    case PtrDiff: case CopyMemorySized: case EmitStreamVertex: case EndStreamPrimitive:
    case GroupNonUniformBallotBitExtract: case GroupNonUniformBallotBitCount: case GroupNonUniformBallotFindLSB:
    case GroupNonUniformBallotFindMSB: case CooperativeMatrixLoadKHR: case CooperativeMatrixStoreKHR:
    case CooperativeMatrixLoadNV: case CooperativeMatrixStoreNV: return widen_result(builder, instruction);
    default:
      // 64-bit texels were refused, so these are coordinates, levels and sizes.
      if (class_of(instruction.op()) == spirv::OpcodeClass::image || instruction.is(ImageTexelPointer))
        return widen_result(builder, instruction);
      wide.refuse(instruction, "Hone knows no 32-bit form of it");
  }
  // clang-format on
  return instruction;
}

}  // namespace hone::passes::int64
