// The features that the layer reports, its failures, and many threads.

#include <array>
#include <cfenv>
#include <latch>
#include <thread>

#include "tests/layer/fixture.hpp"

namespace hone::testing {
namespace {

constexpr VkShaderStageFlagBits compute_stage = VK_SHADER_STAGE_COMPUTE_BIT;

class Emulation : public Int64Test {
 protected:
  static Words atomic_shader(const std::string& amount) {
    return compile_shader(R"(#version 460
      #extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
      #extension GL_EXT_shader_atomic_int64 : require
      layout(binding = 0) buffer Memory { uint64_t total; };)" +
                              amount + "void main() { atomicAdd(total, amount); }",
                          "atomic.comp");
  }
};
INSTANTIATE_TEST_SUITE_P(, Emulation, ::testing::Values(Int64::missing, Int64::forced),
                         ::testing::PrintToStringParamName());

TEST_P(Emulation, ReportsInt64AndItsVertexFormatsButNoAtomics) {
  start();
  VkPhysicalDeviceShaderAtomicInt64Features atomics{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_INT64_FEATURES};
  VkPhysicalDeviceVulkan12Features core{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, &atomics};
  VkPhysicalDeviceFeatures2 all{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, &core};
  vkGetPhysicalDeviceFeatures2(app->physical_device, &all);
  VkPhysicalDeviceFeatures plain;
  vkGetPhysicalDeviceFeatures(app->physical_device, &plain);
  EXPECT_TRUE(all.features.shaderInt64 && plain.shaderInt64);
  EXPECT_FALSE(core.shaderBufferInt64Atomics || core.shaderSharedInt64Atomics);
  EXPECT_FALSE(atomics.shaderBufferInt64Atomics || atomics.shaderSharedInt64Atomics);
  EXPECT_FALSE(app->has("VK_KHR_shader_atomic_int64") || app->has("VK_EXT_shader_image_atomic_int64"));

  VkFormatProperties format;
  vkGetPhysicalDeviceFormatProperties(app->physical_device, VK_FORMAT_R64G64B64_SINT, &format);
  EXPECT_TRUE(format.bufferFeatures & VK_FORMAT_FEATURE_VERTEX_BUFFER_BIT);

  core.pNext = nullptr;
  core.shaderSharedInt64Atomics = VK_TRUE;
  EXPECT_EQ(app->try_another_device(&all, nullptr), VK_ERROR_FEATURE_NOT_PRESENT);
}

TEST_P(Emulation, DriverNeverSeesTheFeatureEnabled) {
  start();
  EXPECT_FALSE(probe().int64_is_enabled) << "through the chain";
  static constexpr VkPhysicalDeviceFeatures read_only{.shaderInt64 = VK_TRUE};
  EXPECT_EQ(app->try_another_device(nullptr, &read_only), VK_SUCCESS);
  EXPECT_FALSE(probe().int64_is_enabled) << "through pEnabledFeatures";
}

TEST_P(Emulation, WhatCannotBeLoweredFailsAlone) {
  start();
  const Words fixed = atomic_shader("const uint64_t amount = 1;");
  const VkShaderModuleCreateInfo info = module_info(fixed);
  VkShaderModule module = VK_NULL_HANDLE;
  EXPECT_EQ(vkCreateShaderModule(app->device, &info, nullptr, &module), VK_ERROR_UNKNOWN);
  EXPECT_TRUE(contains(log(), "cannot be lowered"));
  EXPECT_TRUE(contains(log(), "Atomic"));

  VkShaderModule good = app->make_module(specializable_shader("a.comp"));
  VkShaderModule bad = app->make_module(atomic_shader("layout(constant_id = 0) const uint amount = 1;"));
  const std::array infos{app->compute_info(stage_info(compute_stage, good)),
                         app->compute_info(stage_info(compute_stage, bad))};
  VkPipeline earlier = app->make_compute_pipeline(infos[0].stage);
  std::array pipelines{earlier, earlier};
  EXPECT_EQ(vkCreateComputePipelines(app->device, {}, 2, infos.data(), nullptr, pipelines.data()), VK_ERROR_UNKNOWN);
  EXPECT_EQ(pipelines[1], VkPipeline{});
  app->dispatch(app->keep(pipelines[0]));
  EXPECT_EQ(app->memory[1], seed * default_factor + 1);

  EXPECT_EQ(compute(good), seed * default_factor + 1);
  EXPECT_EQ(summary("failed"), 2);
}

class Robustness : public LayerTest {};

TEST_F(Robustness, NativeInt64IsLeftAsItIs) {
  start({probe_layer});
  const bool has_atomics = app->has("VK_KHR_shader_atomic_int64");
  start();
  EXPECT_TRUE(probe().int64_is_enabled);
  EXPECT_EQ(app->has("VK_KHR_shader_atomic_int64"), has_atomics);
}

TEST_F(Robustness, WhatCannotBeOptimizedIsPassedOnWithTheReason) {
  set_variable("VK_HONE_LOG_LEVEL", "warning");
  start({hone_layer, probe_layer});
  Words unknown_opcode = fixed_shader(), truncated = fixed_shader();
  unknown_opcode.insert(unknown_opcode.end() - 2, 1 << 16 | 0xfff0);
  truncated.resize(6);
  for (const Words& code : {unknown_opcode, truncated, Words{1, 2, 3}}) {
    VkShaderModule module = app->make_module(code);
    EXPECT_EQ(probe().modules.at(module), code);
  }
  EXPECT_TRUE(contains(log(), "is passed on as it is: "));
  EXPECT_EQ(summary("passed through"), 3);
}

TEST_F(Robustness, FoldingIgnoresTheApplicationsRoundingMode) {
  const Words code = compile_shader(R"(#version 460
    layout(binding = 0) buffer Memory { float sum; };
    void main() { float one = 1.0; sum = one + 1e-10; })",
                                    "sum.comp");
  start({hone_layer, probe_layer});
  EXPECT_EQ(count_instructions(probe().modules.at(app->make_module(code)), spv::OpFAdd), 1) << "strict by default";
  set_variable("VK_HONE_STRICT_FLOAT", "false");
  std::vector<Words> results;
  for (const int mode : {FE_TONEAREST, FE_UPWARD}) {
    start({hone_layer, probe_layer});
    std::fesetround(mode);
    VkShaderModule module = app->make_module(code);
    EXPECT_EQ(std::fegetround(), mode);
    std::fesetround(FE_TONEAREST);
    results.push_back(probe().modules.at(module));
  }
  EXPECT_EQ(count_instructions(results[0], spv::OpFAdd), 0);
  EXPECT_EQ(results[0], results[1]);
}

TEST_F(Robustness, ALiveModuleDoesNotKeepItsParsedForm) {
  start({hone_layer, probe_layer});
  // Each is over 5 MiB, so the second pushes the first out.
  const auto padded = [&](std::string_view body) {
    Words code = specializable_shader("a.comp", body);
    code.insert(code.end() - 2, (5 << 20) / 4, 1 << 16 | spv::OpNoLine);
    return app->make_module(code);
  };
  VkShaderModule first = padded("void main() { record(1); }"), second = padded("void main() { record(2); }");
  const Constants one(1), two(2);
  compute(first, &one.info);
  compute(second, &one.info);
  EXPECT_EQ(compute(first, &two.info), two.expected(1));
  EXPECT_EQ(summary("parsed"), 3);
}

TEST_F(Robustness, DrawingGoesStraightToTheDriver) {
  const auto commands = [&](std::vector<const char*> layers) {
    start(std::move(layers));
    std::vector<PFN_vkVoidFunction> found;
    for (const char* name : {"vkCmdDraw", "vkCmdDispatch", "vkCmdBindPipeline", "vkCmdSetVertexInputEXT",
                             "vkCreateRayTracingPipelinesNV"}) {
      found.push_back(vkGetDeviceProcAddr(app->device, name));
    }
    return found;
  };
  const Application keeps_the_driver_loaded;
  EXPECT_EQ(commands({hone_layer}), commands({}));
}

// `./dev tsan` runs this under ThreadSanitizer. It has no other layer, whose locks would hide a race.
TEST_F(Robustness, EightThreadsCreatePipelinesOnTwoDevices) {
  constexpr std::size_t thread_count = 8, rounds = 6;
  set_variable("VK_HONE_LOWER", "int64");
  set_variable("VK_HONE_LOG_LEVEL", "info");
  set_variable("VK_HONE_DUMP_DIR", folder / "dump");
  set_variable("VK_HONE_CACHE_SIZE", "1");  // small enough to be trimmed meanwhile
  start({hone_layer});
  std::optional<Application> other(ApplicationOptions{.layers = {hone_layer}});
  other->memory[0] = seed;
  const std::array apps{&*app, &*other};
  const Words specializable = specializable_shader("a.comp"), fixed = fixed_shader();
  const std::array shared{app->make_module(specializable), other->make_module(specializable)};

  // Threads ask for some of the same variants at once, and for some of their own.
  const auto factor = [](std::size_t thread, std::size_t round) { return seed + round + round % 2 * 100 * thread; };
  std::array<std::array<VkPipeline, rounds>, thread_count> pipelines{};
  std::latch ready(thread_count);
  std::vector<std::jthread> threads;
  threads.reserve(thread_count);
  for (std::size_t thread = 0; thread < thread_count; ++thread) {
    threads.emplace_back([&, thread] {
      Application& own = *apps[thread % 2];
      ready.arrive_and_wait();
      for (std::size_t round = 0; round < rounds; ++round) {
        const Constants constants(factor(thread, round));
        pipelines[thread][round] =
            own.make_compute_pipeline(stage_info(compute_stage, shared[thread % 2], &constants.info));
        const VkShaderModuleCreateInfo info = module_info(round % 2 ? fixed : specializable);
        VkShaderModule module = VK_NULL_HANDLE;
        EXPECT_EQ(vkCreateShaderModule(own.device, &info, nullptr, &module), VK_SUCCESS);
        vkDestroyShaderModule(own.device, module, nullptr);
      }
    });
  }
  // Meanwhile a third instance and device come and go.
  static_cast<void>(Application({.layers = {hone_layer}}));
  threads.clear();

  for (std::size_t thread = 0; thread < thread_count; ++thread) {
    for (std::size_t round = 0; round < rounds; ++round) {
      apps[thread % 2]->dispatch(pipelines[thread][round]);
      EXPECT_EQ(apps[thread % 2]->memory[1], Constants(factor(thread, round)).expected(1));
    }
  }
}

}  // namespace
}  // namespace hone::testing
