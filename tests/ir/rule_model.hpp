#pragma once

#include <string>

#include "passes/opt/simplify/rules.hpp"

namespace hone::ir::test {

// Tries every value of each variable of an integer or boolean rule at 8 bits, with arithmetic that is not Hone's.
// Gives the first values for which the two sides differ, or nothing.
std::string counterexample_at_8_bits(const passes::Rule& rule);

}  // namespace hone::ir::test
