// No result depends on the caller's rounding mode, and the caller gets that mode back.
#include <gtest/gtest.h>

#include <cfenv>
#include <memory>

#include "hone/hone.h"
#include "hone/hone.hpp"

namespace {

using Words = std::vector<std::uint32_t>;

// glslang folds the first value and Hone the second. 0.7 rounds down to a float.
constexpr std::string_view glsl = R"(#version 310 es
layout(binding = 0) buffer Data { float values[4]; };
void main() {
  int odd = 16777217;
  values[0] = float(16777217);
  values[1] = float(odd);
  values[2] = 0.7;
  values[3] = 1.0 / 25.0;
})";

constexpr std::string_view assembly = R"(OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main"
OpExecutionMode %main LocalSize 1 1 1
OpDecorate %value SpecId 0
%void = OpTypeVoid
%signature = OpTypeFunction %void
%float = OpTypeFloat 32
%value = OpSpecConstant %float 0.7
%main = OpFunction %void None %signature
%entry = OpLabel
OpReturn
OpFunctionEnd)";

template <typename Call>
void expect_same_in_every_mode(Call call) {
  const auto expected = call();
  ASSERT_FALSE(expected.empty());
  for (const int mode : {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO}) {
    std::fesetround(mode);
    const auto actual = call();
    const int mode_after = std::fegetround();
    std::fesetround(FE_TONEAREST);
    EXPECT_EQ(actual, expected) << mode;
    EXPECT_EQ(mode_after, mode);
  }
}

TEST(RoundingMode, Compile) {
  expect_same_in_every_mode([] { return hone::compile(glsl, "a.comp").spirv; });
  expect_same_in_every_mode([] { return hone::compile(assembly, "a.spvasm").spirv; });
}

TEST(RoundingMode, Preprocess) {
  expect_same_in_every_mode([] { return hone::preprocess(glsl, "a.comp").text.value_or(""); });
}

TEST(RoundingMode, OptimizeAndDisassemble) {
  hone::CompileOptions options;
  options.translate_only = true;
  const Words words = hone::compile(glsl, "a.comp", options).spirv;
  expect_same_in_every_mode([&] { return hone::disassemble(words).value_or(""); });
  expect_same_in_every_mode([&] { return hone::optimize(words).spirv; });
  expect_same_in_every_mode([&] { return hone::ParsedShader(words).optimize().spirv; });
}

TEST(RoundingMode, CApi) {
  expect_same_in_every_mode([] {
    const std::unique_ptr<hone_result, decltype(&hone_result_destroy)> result(
        hone_compile(glsl.data(), glsl.size(), "a.comp", nullptr), hone_result_destroy);
    const std::uint32_t* words = hone_result_spirv(result.get());
    return Words(words, words + hone_result_word_count(result.get()));
  });
}

}  // namespace
