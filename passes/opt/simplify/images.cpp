#include "passes/opt/simplify/rewriter.hpp"

namespace hone::passes {

using namespace ir;

// Outside gathers, Vulkan allows only a constant offset unless the device has maintenance8.
bool mark_constant_offset(Instruction access) {
  using Mask = spv::ImageOperandsMask;
  const std::uint32_t at = access.first_literal();
  const Word mask = at < access.operand_count() ? access.literal(at) : 0;
  const auto has = [&](Mask bit) { return (mask & static_cast<Word>(bit)) != 0; };
  if (!has(Mask::Offset) || has(Mask::ConstOffset)) return false;
  if (!access.operand(at + 1 + has(Mask::Bias) + has(Mask::Lod) + 2 * has(Mask::Grad)).is_constant()) return false;
  access.set_literal(at, mask ^ static_cast<Word>(Mask::Offset) ^ static_cast<Word>(Mask::ConstOffset));
  return true;
}

}  // namespace hone::passes
