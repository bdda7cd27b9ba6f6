// Narrowing a module to one entry point and its constants, as the layer does for each pipeline stage.
#include "base/files.hpp"
#include "tests/passes/support.hpp"
#include "tests/tool_versions.hpp"

namespace hone::test {
namespace {

// Laid out as clspv does, with reflection that names each kernel.
const char* const two_kernels = R"(
  OpCapability Shader OpExtension "SPV_KHR_non_semantic_info" %set = OpExtInstImport "NonSemantic.ClspvReflection.1"
  OpMemoryModel Logical GLSL450 OpEntryPoint GLCompute %first "first" OpEntryPoint GLCompute %second "second"
  OpExecutionMode %first LocalSize 1 1 1 OpExecutionMode %second LocalSize 2 1 1
  %first_name = OpString "first" %second_name = OpString "second"
  %void = OpTypeVoid %signature = OpTypeFunction %void %uint = OpTypeInt 32 0 %one = OpConstant %uint 1
  %first = OpFunction %void None %signature %a = OpLabel OpReturn OpFunctionEnd
  %second = OpFunction %void None %signature %b = OpLabel OpReturn OpFunctionEnd
  %first_kernel = OpExtInst %void %set Kernel %first %first_name
  %size = OpExtInst %void %set PropertyRequiredWorkgroupSize %first_kernel %one %one %one
  %second_kernel = OpExtInst %void %set Kernel %second %second_name)";

TEST(EntryPoint, TheOthersGoWithTheirModesAndReflection) {
  constexpr std::uint32_t compute = 5;
  CompileOptions options;
  options.entry_point = EntryPoint{.name = "second", .execution_model = compute};
  const std::vector<std::string> lines = disassemble(must_compile(two_kernels, "kernels.spvasm", options));
  const auto count = [&](std::string_view part) {
    return std::ranges::count_if(lines, [&](const std::string& line) { return line.find(part) != std::string::npos; });
  };
  EXPECT_EQ(count("first"), 0);
  EXPECT_EQ(count("LocalSize"), 1);
  EXPECT_EQ(count("LocalSize 2"), 1);
  EXPECT_EQ(count("OpExtInst "), 1);
  EXPECT_EQ(count("OpFunctionEnd"), 1);
}

TEST(EntryPoint, FreezingFailsIfAnIdWouldRemain) {
  if (!has_current_tools()) GTEST_SKIP() << "needs SPV_KHR_constant_data";
  const std::string path = HONE_SOURCE_DIR "/tests/passes/cases/specialize-leaves-constant-data.spvasm";
  CompileOptions options;
  options.vulkan_minor = 3;
  options.specialize_all = true;
  const CompileResult result = compile(base::read_input(path), path, options);
  ASSERT_EQ(result.status, Status::failed);
  EXPECT_EQ(result.diagnostics.back().message,
            "specialization constant 1 is an OpSpecConstantDataKHR, which Hone cannot freeze");
}

}  // namespace
}  // namespace hone::test
