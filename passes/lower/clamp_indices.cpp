// Keeps each index of an access chain within its vector, matrix or array, so that no access leaves its variable.
//
//   a[i] = data.items[j];    =>    a[clamp(i, 0, 7)] = data.items[clamp(j, 0, max(data.items.length(), 1) - 1)];
#include "ir/debug_info.hpp"
#include "ir/deref.hpp"
#include "ir/fold/fold.hpp"
#include "ir/pass.hpp"
#include "passes/passes.hpp"

namespace hone::passes {
namespace {

using namespace ir;

// An index is signed, whatever its type says.
constexpr Word largest_index = 0x7fffffff;

Value to_word(Builder& builder, Op conversion, Value number) {
  return number.type().width() == 32 ? number : builder.compute(conversion, builder.module.uint_type(), {number});
}

// Null for an array of descriptors, or one behind an address.
Value run_time_length(Builder& builder, AnyChain chain, std::uint32_t step) {
  if (!is_access_chain(chain) || chain.type().storage_class() == StorageClass::PhysicalStorageBuffer) return {};
  const Deref path(chain);
  const std::size_t steps_to_array = path.steps().size() - chain.index_count() + step;
  if (steps_to_array == 0) return {};
  const Value block = path.prefix(steps_to_array - 1).pointer(builder);
  const auto member = static_cast<Word>(path.steps()[steps_to_array - 1].index.bits().value_or(0));
  return builder.emit(Op::ArrayLength, builder.module.uint_type(), {block, Literal(member)});
}

// How many parts the index at `step` chooses among; null where the module cannot know.
Value length_at(Builder& builder, AnyChain chain, std::uint32_t step, Type whole) {
  Module& module = builder.module;
  switch (whole.op()) {
    case Op::TypeVector:
    case Op::TypeMatrix: return module.uint_constant(whole.length());
    case Op::TypeArray:
    case Op::TypeVectorIdEXT: return to_word(builder, Op::UConvert, whole.length_constant());
    case Op::TypeRuntimeArray: return run_time_length(builder, chain, step);
    case Op::TypeCooperativeMatrixKHR: return builder.emit(Op::CooperativeMatrixLengthKHR, module.uint_type(), {whole});
    case Op::TypeCooperativeMatrixNV: return builder.emit(Op::CooperativeMatrixLengthNV, module.uint_type(), {whole});
    default: return {};
  }
}

Value clamp(Builder& builder, Value index, Value length) {
  Module& module = builder.module;
  const Type word = module.uint_type();
  Value last = builder.compute(Op::GlslUMax, word, {length, module.uint_constant(1)});
  last = builder.binary(Op::ISub, last, module.uint_constant(1));
  last = builder.binary(Op::GlslUMin, last, module.uint_constant(largest_index));
  const Type type = module.int_type(std::max<Word>(index.type().width(), 32), false);
  if (type == word)
    index = to_word(builder, Op::SConvert, index);
  else
    last = builder.compute(Op::UConvert, type, {last});
  return builder.compute(Op::GlslSClamp, type, {index, module.constant(type, 0), last});
}

bool is_known_in_range(Value index, Type whole) {
  const auto bits = index.bits();
  return bits && sign_extend(*bits, index.type().width()) >= 0 && *bits < whole.length();
}

}  // namespace

bool clamp_indices(Module& module, const Options& /*options*/, Result& result) {
  Instruction unbounded;
  const bool progress = for_each_instruction(module, Preserves::control_flow, [&](Builder& builder, Instruction any) {
    const auto chain = any.as<AnyChain>();
    if (!chain) return false;
    builder.flags = 0;
    bool changed = false;
    for (std::uint32_t step = 0; step < chain.index_count(); ++step) {
      const Value index = chain.index(step);
      if (step == 0 && chain.starts_with_element()) {
        if (index.bits() != 0) unbounded = chain;
        continue;
      }
      const Type whole = chain.type_after(step);
      if (whole.is(Op::TypeStruct) || is_known_in_range(index, whole)) continue;
      const Value length = length_at(builder, chain, step, whole);
      if (!length) {
        unbounded = chain;
        continue;
      }
      const Value clamped = clamp(builder, index, length);
      if (clamped.block()) clamped.add_flags(index.flags() & flag::non_uniform);
      chain.use_of_index(step).set(clamped);
      changed = true;
    }
    return changed;
  });
  if (unbounded) {
    const CompileError note = error_at(unbounded,
                                       "some indices stay unclamped: the shader cannot know the length of an unsized "
                                       "array of descriptors, or of what lies behind a pointer");
    result.diagnostics.push_back({Severity::warning, note.what(), {note.file, note.line}});
  }
  return progress;
}

}  // namespace hone::passes
