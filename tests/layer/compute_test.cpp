// The routes by which a compute shader reaches the driver.

#include <sys/mman.h>

#include <array>
#include <cstring>

#include "tests/layer/fixture.hpp"

namespace hone::testing {
namespace {

constexpr VkShaderStageFlagBits compute_stage = VK_SHADER_STAGE_COMPUTE_BIT;

class ComputeRoute : public Int64Test {};
INSTANTIATE_TEST_SUITE_P(, ComputeRoute, ::testing::Values(Int64::native, Int64::missing, Int64::forced),
                         ::testing::PrintToStringParamName());

TEST_P(ComputeRoute, ModuleIsRewrittenAsItIsCreated) {
  start();
  const Words original = fixed_shader();
  VkShaderModule module = app->make_module(original);
  EXPECT_LT(count_instructions(probe().modules.begin()->second, spv::OpVariable),
            count_instructions(original, spv::OpVariable));
  EXPECT_EQ(compute(module), seed * default_factor + 1);
  expect_compiled(1);
  EXPECT_EQ(summary("rewritten"), 1);
  EXPECT_EQ(summary("lowered"), GetParam() != Int64::native);
}

TEST_P(ComputeRoute, EachPipelineGetsItsOwnConstantsFromOneParse) {
  start();
  VkShaderModule module = app->make_module(specializable_shader("a.comp"));
  const Constants plain, negated(0xffff'fff0'0000'0009, true);
  Constants differs_in_nothing_used;
  differs_in_nothing_used.unused = 7;
  EXPECT_EQ(compute(module, &plain.info), plain.expected(1));
  EXPECT_EQ(compute(module, &negated.info), negated.expected(1));
  EXPECT_EQ(compute(module), seed * default_factor + 1);
  EXPECT_EQ(compute(module, &differs_in_nothing_used.info), plain.expected(1));
  expect_compiled(4);
  EXPECT_EQ(summary("parsed"), 1);
  EXPECT_EQ(summary("specialized"), 3);
  EXPECT_EQ(summary("reused"), 1);
}

TEST_P(ComputeRoute, ModuleMayDieBeforeItsPipelinesRun) {
  start();
  const Words code = specializable_shader("a.comp");
  const VkShaderModuleCreateInfo info = module_info(code);
  VkShaderModule module = VK_NULL_HANDLE;
  ASSERT_EQ(vkCreateShaderModule(app->device, &info, nullptr, &module), VK_SUCCESS);
  const std::array constants{Constants(11), Constants(12, true)};
  const std::array infos{app->compute_info(stage_info(compute_stage, module, &constants[0].info)),
                         app->compute_info(stage_info(compute_stage, module, &constants[1].info))};
  std::array<VkPipeline, 2> pipelines{};
  ASSERT_EQ(vkCreateComputePipelines(app->device, {}, 2, infos.data(), nullptr, pipelines.data()), VK_SUCCESS);
  vkDestroyShaderModule(app->device, module, nullptr);
  EXPECT_EQ(probe().modules.size(), 0U);

  for (std::size_t index = 0; index < 2; ++index) {
    app->dispatch(app->keep(pipelines[index]));
    EXPECT_EQ(app->memory[1], constants[index].expected(1));
  }
  expect_compiled(2);
}

TEST_P(ComputeRoute, InlineModuleIsParsedOnce) {
  start();
  SKIP_WITHOUT("VK_EXT_graphics_pipeline_library");
  const Words code = specializable_shader("a.comp");
  const VkShaderModuleCreateInfo module = module_info(code);
  const VkDebugUtilsObjectNameInfoEXT name{VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT, &module,
                                           VK_OBJECT_TYPE_SHADER_MODULE, 0, "in front of the module"};
  for (const std::uint64_t factor : {0x3'0000'0000, 0x4'0000'0001}) {
    const Constants constants(factor);
    VkPipelineShaderStageCreateInfo stage = stage_info(compute_stage, VK_NULL_HANDLE, &constants.info);
    stage.pNext = &name;
    app->dispatch(app->make_compute_pipeline(stage));
    EXPECT_EQ(app->memory[1], constants.expected(1));
  }
  expect_compiled(2);
  EXPECT_EQ(summary("parsed"), 1);
}

TEST_P(ComputeRoute, ChainMayBeReadOnlyAndHoldUnknownStructures) {
  start({hone_layer, probe_layer});
  SKIP_WITHOUT("VK_EXT_graphics_pipeline_library");
  const Words code = fixed_shader();
  const VkShaderModuleCreateInfo module = module_info(code);
  const VkBaseInStructure unknown{static_cast<VkStructureType>(1999999000),
                                  reinterpret_cast<const VkBaseInStructure*>(&module)};

  // At the very end of its mapping, where reading past it faults.
  const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  auto* pages = static_cast<char*>(mmap(nullptr, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  VkPipelineShaderStageCreateInfo stage = stage_info(compute_stage, VK_NULL_HANDLE);
  stage.pNext = std::memcpy(pages + page - sizeof unknown, &unknown, sizeof unknown);
  ASSERT_EQ(mprotect(pages, page, PROT_READ) | mprotect(pages + page, page, PROT_NONE), 0);

  app->dispatch(app->make_compute_pipeline(stage));
  munmap(pages, 2 * page);
  EXPECT_EQ(app->memory[1], seed * default_factor + 1);
  expect_compiled(1);
}

#ifdef VK_EXT_shader_object
TEST_P(ComputeRoute, ShaderObject) {
  start();
  SKIP_WITHOUT("VK_EXT_shader_object");
  const Words code = specializable_shader("a.comp");
  const Constants constants;
  ASSERT_EQ(app->dispatch_shader_object(VK_SHADER_CODE_TYPE_SPIRV_EXT, std::as_bytes(std::span(code)), &constants.info)
                .result,
            VK_SUCCESS);
  EXPECT_EQ(app->memory[1], constants.expected(1));
  expect_compiled(1);
}
#endif

class Specialization : public LayerTest {};

TEST_F(Specialization, OnlyTheChosenEntryPointRemains) {
  start();
  VkShaderModule module = app->make_module(compile_shader(R"(
    OpCapability Shader
    OpMemoryModel Logical GLSL450
    OpEntryPoint Vertex %idle "second"
    OpEntryPoint GLCompute %first "first" %memory
    OpEntryPoint GLCompute %second "second" %memory
    OpExecutionMode %first LocalSize 1 1 1
    OpExecutionMode %second LocalSize 1 1 1
    OpDecorate %Memory Block
    OpMemberDecorate %Memory 0 Offset 8
    OpDecorate %memory DescriptorSet 0
    OpDecorate %memory Binding 0
    %void = OpTypeVoid
    %function = OpTypeFunction %void
    %uint = OpTypeInt 32 0
    %Memory = OpTypeStruct %uint
    %pointer = OpTypePointer StorageBuffer %Memory
    %memory = OpVariable %pointer StorageBuffer
    %11 = OpConstant %uint 11
    %22 = OpConstant %uint 22
    %holds_11 = OpConstantComposite %Memory %11
    %holds_22 = OpConstantComposite %Memory %22
    %idle = OpFunction %void None %function
    %a = OpLabel
    OpReturn
    OpFunctionEnd
    %first = OpFunction %void None %function
    %b = OpLabel
    OpStore %memory %holds_11
    OpReturn
    OpFunctionEnd
    %second = OpFunction %void None %function
    %c = OpLabel
    OpStore %memory %holds_22
    OpReturn
    OpFunctionEnd)",
                                                          "three.spvasm"));
  for (const auto& [name, expected] : {std::pair("second", 22U), std::pair("first", 11U)}) {
    VkPipelineShaderStageCreateInfo stage = stage_info(compute_stage, module);
    stage.pName = name;
    app->dispatch(app->make_compute_pipeline(stage));
    EXPECT_EQ(app->memory[1], expected);
    EXPECT_EQ(count_instructions(probe().compiled.back(), spv::OpEntryPoint), 1);
  }
}

TEST_F(Specialization, ConstantsOfEachKindAndTheWorkgroupSize) {
  start();
  VkShaderModule module = app->make_module(compile_shader(R"(#version 460
    #extension GL_EXT_shader_explicit_arithmetic_types : require
    layout(local_size_x_id = 0) in;
    layout(constant_id = 1) const int16_t narrow = 1s;
    layout(constant_id = 2) const float scale = 1.0;
    layout(constant_id = 3) const int length = 1;
    layout(binding = 0) buffer Memory { layout(offset = 8) int sum; };
    shared int table[length];
    void main() { atomicAdd(sum, int(narrow) * int(scale * 4.0) * table.length()); })",
                                                          "kinds.comp"));
  const struct {
    std::uint32_t invocations = 5;
    std::int16_t narrow = -3, after_it = 0x7777;
    float scale = 1.75;
    std::int32_t length = 11;
  } values;
  const VkSpecializationMapEntry entries[] = {{0, 0, 4}, {1, 4, 2}, {2, 8, 4}, {3, 12, 4}};
  const VkSpecializationInfo info{4, entries, sizeof values, &values};
  EXPECT_EQ(static_cast<std::int32_t>(compute(module, &info)), 5 * -3 * 7 * 11);
  EXPECT_FALSE(has_specialization_constants(probe().compiled.back()));
}

}  // namespace
}  // namespace hone::testing
