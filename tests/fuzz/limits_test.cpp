// Inputs that are small but ask for much. Each is compiled in a child process with little memory and time.
#include <gtest/gtest.h>
#include <sys/resource.h>
#include <unistd.h>

#include <fstream>
#include <iostream>

#include "hone/hone.hpp"

namespace hone {
namespace {

constexpr rlim_t more_memory = 256 << 20;
constexpr rlim_t cpu_seconds = 10;

// Prints "N words" or the error.
[[noreturn]] void compile_under_caps(const std::string& source, std::vector<std::string> passes = {}) {
  rlim_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages;
  const rlim_t bytes = pages * sysconf(_SC_PAGESIZE) + more_memory;
  const rlimit memory{bytes, bytes};
  const rlimit time{cpu_seconds, cpu_seconds};
  setrlimit(RLIMIT_AS, &memory);
  setrlimit(RLIMIT_CPU, &time);
  CompileOptions options;
  options.validate = false;
  options.spirv_minor = 0;
  options.passthrough_is_error = true;
  if (!passes.empty()) options.passes = std::move(passes);
  const CompileResult result = compile(source, "limit.comp", options);
  std::cerr << (result.ok() ? std::to_string(result.spirv.size()) + " words" : result.diagnostics.back().message);
  _exit(0);
}

const testing::ExitedWithCode finishes(0);
constexpr const char* under_10000_words = "^[0-9]{1,4} words";
constexpr const char* under_1000000_words = "^[0-9]{1,6} words";

// The pattern for each number from 1, which stands in for #, as the one before does for @.
std::string repeated(int count, std::string_view pattern) {
  std::string text;
  for (int i = 1; i <= count; ++i)
    for (const char letter : pattern)
      text += letter == '#' || letter == '@' ? std::to_string(i - (letter == '@')) : std::string(1, letter);
  return text;
}

std::string glsl(const std::string& code) {
  return "#version 450\n#extension GL_EXT_control_flow_attributes : require\n"
         "layout(binding = 0) buffer B { uint x; };\n" +
         code;
}

std::string assembly(const std::string& declarations, const std::string& code) {
  return "OpCapability Shader\nOpMemoryModel Logical GLSL450\nOpEntryPoint GLCompute %main \"main\"\n"
         "%void = OpTypeVoid\n%signature = OpTypeFunction %void\n%t0 = OpTypeInt 32 0\n%bool = OpTypeBool\n"
         "%test = OpSpecConstantTrue %bool\n" +
         declarations + "%main = OpFunction %void None %signature\n%b0 = OpLabel\n" + code +
         "OpReturn\nOpFunctionEnd\n";
}

TEST(Limits, ADoublingCallTreeStaysSmall) {
  const std::string tree = "void f0() { x = x * x + 1u; }" + repeated(40, "void f#() { f@(); f@(); }");
  EXPECT_EXIT(compile_under_caps(glsl(tree + "void main() { f40(); }")), finishes, under_10000_words);
}

TEST(Limits, NestedUnrollingStopsAtItsBudget) {
  const std::string nest = repeated(6, "[[unroll]] for (uint i# = 0u; i# < 200u; ++i#)");
  EXPECT_EXIT(compile_under_caps(glsl("void main() {" + nest + " x = x * x + i1; }")), finishes, under_1000000_words);
}

// The declarations end in %t60.
void expect_small_copy(const std::string& declarations) {
  const std::string copy =
      assembly(declarations + "%pointer = OpTypePointer Workgroup %t60\n%a = OpVariable %pointer Workgroup\n" +
                   "%local_pointer = OpTypePointer Function %t60\n",
               "%b = OpVariable %local_pointer Function\nOpCopyMemory %b %a\nOpCopyMemory %a %b\n");
  EXPECT_EXIT(compile_under_caps(copy), finishes, under_10000_words);
  EXPECT_EXIT(compile_under_caps(copy, {"lower_var_copies"}), finishes, under_10000_words);
}

TEST(Limits, ACopyOfAMillionElementsStaysSmall) {
  expect_small_copy("%million = OpConstant %t0 1000000\n%t60 = OpTypeArray %t0 %million\n");
}

TEST(Limits, ADoublingTypeIsNotExpanded) { expect_small_copy(repeated(60, "%t# = OpTypeStruct %t@ %t@\n")); }

TEST(Limits, HugeVectorsAreRefused) {
  EXPECT_EXIT(compile_under_caps(assembly("%huge = OpTypeVector %t0 4000000000\n", "")), finishes,
              "more than 4096 components");
}

TEST(Limits, DeepTypesAreRefused) {
  const auto nest = [](int depth) { return assembly(repeated(depth, "%t# = OpTypeStruct %t@\n"), ""); };
  EXPECT_EXIT(compile_under_caps(nest(1023)), finishes, under_10000_words);
  EXPECT_EXIT(compile_under_caps(nest(20000)), finishes, "types nest deeper than 1023");
}

TEST(Limits, DeepControlFlowIsRefused) {
  const auto nest = [](int depth) {
    return assembly(
        "", repeated(depth, "OpSelectionMerge %m# None\nOpBranchConditional %test %b# %m#\n%b# = OpLabel\n") +
                "OpBranch %m" + std::to_string(depth) + "\n" + repeated(depth, "%m# = OpLabel\nOpBranch %m@\n") +
                "%m0 = OpLabel\n");
  };
  EXPECT_EXIT(compile_under_caps(nest(1023)), finishes, under_10000_words);
  EXPECT_EXIT(compile_under_caps(nest(20000)), finishes, "control flow nests deeper than 1023");
}

}  // namespace
}  // namespace hone
