// The settings, from each of their sources.

#include <sys/resource.h>

#include <algorithm>
#include <csignal>

#include "base/text.hpp"
#include "runtime/layer/settings.hpp"
#include "tests/layer/fixture.hpp"

namespace hone::testing {
namespace {

namespace fs = std::filesystem;

class Settings : public LayerTest {
 protected:
  void start_plainly(const void* chain = nullptr) { start({hone_layer, probe_layer}, chain); }

  bool optimizes() {
    const Words code = fixed_shader();
    return probe().modules.at(app->make_module(code)) != code;
  }

  // The hashes that have both their files, shortest first.
  std::vector<std::string> dumped() {
    std::vector<std::string> hashes;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder / "dump")) {
      const fs::path& file = entry.path();
      const std::string hash = file.stem().stem();
      if (file.filename() == hash + ".in.spv" && fs::exists(folder / "dump" / (hash + ".out.spv")))
        hashes.push_back(hash);
    }
    std::ranges::sort(hashes, {}, &std::string::size);
    return hashes;
  }
};

TEST_F(Settings, EnvironmentOverridesTheFileWhichOverridesTheApplication) {
  const char* const level = "none";
  const auto* none = static_cast<const void*>(&level);
  const VkBool32 yes = VK_TRUE;
  const VkLayerSettingEXT entries[] = {{hone_layer, "optimization", VK_LAYER_SETTING_TYPE_STRING_EXT, 1, none},
                                       {hone_layer, "summary", VK_LAYER_SETTING_TYPE_BOOL32_EXT, 1, &yes},
                                       {"VK_LAYER_other", "colour", VK_LAYER_SETTING_TYPE_STRING_EXT, 1, none}};
  const VkLayerSettingsCreateInfoEXT chain{VK_STRUCTURE_TYPE_LAYER_SETTINGS_CREATE_INFO_EXT, nullptr, 3, entries};
  set_variable("VK_HONE_SUMMARY", "");
  start_plainly(&chain);
  EXPECT_FALSE(optimizes());
  EXPECT_EQ(log(), "");
  EXPECT_EQ(summary("passed through"), 1);

  write_bytes(folder / "vk_layer_settings.txt",
              "# As vkconfig writes it\nother.optimization = none\nhone_compiler.optimization = size # small\r\n");
  start_plainly(&chain);
  EXPECT_TRUE(optimizes());

  set_variable("VK_HONE_OPTIMIZATION", "none");
  start_plainly(&chain);
  EXPECT_FALSE(optimizes());
}

TEST_F(Settings, TheFileIsFoundWithoutAHomeFolder) {
  for (const char* name : {"VK_LAYER_SETTINGS_PATH", "HOME"}) set_variable(name, "");
  set_variable("XDG_DATA_HOME", folder);
  write_bytes(folder / "vulkan/settings.d/vk_layer_settings.txt", "hone_compiler.optimization = none");
  start_plainly();
  EXPECT_FALSE(optimizes());
}

TEST_F(Settings, AllThreeFilesAreRead) {
  const fs::path vkconfigs = folder / "data/vulkan/settings.d/vk_layer_settings.txt";
  const fs::path working = folder / "working/vk_layer_settings.txt";
  write_bytes(vkconfigs, "hone_compiler.optimization = none\n");
  write_bytes(working, "khronos_validation.debug_action = VK_DBG_LAYER_ACTION_LOG_MSG\n");
  const fs::path before = fs::current_path();
  fs::current_path(working.parent_path());
  start_plainly();
  EXPECT_FALSE(optimizes());

  write_bytes(working, "hone_compiler.optimization = size\n");
  start_plainly();
  EXPECT_TRUE(optimizes());

  write_bytes(folder / "vk_layer_settings.txt", "hone_compiler.optimization = none\n");
  start_plainly();
  EXPECT_FALSE(optimizes());
  fs::current_path(before);
}

TEST_F(Settings, AFileMayHaveAnyLineEndsAndCaseButNoUnknownKey) {
  write_bytes(
      folder / "vk_layer_settings.txt",
      "\xef\xbb\xbfhone_compiler.colour = red\r# caf\xe9\r  HONE_COMPILER.Optimization=NONE\rhone_compiler.summary\r");
  start_plainly();
  EXPECT_FALSE(optimizes());
  EXPECT_TRUE(contains(log(), "ignoring hone_compiler.colour in "));
  EXPECT_TRUE(contains(log(), "'colour' is not one of: optimization, "));
  EXPECT_TRUE(contains(log(), "the line has no '='"));
}

TEST_F(Settings, TheLogAndTheIndexNameEachHashsStageAndEntryPoint) {
  set_variable("VK_HONE_DUMP_DIR", folder / "dump");
  set_variable("VK_HONE_LOG_LEVEL", "info");
  const Constants constants(11, true);
  // The second launch, which is served by the cache, adds no line.
  for (int launch = 0; launch < 2; ++launch) {
    start_plainly();
    app->make_module(compile_shader("#version 310 es\nvoid main() {}", "a.frag"));
    compute(app->make_module(specializable_shader("a.comp")), &constants.info);
  }
  const std::vector<std::string> hashes = dumped();
  ASSERT_EQ(hashes.size(), 2U);
  EXPECT_EQ(read_text(folder / "dump/index.tsv"),
            hashes[0] + "\tfragment\tmain\t\n" + hashes[1] + "\tcompute\tmain\t3=11 4=1\n");
  EXPECT_TRUE(contains(log(), "shader " + hashes[0] + " (fragment main): "));
  EXPECT_TRUE(contains(log(), "shader " + hashes[1] + " (compute main): "));
}

TEST_F(Settings, AnEditedInputReplacesItsShaderAndIsNeverOverwritten) {
  for (const char* name : {"VK_HONE_DUMP_DIR", "VK_HONE_REPLACE_DIR"}) set_variable(name, folder / "dump");
  const Words original = fixed_shader(), edited = fixed_shader(5);
  const auto launch = [&] {
    start_plainly();
    return compute(app->make_module(original));
  };
  launch();
  launch();
  EXPECT_EQ(summary("replaced"), 0);
  const std::string stem = folder / "dump" / dumped().at(0);
  write_bytes(stem + ".in.spv", bytes_of(edited));
  EXPECT_EQ(launch(), seed * 5 + 1);
  EXPECT_EQ(read_text(stem + ".in.spv"), bytes_of(edited));

  write_bytes(stem + ".spv", bytes_of(fixed_shader(6)));
  EXPECT_EQ(launch(), seed * 6 + 1);
  EXPECT_TRUE(contains(log(), "ignoring " + stem + ".in.spv: "));
}

TEST_F(Settings, ADumpThatFailsHalfwayLeavesNoFile) {
  set_variable("VK_HONE_DUMP_DIR", folder / "dump");
  set_variable("VK_HONE_OPTIMIZATION", "none");
  start_plainly();
  const Words code = fixed_shader();
  rlimit before{};
  getrlimit(RLIMIT_FSIZE, &before);
  const rlimit short_of_the_code{bytes_of(code).size() - 1, before.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &short_of_the_code);
  VkShaderModule module = app->make_module(code);
  setrlimit(RLIMIT_FSIZE, &before);
  std::ignore = std::signal(SIGXFSZ, handler);
  EXPECT_EQ(probe().modules.at(module), code);
  EXPECT_TRUE(contains(log(), ".in.spv: File too large"));
  EXPECT_TRUE(fs::is_empty(folder / "dump"));
}

TEST_F(Settings, BadValuesAreReportedAndIgnored) {
  set_variable("VK_HONE_OPTIMIZATION", "ludicrous");
  set_variable("VK_HONE_DISABLE_PASSES", "no_such_pass");
  set_variable("VK_HONE_DUMP_DIR", folder / "log/below_a_file");
  start_plainly();
  EXPECT_TRUE(optimizes());
  EXPECT_TRUE(contains(log(), "ignoring VK_HONE_OPTIMIZATION: 'ludicrous' is not one of: none, performance, size"));
  EXPECT_TRUE(contains(log(), "'no_such_pass' is not one of"));
  EXPECT_TRUE(contains(log(), "cannot write"));
}

TEST_F(Settings, DisabledPassesDoNotRun) {
  const auto variables_left = [&] {
    start_plainly();
    return count_instructions(probe().modules.at(app->make_module(fixed_shader())), spv::OpVariable);
  };
  const int optimized = variables_left();
  const std::vector<std::string_view> passes = pass_names();
  set_variable("VK_HONE_DISABLE_PASSES", base::join(passes, ","));
  EXPECT_GT(variables_left(), optimized);
}

TEST_F(Settings, LevelNoneStillLowers) {
  set_variable("VK_HONE_OPTIMIZATION", "none");
  const Constants constants;
  for (const bool hides_int64 : {false, true}) {
    probe().hides_int64 = hides_int64;
    start();
    EXPECT_EQ(compute(app->make_module(specializable_shader("a.comp")), &constants.info), constants.expected(1));
    EXPECT_EQ(summary("lowered"), hides_int64);
  }
}

TEST_F(Settings, PartialLoweringKeepsTheFeature) {
  set_variable("VK_HONE_LOWER", "int64-mul");
  start();
  constexpr std::uint64_t factor = 0x1234'5678'9abc'def1;
  EXPECT_EQ(compute(app->make_module(fixed_shader(factor))), seed * factor + 1);
  EXPECT_TRUE(declares_int64(probe().compiled.back()));
  EXPECT_GT(count_instructions(probe().compiled.back(), spv::OpUMulExtended), 0);
}

TEST_F(Settings, EmulationCanBeTurnedOff) {
  probe().hides_int64 = true;
  for (const auto& [list, is_offered] : {std::pair("none", false), {"float64", false}, {"Float64, int64", true}}) {
    set_variable("VK_HONE_EMULATE", list);
    start();
    VkPhysicalDeviceFeatures features;
    vkGetPhysicalDeviceFeatures(app->physical_device, &features);
    EXPECT_EQ(features.shaderInt64, is_offered) << list;
  }
}

TEST_F(Settings, EmulatedStorageGetsWholeWordsThroughATemplate) {
  set_variable("VK_HONE_LOWER", "storage8");
  start();
  const VkDescriptorPoolSize size{VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1};
  const VkDescriptorPoolCreateInfo pool_info{VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, nullptr, 0, 1, 1, &size};
  VkDescriptorPool pool{};
  ASSERT_EQ(vkCreateDescriptorPool(app->device, &pool_info, nullptr, &pool), VK_SUCCESS);
  app->at_exit([device = app->device, pool] { vkDestroyDescriptorPool(device, pool, nullptr); });
  const VkDescriptorSetAllocateInfo set_info{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr, pool, 1,
                                             &app->set_layout};
  VkDescriptorSet set{};
  ASSERT_EQ(vkAllocateDescriptorSets(app->device, &set_info, &set), VK_SUCCESS);

  const VkDescriptorBufferInfo data[] = {{}, {app->buffer, 0, 17}};
  const VkDescriptorUpdateTemplateEntry entry{0, 0, 1, size.type, sizeof data[0], 0};
  const VkDescriptorUpdateTemplateCreateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_UPDATE_TEMPLATE_CREATE_INFO,
                                                  .descriptorUpdateEntryCount = 1,
                                                  .pDescriptorUpdateEntries = &entry,
                                                  .descriptorSetLayout = app->set_layout};
  VkDescriptorUpdateTemplate update{};
  ASSERT_EQ(vkCreateDescriptorUpdateTemplate(app->device, &info, nullptr, &update), VK_SUCCESS);
  vkUpdateDescriptorSetWithTemplate(app->device, set, update, data);
  vkDestroyDescriptorUpdateTemplate(app->device, update, nullptr);

  const Words code = compile_shader(R"(#version 460
    #extension GL_EXT_shader_8bit_storage : require
    layout(binding = 0) buffer Memory { uint count; uint8_t bytes[]; };
    void main() { count = bytes.length(); })",
                                    "a.comp");
  VkPipeline pipeline = app->make_compute_pipeline(stage_info(VK_SHADER_STAGE_COMPUTE_BIT, app->make_module(code)));
  app->run(VK_PIPELINE_BIND_POINT_COMPUTE, [&](VkCommandBuffer commands) {
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, app->layout, 0, 1, &set, 0, nullptr);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    vkCmdDispatch(commands, 1, 1, 1);
  });
  EXPECT_EQ(static_cast<std::uint32_t>(app->memory[0]), 16);
}

// The launches share one cache.
TEST_F(Settings, TuningFollowsTheDriverUnlessItIsSet) {
  const Words divides = specializable_shader("a.comp", "void main() { memory[1] = factor / memory[0]; }");
  for (const auto& [driver, setting, is_tuned] : {std::tuple(VK_DRIVER_ID_MESA_RADV, "auto", true),
                                                  {VK_DRIVER_ID_MESA_LLVMPIPE, "auto", false},
                                                  {VK_DRIVER_ID_MESA_RADV, "none", false},
                                                  {VK_DRIVER_ID_MESA_LLVMPIPE, "anv", true}}) {
    probe().driver_id = driver;
    set_variable("VK_HONE_TUNE", setting);
    start_plainly();
    EXPECT_EQ(compute(app->make_module(divides)), default_factor / seed);
    EXPECT_EQ(count_instructions(probe().compiled.back(), spv::OpUDiv) == 0, is_tuned) << driver << setting;
  }
}

TEST_F(Settings, DumpedShadersCanBeReplaced) {
  const Words fixed = fixed_shader(), specializable = specializable_shader("a.comp");
  const Constants first(11), second(12);
  set_variable("VK_HONE_DUMP_DIR", folder / "dump");
  start();
  compute(app->make_module(fixed));
  compute(app->make_module(specializable), &first.info);
  const std::vector<std::string> hashes = dumped();
  ASSERT_EQ(hashes.size(), 2U);
  EXPECT_EQ(read_text(folder / "dump" / (hashes[0] + ".in.spv")), bytes_of(fixed));
  EXPECT_EQ(read_text(folder / "dump" / (hashes[1] + ".in.spv")), bytes_of(specializable));
  EXPECT_EQ(read_text(folder / "dump" / (hashes[1] + ".out.spv")), bytes_of(probe().compiled.back()));

  // Replacements are lowered and specialized like any shader.
  probe().hides_int64 = true;
  const auto replace = [&](const std::string& hash, std::string_view code) {
    write_bytes(folder / "replace" / (hash + ".spv"), code);
    set_variable("VK_HONE_REPLACE_DIR", folder / "replace");
    start();
  };
  replace(hashes[0], bytes_of(fixed_shader(5)));
  EXPECT_EQ(compute(app->make_module(fixed)), seed * 5 + 1);
  EXPECT_EQ(summary("replaced"), 1);

  replace(hashes[1], bytes_of(fixed_shader(6)));
  EXPECT_EQ(compute(app->make_module(specializable), &first.info), seed * 6 + 1);
  EXPECT_EQ(compute(app->make_module(specializable), &second.info), second.expected(1));

  replace(hashes[1].substr(0, 16), bytes_of(specializable_shader("b.comp", "void main() { memory[1] = factor; }")));
  EXPECT_EQ(compute(app->make_module(specializable), &second.info), second.factor);

  replace(hashes[0], "not SPIR-V at all!!!");
  EXPECT_EQ(compute(app->make_module(fixed)), seed * default_factor + 1);
  EXPECT_TRUE(contains(log(), hashes[0] + ".spv: it is not a readable SPIR-V shader"));
}

TEST_F(Settings, ManifestDescribesEachOne) {
  const std::string name = sizeof(void*) == 4 ? "VkLayer_hone_32.json" : "VkLayer_hone.json";
  const std::string manifest = read_text(HONE_BINARY_DIR "/share/vulkan/explicit_layer.d/" + name);
  for (const std::string_view key : layer::setting_keys()) {
    EXPECT_TRUE(contains(manifest, "\"key\": \"" + std::string(key) + "\""));
    EXPECT_TRUE(contains(manifest, "\"env\": \"" + layer::environment_variable(key) + "\""));
  }
}

}  // namespace
}  // namespace hone::testing
