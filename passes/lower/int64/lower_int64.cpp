// Replaces 64-bit integers by pairs of 32-bit words: altogether, or in chosen classes of operations.
//
//   uint64_t sum = a + b;    =>    uvec2 sum;
//                                  sum.x = uaddCarry(a.x, b.x, carry);
//                                  sum.y = a.y + b.y + carry;

#include "passes/lower/int64/steps.hpp"
#include "passes/lower/retype/rewrite_types.hpp"
#include "passes/passes.hpp"

namespace hone::passes {
namespace int64 {
namespace {

bool is_int64_capability(ir::Capability capability) {
  using enum ir::Capability;
  return capability == Int64 || capability == Int64Atomics || capability == Int64ImageEXT;
}

void remove_int64(WordBuilder& builder, Result& result) {
  prepare_to_remove(builder, integers, result);
  remove_wide_type(builder, integers, result);
  retype::allow_address_bitcasts(builder.module, result);
  std::erase_if(builder.module.capabilities, is_int64_capability);
  std::erase(builder.module.extensions, "SPV_EXT_shader_image_int64");
}

}  // namespace

void prepare_to_remove(WordBuilder& builder, Wide wide, Result& result) {
  refuse_unlowerable(builder.module, wide);
  lower_spec_constants(builder, wide, result);
  lower_printing(builder, wide, result);
  WideContents contents(builder.module, wide);
  // The two sides' types are about to differ. A lone scalar may be a vector's component.
  retype::expand_copies(builder.module, [&](Type type) { return wide(type) || contents.has_vector(type); });
}

void remove_wide_type(WordBuilder& builder, Wide wide, Result& result) {
  load_push_constant_vectors_whole(builder.module, wide);
  repack_vectors(builder, wide, result);
  lower_operations(builder, wide, op_class::all);
  retype::rewrite_types(builder, {[&](Type scalar) { return wide(scalar) ? builder.uvec2 : Type(); }});
}

}  // namespace int64

bool lower_int64(ir::Module& module, const Options& options, Result& result) {
  const int64::Classes classes = int64::classes_named(options.lower);
  if (!classes || std::ranges::none_of(module.capabilities, int64::is_int64_capability)) return false;

  retype::drop_relaxed_precision(module, int64::is_wide);  // it means nothing at 64 bits, but would on the words
  const ir::Id first_new = module.bound();
  int64::WordBuilder builder(module);
  if (classes == int64::op_class::all)
    int64::remove_int64(builder, result);
  else if (!int64::lower_operations(builder, int64::integers, classes))
    return false;
  retype::erase_unused_since(module, first_new);
  return true;
}

}  // namespace hone::passes
