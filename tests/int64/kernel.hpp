// A kernel that applies a few lines of assembly to many operands, and the operands.
#pragma once

#include <functional>

#include "tests/int64/support.hpp"

namespace hone::test {

// The body computes %r from %a, %b and %c. All four have the type %U, and %c0 is the first component of %c.
// Types of as many components: %U %S (64-bit), %U32 %S32 %U16 %S16 %U8 %S8, %F16 %F32 %F64, %B, and %UU, a struct of
// two %U. Their scalars are in lower case. %kN is the number N as a %U; no other name may start with k.
std::string kernel(const std::string& body, std::uint32_t components = 1);

struct Case {
  U64 a = 0;
  U64 b = 0;
  U64 c = 0;  // the same in each group of four cases
};

// All pairs of edge values, 100,000 random pairs of mixed lengths, near-multiples, and ties for rounding to floats.
const std::vector<Case>& standard_cases();

// Describes the first case whose result is not the expected one; empty if there is none.
std::string first_mismatch(const Spirv& kernel, std::uint32_t components, const std::vector<Case>& cases,
                           const std::vector<U64>& expected);

// What a kernel's functions hold besides loads, stores, access chains, bitcasts, composite moves and structure.
std::size_t cost_of(const Spirv& spirv);

}  // namespace hone::test
