// Compiling, checking and running shaders for the Int64 tests.
#pragma once

#include <gtest/gtest.h>

#include "hone/hone.hpp"
#include "runtime/device/compute.hpp"

namespace hone::test {

using U64 = std::uint64_t;
using I64 = std::int64_t;
using Spirv = std::vector<std::uint32_t>;

inline constexpr OptimizationLevel both_levels[] = {OptimizationLevel::none, OptimizationLevel::performance};

// Thrown where the device or the installed glslang and SPIRV-Tools lack something.
struct Unsupported : std::runtime_error {
  using runtime_error::runtime_error;
};

// A test whose body is skipped if it throws Unsupported.
#define INT64_TEST(suite, name)        \
  void suite##name();                  \
  TEST(suite, name) {                  \
    try {                              \
      suite##name();                   \
    } catch (const Unsupported& why) { \
      GTEST_SKIP() << why.what();      \
    }                                  \
  }                                    \
  void suite##name()

// GLSL behind three lines that give its version and the extensions for sized types.
std::string glsl(const std::string& body);

// Lowers Int64 for Vulkan 1.2, verifying the IR after each pass.
CompileOptions lowering(OptimizationLevel level = OptimizationLevel::none, Stage stage = Stage::compute);
// The module as it is before lowering. Throws Unsupported if it needs newer tools.
Spirv unlowered(const std::string& source, CompileOptions options = lowering());
// Throws unless the result is valid, has no trace of Int64 and needs no capability or block layout that the input
// did not.
CompileResult lowered(const std::string& source, const CompileOptions& options = lowering());

std::string text_of(const Spirv& spirv);
std::size_t count_of(const std::string& text, const std::string& part);
std::string messages_of(const Result& result);

// Random words, the same on each call.
std::vector<U64> noise(std::size_t count);

// One storage buffer at binding 0, whose contents after the run are given back. A copy of it as it was before is the
// uniform buffer at binding 1, and its first 128 bytes are the push constants.
std::vector<U64> run(const Spirv& spirv, const std::vector<U64>& contents,
                     const std::vector<runtime::SpecializationValue>& specializations = {}, std::uint32_t groups = 1);

// Runs a shader on noise with the device's own Int64, and lowered at each level. Every byte must agree.
void expect_same_as_native(const std::string& source, CompileOptions options = lowering());

runtime::Device& device_for(const Spirv& spirv);

}  // namespace hone::test
