// Compiling, checking and running shaders for the Int64 tests.
#pragma once

#include <gtest/gtest.h>

#include "hone/hone.hpp"
#include "runtime/device/compute.hpp"
#include "tests/messages.hpp"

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

// A compute shader that loads the 64-bit %x from its buffer, through %at, and stores the body's %y there.
struct AssemblyParts {
  std::string capabilities;  // and extensions
  std::string addressing = "Logical";
  std::string interface;
  std::string decorations;
  std::string declarations;  // after %u32, %u64 and the 32-bit %zero, %one and %two
  std::string body;
};
std::string assembly(const AssemblyParts& parts);

// Lowers Int64 for Vulkan 1.2, verifying the IR after each pass.
CompileOptions lowering(OptimizationLevel level = OptimizationLevel::none, Stage stage = Stage::compute);
// The module as it is before lowering. Throws Unsupported if it needs newer tools.
Spirv unlowered(const std::string& source, CompileOptions options = lowering());
// Throws unless the result is valid, has no trace of the lowered types and needs no capability or block layout that the
// input did not.
CompileResult lowered(const std::string& source, const CompileOptions& options = lowering());

// At both levels, lowering must fail with a message that has all of `parts`, and on `line` unless that is 0.
void expect_refusal(const std::string& source, const std::vector<std::string>& parts, std::uint32_t line = 0,
                    Stage stage = Stage::compute, const std::string& lower = "int64");
// For GLSL that cannot be run here.
void expect_lowers(Stage stage, const std::string& body);

std::string text_of(const Spirv& spirv);
std::size_t count_of(const std::string& text, const std::string& part);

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
