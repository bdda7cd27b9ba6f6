// SPIR-V wants an image or sampler loaded, and the two combined, in the block that uses them.
#pragma once

#include "ir/views.hpp"

namespace hone::ir {

inline bool is_image_or_sampler(Type type) {
  return type.is(Op::TypeImage) || type.is(Op::TypeSampler) || type.is(Op::TypeSampledImage);
}

// Whether a copy of the instruction that makes an image or sampler gives the same one anywhere.
inline bool can_remake_image(Value image) {
  if (const auto load = image.as<Load>()) return load.pointer().type().storage_class() == StorageClass::UniformConstant;
  return image.is(Op::SampledImage) || image.is(Op::Image) || image.is(Op::CopyObject);
}

// Whether the operand is an image or sampler that should be made again in its user's block.
inline bool has_strayed_image(Use use) {
  const Value image = use.value();
  return image.block() != use.user.block() && can_remake_image(image) && is_image_or_sampler(image.type()) &&
         !use.user.is(Op::Phi) && !is_debug(use.user.op());
}

}  // namespace hone::ir
