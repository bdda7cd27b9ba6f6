#pragma once

#include <bit>

#include "tests/int64/support.hpp"

namespace hone::test {

#define FLOAT64_TEST INT64_TEST

inline U64 bits_of(double number) { return std::bit_cast<U64>(number); }
inline double double_of(U64 bits) { return std::bit_cast<double>(bits); }

// Lowers doubles alone, and lets no rewrite change a result.
inline CompileOptions lowering_doubles(OptimizationLevel level = OptimizationLevel::none,
                                       Stage stage = Stage::compute) {
  CompileOptions options = lowering(level, stage);
  options.lower = {"float64"};
  options.strict_float = true;
  return options;
}

}  // namespace hone::test
