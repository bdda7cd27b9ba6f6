// The decorations that are common on values, as bits. They are part of a value's identity.
#pragma once

#include <cstdint>

namespace hone::ir {

using Flags = std::uint16_t;

namespace flag {

enum : Flags {
  no_contraction = 1 << 0,
  relaxed_precision = 1 << 1,
  non_uniform = 1 << 2,
  no_signed_wrap = 1 << 3,
  no_unsigned_wrap = 1 << 4,
  fast_math = 1 << 5,  // has an FPFastMathMode, perhaps one that allows nothing
  fast_math_permissions = 0xff00,

  no_wrap = no_signed_wrap | no_unsigned_wrap,
  fast_math_mode = fast_math | fast_math_permissions,
};

// An FPFastMathMode has its permissions in bits 0 to 4 and 16 to 18.
constexpr Flags pack_fast_math(std::uint32_t mode) { return fast_math | ((mode & 0x1f) | (mode >> 11 & 0xe0)) << 8; }
constexpr std::uint32_t unpack_fast_math(Flags flags) { return (flags >> 8 & 0x1f) | (flags >> 8 & 0xe0) << 11; }

}  // namespace flag

}  // namespace hone::ir
