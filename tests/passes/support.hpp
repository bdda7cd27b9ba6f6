#pragma once

#include <gtest/gtest.h>

#include <algorithm>

#include "hone/hone.hpp"

namespace hone::test {

using Words = std::vector<std::uint32_t>;

// With the verifier after each pass. Throws unless the module was optimized and is valid.
Words must_compile(const std::string& source, const std::string& name, CompileOptions options);
std::vector<std::string> disassemble(const Words& spirv);
// One workgroup, with `contents` as the storage buffer at binding 0.
Words run(const Words& spirv, const Words& contents);

}  // namespace hone::test
