// The flags by which an application says how much compiling it can afford.

#include <bit>
#include <deque>

#include "tests/layer/fixture.hpp"

namespace hone::testing {
namespace {

constexpr VkPipelineCreateFlags no_compiling = VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT;
constexpr VkPipelineCreateFlags early_return = VK_PIPELINE_CREATE_EARLY_RETURN_ON_FAILURE_BIT;
constexpr VkPipelineCreateFlags unoptimized = VK_PIPELINE_CREATE_DISABLE_OPTIMIZATION_BIT;
constexpr VkPipelineCreateFlags base = VK_PIPELINE_CREATE_ALLOW_DERIVATIVES_BIT;

class PipelineFlags : public LayerTest {
 protected:
  struct Wish {
    std::uint64_t factor;
    VkPipelineCreateFlags flags = 0;
    std::int32_t base_index = -1;
    const void* chain = nullptr;
  };

  // Runs each pipeline that was made. `made` then has a + for each of those, and a - for the others.
  VkResult create(const std::vector<Wish>& wishes) {
    VkShaderModule module = app->make_module(code);
    std::deque<Constants> constants;
    std::vector<VkComputePipelineCreateInfo> infos;
    for (const Wish& wish : wishes) {
      const VkSpecializationInfo* values = &constants.emplace_back(wish.factor).info;
      auto& info = infos.emplace_back(app->compute_info(stage_info(VK_SHADER_STAGE_COMPUTE_BIT, module, values)));
      info.pNext = wish.chain;
      info.flags = wish.flags | (wish.base_index < 0 ? 0 : VK_PIPELINE_CREATE_DERIVATIVE_BIT);
      info.basePipelineIndex = wish.base_index;
    }
    pipelines.assign(infos.size(), std::bit_cast<VkPipeline>(std::uint64_t{1}));
    const VkResult result =
        vkCreateComputePipelines(app->device, {}, infos.size(), infos.data(), nullptr, pipelines.data());
    made.clear();
    for (std::size_t index = 0; index < pipelines.size(); ++index) {
      made += pipelines[index] ? '+' : '-';
      if (!pipelines[index]) continue;
      app->dispatch(app->keep(pipelines[index]));
      EXPECT_EQ(app->memory[1], constants[index].expected(1));
    }
    return result;
  }

  Words code = specializable_shader("a.comp");
  std::vector<VkPipeline> pipelines;
  std::string made;
};

TEST_F(PipelineFlags, FailOnCompileRequiredNeverOptimizes) {
  start();
  EXPECT_EQ(create({{1, no_compiling}, {2}, {3, no_compiling}}), VK_PIPELINE_COMPILE_REQUIRED);
  EXPECT_EQ(made, "-+-");
  EXPECT_EQ(create({{2, no_compiling}}), VK_SUCCESS);
  EXPECT_EQ(summary("rewritten"), 1);

  start();
  EXPECT_EQ(create({{2, no_compiling}}), VK_SUCCESS) << "from the disk";
  EXPECT_EQ(summary("parsed"), 0);
}

TEST_F(PipelineFlags, AChainedStructureOverridesThem) {
  start({hone_layer, probe_layer});
  const VkPipelineCreateFlags2CreateInfoKHR wide{VK_STRUCTURE_TYPE_PIPELINE_CREATE_FLAGS_2_CREATE_INFO_KHR, nullptr,
                                                 no_compiling};
  EXPECT_EQ(create({{.factor = 1, .chain = &wide}}), VK_PIPELINE_COMPILE_REQUIRED);
  EXPECT_EQ(summary("parsed"), 0);
}

TEST_F(PipelineFlags, EarlyReturnStopsTheBatch) {
  start();
  EXPECT_EQ(create({{1, early_return}, {2, no_compiling | early_return}, {3}}), VK_PIPELINE_COMPILE_REQUIRED);
  EXPECT_EQ(made, "+--");

  // This time it is the driver that would have to compile.
  probe().disk_cache.clear();
  EXPECT_EQ(create({{1, no_compiling | early_return}, {4}}), VK_PIPELINE_COMPILE_REQUIRED);
  EXPECT_EQ(made, "--");
  EXPECT_EQ(summary("rewritten"), 1);
}

TEST_F(PipelineFlags, TheDriverGetsABatchWholeWhereItCan) {
  start();
  create({{1}, {2}, {3}});
  create({{1, early_return}, {2, early_return}, {3}});
  create({{1, early_return}, {2}, {4}, {5}});
  EXPECT_EQ(probe().batch_sizes, (std::vector<std::uint32_t>{3, 3, 2, 2}));
}

TEST_F(PipelineFlags, DerivativesKeepTheirBases) {
  start();
  create({{1, no_compiling}, {2, base}, {3, 0, 1}});
  EXPECT_EQ(made, "-++");
  EXPECT_EQ(probe().last_compute.basePipelineIndex, 0);

  create({{4, base | early_return}, {5, 0, 0}});
  EXPECT_EQ(probe().last_compute.basePipelineIndex, -1);
  EXPECT_NE(probe().last_compute.basePipelineHandle, VkPipeline{});

  create({{6, base | no_compiling}, {7, 0, 0}});
  EXPECT_EQ(made, "-+");
  EXPECT_EQ(probe().last_compute.flags, 0U);
}

TEST_F(PipelineFlags, DisableOptimizationOnlyLowers) {
  const Words specializable = code;
  for (const Words& module : {specializable, fixed_shader(9)}) {
    code = module;
    probe().hides_int64 = false;
    start();
    create({{9, unoptimized}, {9}});
    EXPECT_EQ(probe().compiled.at(0), code);
    EXPECT_EQ(count_instructions(probe().compiled.at(1), spv::OpFunctionCall), 0);

    probe().hides_int64 = true;
    start();
    create({{9, unoptimized}});
    EXPECT_EQ(made, "+");
    EXPECT_FALSE(declares_int64(probe().compiled.at(0)));
    EXPECT_EQ(count_instructions(probe().compiled.at(0), spv::OpFunctionCall), 1);
  }
}

}  // namespace
}  // namespace hone::testing
