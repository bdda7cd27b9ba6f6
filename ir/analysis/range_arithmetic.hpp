#pragma once

#include "ir/analysis/ranges.hpp"

namespace hone::ir {

// The least range that holds both.
Range either(Range a, Range b);
// Has the bounds and the bits each tell the other what they know.
Range tightened(Range range);
// The range of an operation on two integers. It is any value for an opcode that is not known here.
Range range_of_binary(Op op, Range a, Range b, std::uint32_t width);

}  // namespace hone::ir
