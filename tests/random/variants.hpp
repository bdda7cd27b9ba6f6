// The ways in which a program is compiled, each as a line of flags.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "hone/core.hpp"

namespace hone::random {

// -O, -Os, their lowered and specialized forms where those differ, and pass orders drawn from the seed.
std::vector<std::string> variants_for(const std::string& program, std::uint64_t seed);

// The flags are those of `hone compile`, and --specialize-all.
Options options_from(const std::string& flags, std::uint32_t stage);

}  // namespace hone::random
