// Inputs that are small but ask for much. Each is compiled in a child process with little memory and time.
#include <iostream>

#include "hone/hone.hpp"
#include "tests/fuzz/caps.hpp"

namespace hone::test {
namespace {

// Prints "N words" or the error.
[[noreturn]] void compile_under_caps(const std::string& source, std::vector<std::string> passes = {},
                                     rlim_t mebibytes = 256) {
  cap_this_process(mebibytes << 20, 20);
  CompileOptions options;
  options.validate = false;
  options.spirv_minor = 0;
  options.passthrough_is_error = true;
  if (!passes.empty()) options.passes = std::move(passes);
  const CompileResult result = compile(source, "limit.comp", options);
  std::cerr << (result.ok() ? std::to_string(result.spirv.size()) + " words" : result.diagnostics.back().message);
  _exit(0);
}

constexpr const char* under_10000_words = "^[0-9]{1,4} words";
constexpr const char* under_1000000_words = "^[0-9]{1,6} words";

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

const std::string shared_word = "%to_shared = OpTypePointer Workgroup %t0\n%word = OpVariable %to_shared Workgroup\n";
const std::string local_words = "%to_local = OpTypePointer Function %t0\n%one = OpConstant %t0 1\n";

TEST(Limits, ALongChainOfCallsIsNotCopiedAtEachLevel) {
  const std::string start = "%f0 = OpFunction %void None %signature\n%s0 = OpLabel\nOpReturn\nOpFunctionEnd\n";
  const std::string chain = repeated(4000,
                                     "%f# = OpFunction %void None %signature\n%s# = OpLabel\nOpCopyMemory %word %word\n"
                                     "%c# = OpFunctionCall %void %f@\nOpReturn\nOpFunctionEnd\n");
  EXPECT_EXIT(compile_under_caps(assembly(shared_word + start + chain, "%c = OpFunctionCall %void %f4000\n")), finishes,
              under_1000000_words);
}

TEST(Limits, PhisStopAtTheirBudget) {
  const std::string code = repeated(6000, "%v# = OpVariable %to_local Function\n") +
                           "%key = OpLoad %t0 %word\nOpSelectionMerge %end None\nOpSwitch %key %end" +
                           repeated(6000, " # %case#") + "\n" +
                           repeated(6000, "%case# = OpLabel\nOpStore %v# %one\nOpBranch %end\n") + "%end = OpLabel\n" +
                           repeated(6000, "OpCopyMemory %word %v#\n");
  EXPECT_EXIT(compile_under_caps(assembly(shared_word + local_words, code)), finishes, under_1000000_words);
}

TEST(Limits, CopyLoweringStopsAtItsBudget) {
  const std::string arrays =
      "%length = OpConstant %t0 1024\n%array = OpTypeArray %t0 %length\n%pointer = OpTypePointer Workgroup %array\n"
      "%a = OpVariable %pointer Workgroup\n%b = OpVariable %pointer Workgroup\n";
  EXPECT_EXIT(compile_under_caps(assembly(arrays, repeated(4000, "OpCopyMemory %a %b\n")), {"lower_var_copies"}),
              finishes, "^[0-9]{7} words");
}

// Splitting makes each whole store one store for each of the 32 x 32 x 32 leaves.
TEST(Limits, GrowthWithoutABudgetIsRefused) {
  const std::string types = local_words + repeated(33, "%i@ = OpConstant %t0 @\n") +
                            repeated(3, "%t# = OpTypeArray %t@ %i32\n") + "%to_cube = OpTypePointer Function %t3\n" +
                            "%null = OpConstantNull %t3\n";
  std::string code = "%cube = OpVariable %to_cube Function\n" + repeated(200, "OpStore %cube %null\n");
  for (int i = 0; i < 32; ++i) {
    const std::string row = std::to_string(i);
    code += repeated(
        32, "%p" + row + "_# = OpAccessChain %to_local %cube %i" + row + " %i@ %one\nOpStore %p" + row + "_# %one\n");
  }
  EXPECT_EXIT(compile_under_caps(assembly(types, code), {"opt_split_aggregates"}, 1024), finishes,
              "takes more than 2[0-9][0-9] MiB");
}

TEST(Limits, LongChainsOfAccessChainsAreRefused) {
  const std::string code =
      "%p0 = OpVariable %to_local Function\n" + repeated(20000, "%p# = OpAccessChain %to_local %p@\n");
  EXPECT_EXIT(compile_under_caps(assembly(local_words, code)), finishes, "access chains nest deeper than 1023");
}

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
}  // namespace hone::test
