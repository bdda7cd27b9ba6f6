// IEEE floats of 16, 32 or 64 bits, to and from their bits.
#pragma once

#include <cstdint>

namespace hone::spirv {

double decode_float(std::uint64_t bits, std::uint32_t width);
// Rounds to nearest even.
std::uint64_t encode_float(double value, std::uint32_t width);

}  // namespace hone::spirv
