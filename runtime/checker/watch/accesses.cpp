// Notes each index and address that is out of bounds, and puts a safe one in its place.
#include "ir/deref.hpp"
#include "runtime/checker/unjudged.hpp"
#include "runtime/checker/watch/watcher.hpp"

namespace hone::checker {
namespace {

using namespace ir;

bool is_pointer(Value value) { return value.type() && value.type().is_pointer(); }
bool is_address(Value value) {
  return is_pointer(value) && value.type().storage_class() == StorageClass::PhysicalStorageBuffer;
}

// A cooperative matrix's load or store, from an element of an array on.
bool is_matrix_access(Instruction access) {
  if (!access.is(Op::CooperativeMatrixLoadKHR) && !access.is(Op::CooperativeMatrixStoreKHR)) return false;
  const auto chain = access.operand(0).as<AccessChain>();
  if (!chain || chain.index_count() == 0 || is_address(chain)) return false;
  const Type array = AnyChain(chain).type_after(chain.index_count() - 1);
  const Word layout = access.is(Op::CooperativeMatrixLoadKHR) ? 1 : 2;
  return (array.is(Op::TypeArray) || array.is(Op::TypeRuntimeArray)) && access.operand_count() > layout + 1 &&
         access.operand(layout).bits().value_or(2) < 2;
}

void refuse_unguarded(Instruction instruction) {
  const Op op = instruction.op();
  if (op == Op::FunctionCall || is_matrix_access(instruction)) return;
  bool takes_pointer = false;
  instruction.for_each_operand([&](Value operand) { takes_pointer |= is_pointer(operand); });
  const bool walks_on = has_trait(op, trait::starts_with_element) && !is_address(instruction);
  constexpr Traits unbounded =
      trait::cooperative_memory | trait::cooperative_vector | trait::tensor | trait::untyped_chain;
  if (walks_on || has_trait(op, unbounded) || op == Op::CopyMemorySized || (takes_pointer && !is_known(op))) {
    throw Unjudged(std::string("the check cannot keep Op") + name_of(op) + " within bounds");
  }
}

void guard_index(Watcher& watcher, Builder& builder, Use use, Value length) {
  Module& module = watcher.module;
  const Value index = use.value();
  if (index.is_constant() && length.is_constant() && index.bits() < length.bits()) return;
  const Word width = index.type().width();
  const Value wide = width < 32 ? builder.compute(Op::SConvert, module.uint_type(), {index}) : index;
  if (width == 64) length = builder.compute(Op::UConvert, module.int_type(64, false), {length});
  const Value is_inside = builder.compare(Op::ULessThan, wide, length);
  watcher.expect_in_bounds(builder, is_inside);
  const Value safe = builder.select(is_inside, index, module.constant(index.type(), 0));
  if (!safe.is_constant()) safe.add_flags(index.flags() & flag::non_uniform);
  use.set(safe);
}

// The length of what the chain's index number `step` selects from. Null where no index needs a guard.
Value length_at(Watcher& watcher, Builder& builder, AnyChain chain, Word step) {
  Module& module = watcher.module;
  const Type indexed = chain.type_after(step);
  if (indexed.is(Op::TypeStruct)) return {};
  if (!indexed.is(Op::TypeRuntimeArray)) return indexed.length() ? module.uint_constant(indexed.length()) : Value();
  if (is_address(chain)) return {};
  const Deref path(chain);
  const std::size_t depth = path.steps().size() - (chain.index_count() - step);
  if (depth == 0 && path.root().is_variable()) return module.uint_constant(watcher.settings.open_array_length);
  if (depth == 0) throw Unjudged("the check cannot tell the length of an array behind a variable pointer");
  const auto member = static_cast<Word>(path.steps()[depth - 1].index.bits().value_or(0));
  return builder.emit(Op::ArrayLength, module.uint_type(), {path.prefix(depth - 1).pointer(builder), Literal(member)});
}

// The matrix lies in lines, its rows or its columns, which start `stride` elements apart and must be aligned.
void guard_matrix(Watcher& watcher, Builder& builder, Instruction access) {
  Module& module = watcher.module;
  const bool is_load = access.is(Op::CooperativeMatrixLoadKHR);
  const MatrixType type(is_load ? access.type() : access.operand(1).type());
  const Use stride_use{access, is_load ? 2U : 3U};
  const bool has_rows = access.operand(is_load ? 1 : 2).bits() == 0;
  const auto lines = static_cast<Word>((has_rows ? type.rows() : type.columns()).bits().value_or(0));
  const auto line_bytes =
      static_cast<Word>((has_rows ? type.columns() : type.rows()).bits().value_or(0) * type.element().width() / 8);
  const AnyChain chain(access.operand(0));
  const Type element = chain.type().pointee();
  const Word element_bytes = element.components() * element.width() / 8;
  const Word line_length = (line_bytes + element_bytes - 1) / element_bytes;
  const Word alignment = std::max(std::min(line_bytes, 16U) / element_bytes, 1U);
  const Word last_step = chain.index_count() - 1;
  const Value length = length_at(watcher, builder, chain, last_step);
  const Deref path(chain);
  if (length.bits().value_or(~0U) < lines * line_length || path.steps().back().index.type().width() != 32 ||
      stride_use.value().type().width() != 32) {
    throw Unjudged("the check cannot keep its cooperative matrices within bounds");
  }

  const auto number = [&](Word value) { return module.uint_constant(value); };
  const Value first = builder.bitcast(module.uint_type(), path.steps().back().index);
  const Value stride = builder.bitcast(module.uint_type(), stride_use.value());
  const Value last_line = builder.binary(Op::IAdd, first, builder.binary(Op::IMul, stride, number(lines - 1)));
  const Value misfit = builder.binary(Op::UMod, builder.binary(Op::BitwiseOr, first, stride), number(alignment));
  Value is_inside = builder.compare(Op::IEqual, misfit, number(0));
  // Lines that are stored may not overlap.
  for (const auto& [low, high] : {std::pair{number(is_load ? 0 : line_length), stride},
                                  {stride, length},
                                  {builder.binary(Op::IAdd, last_line, number(line_length)), length}}) {
    is_inside = builder.binary(Op::LogicalAnd, is_inside, builder.compare(Op::ULessThanEqual, low, high));
  }
  watcher.expect_in_bounds(builder, is_inside);
  const Deref array = path.prefix(path.steps().size() - 1);
  access.set_operand(0, array.element(builder.select(is_inside, first, number(0))).pointer(builder));
  stride_use.set(builder.select(is_inside, stride, number(line_length)));
}

// Between a pointer and two words. The validator allows no direct cast of a pointer to a type that may only be stored.
Value cast_address(Builder& builder, Type type, Value address) {
  Module& module = builder.module;
  if (!module.has_capability(Capability::Int64)) return builder.bitcast(type, address);
  const Type wide = module.int_type(64, false);
  return type.is_pointer() ? builder.emit(Op::ConvertUToPtr, type, {builder.bitcast(wide, address)})
                           : builder.bitcast(type, builder.emit(Op::ConvertPtrToU, wide, {address}));
}

// The access chain is made again, since a driver finds a matrix's layout through it.
void guard_address(Watcher& watcher, Builder& builder, Use use) {
  Module& module = watcher.module;
  constexpr const char* extension = "SPV_KHR_physical_storage_buffer";  // for the casts
  if (!module.version_at_least(5) && !module.has_extension(extension)) module.extensions.emplace_back(extension);
  const Type pair = module.vector_type(module.uint_type(), 2);
  const Value zero = module.uint_constant(0);
  const Value address = cast_address(builder, pair, use.value());
  const Value low = builder.extract(address, 0);
  const Value heap_low = watcher.setting(builder, offsetof(WatchBlock, heap_address));
  const Value heap_high = watcher.setting(builder, offsetof(WatchBlock, heap_address) + sizeof(Word));
  const Value borrow = builder.select(builder.compare(Op::ULessThan, low, heap_low), module.uint_constant(1), zero);
  const auto access = use.user.as<Access>();
  const Word alignment =
      std::max(access ? access.memory_operands().alignment : use.value().type().pointee().width() / 8, 1U);

  const Value distance = builder.binary(Op::ISub, low, heap_low);
  Value is_inside =
      builder.compare(Op::ULessThan, distance, watcher.setting(builder, offsetof(WatchBlock, heap_bytes)));
  for (const auto& [actual, wanted] :
       {std::pair{builder.extract(address, 1), builder.binary(Op::IAdd, heap_high, borrow)},
        {builder.binary(Op::BitwiseAnd, low, module.uint_constant(alignment - 1)), zero}}) {
    is_inside = builder.binary(Op::LogicalAnd, is_inside, builder.compare(Op::IEqual, actual, wanted));
  }
  watcher.expect_in_bounds(builder, is_inside);

  const Deref path(use.value());
  const Value root = builder.select(is_inside, cast_address(builder, pair, path.root()),
                                    builder.construct(pair, {heap_low, heap_high}));
  Values indices;
  for (const DerefStep& step : path.steps()) {
    const bool is_member = step.kind == DerefStep::Kind::member;
    indices.push_back(is_member ? step.index
                                : builder.select(is_inside, step.index, module.constant(step.index.type(), 0)));
  }
  use.set(builder.access_chain(cast_address(builder, path.root().type(), root), indices));
}

}  // namespace

void guard_accesses(Watcher& watcher) {
  watcher.for_each_instruction([&](Builder& builder, Instruction instruction) {
    refuse_unguarded(instruction);
    if (const auto chain = instruction.as<AnyChain>()) {
      for (Word step = chain.starts_with_element(); step < chain.index_count(); ++step) {
        const Value length = length_at(watcher, builder, chain, step);
        if (length) guard_index(watcher, builder, chain.use_of_index(step), length);
      }
    } else if (const auto component = instruction.as<DynamicComponent>()) {
      const Value length = watcher.module.uint_constant(component.vector().type().components());
      guard_index(watcher, builder, component.use_of_index(), length);
    }
  });
  watcher.for_each_instruction([&](Builder& builder, Instruction instruction) {
    if (is_matrix_access(instruction)) guard_matrix(watcher, builder, instruction);
    const bool is_copy = instruction.is(Op::CopyMemory);
    if (!is_copy && !instruction.as<Access>() && class_of(instruction.op()) != spirv::OpcodeClass::atomic) return;
    for (Word position = 0; position <= Word{is_copy}; ++position) {
      if (is_address(instruction.operand(position))) guard_address(watcher, builder, {instruction, position});
    }
  });
}

}  // namespace hone::checker
