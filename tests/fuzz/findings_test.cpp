#include <gtest/gtest.h>

#include "base/files.hpp"
#include "hone/hone.hpp"

namespace hone {
namespace {

// Each of these invalid modules would bring a pass down if it got past the reader.
TEST(FuzzFindings, AreRefusedWithoutTheValidator) {
  const std::string folder = HONE_SOURCE_DIR "/tests/fuzz/findings/";
  const std::vector<std::string> names = base::list_files(folder);
  ASSERT_FALSE(names.empty());
  CompileOptions options;
  options.validate = false;
  options.spirv_minor = 5;
  for (const std::string& name : names) {
    const CompileResult result = compile(base::read_input(folder + name), name, options);
    ASSERT_EQ(result.status, Status::failed) << name;
    EXPECT_TRUE(result.diagnostics.back().message.starts_with("invalid SPIR-V")) << result.diagnostics.back().message;
  }
}

TEST(FuzzFindings, AResultLargerThanItsOperandsIsNotLowered) {
  constexpr std::string_view source = R"(OpCapability Shader
OpCapability Float64
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main"
%void = OpTypeVoid
%signature = OpTypeFunction %void
%double = OpTypeFloat 64
%column = OpTypeVector %double 4
%matrix = OpTypeMatrix %column 4
%zeros = OpConstantNull %column
%main = OpFunction %void None %signature
%entry = OpLabel
%product = OpMatrixTimesScalar %matrix %zeros %zeros
OpReturn
OpFunctionEnd)";
  CompileOptions options;
  options.validate = false;
  options.spirv_minor = 5;
  options.level = OptimizationLevel::none;
  options.lower = {"float64"};
  const CompileResult result = compile(source, "a.spvasm", options);
  ASSERT_EQ(result.status, Status::failed);
  EXPECT_NE(result.diagnostics.back().message.find("fewer parts"), std::string::npos);
}

}  // namespace
}  // namespace hone
