// Whatever returns compiled code without its SPIR-V must work under the same settings, and miss under others.

#include <array>
#include <cstddef>

#include "hone/core.hpp"
#include "tests/layer/fixture.hpp"

namespace hone::testing {
namespace {

using Bytes = std::vector<std::uint8_t>;

class StoredCode : public LayerTest {
 protected:
  // The code that the driver gets stays the same, so only the layer can tell these settings from the first.
  void restart_with_other_settings() {
    set_variable("VK_HONE_STRICT_FLOAT", "false");
    start();
  }

  std::vector<Bytes> uuids() {
    VkPhysicalDeviceShaderObjectPropertiesEXT objects{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_OBJECT_PROPERTIES_EXT};
    VkPhysicalDeviceShaderModuleIdentifierPropertiesEXT identifiers{
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_MODULE_IDENTIFIER_PROPERTIES_EXT, &objects};
    VkPhysicalDeviceProperties2 all{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &identifiers};
    vkGetPhysicalDeviceProperties2(app->physical_device, &all);
    return {uuid(all.properties.pipelineCacheUUID), uuid(identifiers.shaderModuleIdentifierAlgorithmUUID),
            uuid(objects.shaderBinaryUUID)};
  }

  static Bytes uuid(const std::uint8_t* bytes) { return {bytes, bytes + VK_UUID_SIZE}; }
  static Bytes header_uuid(const Bytes& data) {
    return uuid(&data.at(offsetof(VkPipelineCacheHeaderVersionOne, pipelineCacheUUID)));
  }

  Bytes cache_uuid() {
    VkPhysicalDeviceProperties properties;
    vkGetPhysicalDeviceProperties(app->physical_device, &properties);
    return uuid(properties.pipelineCacheUUID);
  }

  // Loads a cache, uses it and saves it.
  Bytes cycle_cache(const Bytes& stored) {
    const VkPipelineCacheCreateInfo info{VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO, nullptr, 0, stored.size(),
                                         stored.data()};
    VkPipelineCache cache = VK_NULL_HANDLE;
    EXPECT_EQ(vkCreatePipelineCache(app->device, &info, nullptr, &cache), VK_SUCCESS);
    app->make_compute_pipeline(stage_info(VK_SHADER_STAGE_COMPUTE_BIT, app->make_module(fixed_shader())), cache);
    std::size_t size = 0;
    vkGetPipelineCacheData(app->device, cache, &size, nullptr);
    Bytes saved(size);
    EXPECT_EQ(vkGetPipelineCacheData(app->device, cache, &size, saved.data()), VK_SUCCESS);
    vkDestroyPipelineCache(app->device, cache, nullptr);
    return saved;
  }

  // Makes a pipeline too, so that the driver has the code in its cache.
  Bytes identify(const Words& code) {
    VkShaderModule module = app->make_module(code);
    compute(module);
    const VkShaderModuleCreateInfo info = module_info(code);
    VkShaderModuleIdentifierEXT of_module{VK_STRUCTURE_TYPE_SHADER_MODULE_IDENTIFIER_EXT}, of_info = of_module;
    HONE_COMMAND(*app, vkGetShaderModuleIdentifierEXT)(app->device, module, &of_module);
    HONE_COMMAND(*app, vkGetShaderModuleCreateInfoIdentifierEXT)(app->device, &info, &of_info);
    Bytes identifier(of_module.identifier, of_module.identifier + of_module.identifierSize);
    EXPECT_EQ(identifier, Bytes(of_info.identifier, of_info.identifier + of_info.identifierSize));
    return identifier;
  }

  VkResult run_by_identifier(const Bytes& identifier, const VkSpecializationInfo* constants = nullptr) {
    const VkPipelineShaderStageModuleIdentifierCreateInfoEXT chained{
        VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_MODULE_IDENTIFIER_CREATE_INFO_EXT, nullptr,
        static_cast<std::uint32_t>(identifier.size()), identifier.data()};
    VkComputePipelineCreateInfo info =
        app->compute_info(stage_info(VK_SHADER_STAGE_COMPUTE_BIT, VK_NULL_HANDLE, constants));
    info.flags = VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT;
    info.stage.pNext = &chained;
    VkPipeline pipeline = VK_NULL_HANDLE;
    const VkResult result = vkCreateComputePipelines(app->device, {}, 1, &info, nullptr, &pipeline);
    if (result == VK_SUCCESS) app->dispatch(app->keep(pipeline));
    return result;
  }
};

TEST_F(StoredCode, UuidsFollowEachSettingThatChangesCode) {
  std::set<std::pair<int, Bytes>> seen;
  const auto expect_new_uuids = [&](std::vector<const char*> layers) {
    start(std::move(layers));
    EXPECT_EQ(uuids().front(), cache_uuid());
    int kind = 0;
    for (const Bytes& found : uuids()) EXPECT_TRUE(seen.emplace(kind++, found).second) << kind;
  };
  const std::vector<const char*> layers{hone_layer, probe_layer};
  expect_new_uuids(layers);
  probe().hides_int64 = true;
  expect_new_uuids(layers);
  write_bytes(folder / "replace/0.spv", "first");
  for (const auto& [variable, value] : {std::pair<std::string, std::string>{"VK_HONE_OPTIMIZATION", "size"},
                                        {"VK_HONE_LOWER", "int64"},
                                        {"VK_HONE_DISABLE_PASSES", std::string(pass_names().front())},
                                        {"VK_HONE_STRICT_FLOAT", "false"},
                                        {"VK_HONE_REPLACE_DIR", folder / "replace"}}) {
    SCOPED_TRACE(variable);
    set_variable(variable, value);
    expect_new_uuids(layers);
  }
  write_bytes(folder / "replace/0.spv", "edited");
  expect_new_uuids(layers);

  const std::vector<Bytes> before = uuids();
  set_variable("VK_HONE_LOG_LEVEL", "info");
  set_variable("VK_HONE_DUMP_DIR", folder);
  start(layers);
  EXPECT_EQ(uuids(), before);
}

TEST_F(StoredCode, PipelineCache) {
  start({probe_layer});
  const Bytes drivers_uuid = cache_uuid();
  const Bytes without_hone = cycle_cache({});
  start();
  const Bytes stored = cycle_cache({});
  EXPECT_EQ(header_uuid(stored), cache_uuid());
  EXPECT_NE(header_uuid(stored), drivers_uuid);

  start();
  cycle_cache(stored);
  EXPECT_EQ(header_uuid(probe().last_cache_data), drivers_uuid);
  cycle_cache(without_hone);
  EXPECT_NE(header_uuid(probe().last_cache_data), drivers_uuid);
  restart_with_other_settings();
  cycle_cache(stored);
  EXPECT_NE(header_uuid(probe().last_cache_data), drivers_uuid);
}

TEST_F(StoredCode, CacheWithAnotherHeaderArrivesUnchanged) {
  start({hone_layer, probe_layer});
  const Words data_graph{28, 1000629000, 0, 1, 2, 3, 4, 5, 6};
  const Bytes stored(bytes_of(data_graph).begin(), bytes_of(data_graph).end());
  cycle_cache(stored);
  EXPECT_EQ(probe().last_cache_data, stored);
}

TEST_F(StoredCode, ModuleIdentifier) {
  start();
  const Bytes identifier = identify(fixed_shader());
  start();
  EXPECT_EQ(run_by_identifier(identifier), VK_SUCCESS);
  EXPECT_EQ(app->memory[1], seed * default_factor + 1);
  restart_with_other_settings();
  EXPECT_EQ(run_by_identifier(identifier), VK_PIPELINE_COMPILE_REQUIRED);
}

TEST_F(StoredCode, IdentifierOfAModuleWithVariantsNeverFindsOtherCode) {
  const Words code = specializable_shader("a.comp");
  start({probe_layer});
  const Bytes without_hone = identify(code);
  start();
  EXPECT_EQ(run_by_identifier(without_hone), VK_PIPELINE_COMPILE_REQUIRED);

  probe().hides_int64 = true;
  start();
  EXPECT_NE(identify(code), identify(specializable_shader("b.comp", "void main() { record(2); }")));
}

TEST_F(StoredCode, IdentifierOfAModuleWithVariantsFindsEachThatWasMade) {
  probe().hides_int64 = true;
  const Words code = specializable_shader("a.comp");
  const Constants made(11), other(12);
  start();
  const Bytes identifier = identify(code);
  compute(app->make_module(code), &made.info);

  start();
  EXPECT_EQ(run_by_identifier(identifier, &made.info), VK_SUCCESS);
  EXPECT_EQ(app->memory[1], made.expected(1));
  EXPECT_EQ(run_by_identifier(identifier), VK_SUCCESS);
  EXPECT_EQ(app->memory[1], seed * default_factor + 1);
  EXPECT_EQ(run_by_identifier(identifier, &other.info), VK_PIPELINE_COMPILE_REQUIRED);
  EXPECT_EQ(summary("parsed"), 0);

  std::filesystem::rename(folder / "cache", folder / "away");
  start();
  EXPECT_EQ(run_by_identifier(identifier, &made.info), VK_PIPELINE_COMPILE_REQUIRED);
  stop();
  std::filesystem::remove_all(folder / "cache");
  std::filesystem::rename(folder / "away", folder / "cache");
  restart_with_other_settings();
  EXPECT_EQ(run_by_identifier(identifier, &made.info), VK_PIPELINE_COMPILE_REQUIRED);
}

#ifdef VK_EXT_shader_object
TEST_F(StoredCode, ShaderBinary) {
  start();
  SKIP_WITHOUT("VK_EXT_shader_object");
  const Words code = specializable_shader("a.comp");
  const Constants constants;
  VkShaderEXT shader =
      app->dispatch_shader_object(VK_SHADER_CODE_TYPE_SPIRV_EXT, std::as_bytes(std::span(code)), &constants.info)
          .handle;
  const auto get_binary = HONE_COMMAND(*app, vkGetShaderBinaryDataEXT);
  std::size_t size = 0;
  ASSERT_EQ(get_binary(app->device, shader, &size, nullptr), VK_SUCCESS);
  std::vector<std::byte> binary(size);
  std::size_t too_small = size - 1;
  EXPECT_EQ(get_binary(app->device, shader, &too_small, binary.data()), VK_INCOMPLETE);
  EXPECT_EQ(binary, std::vector<std::byte>(size));
  ASSERT_EQ(get_binary(app->device, shader, &size, binary.data()), VK_SUCCESS);

  start();
  EXPECT_EQ(app->dispatch_shader_object(VK_SHADER_CODE_TYPE_BINARY_EXT, binary).result, VK_SUCCESS);
  EXPECT_EQ(app->memory[1], constants.expected(1));
  restart_with_other_settings();
  EXPECT_EQ(app->dispatch_shader_object(VK_SHADER_CODE_TYPE_BINARY_EXT, binary).result,
            VK_INCOMPATIBLE_SHADER_BINARY_EXT);
  start({probe_layer});
  EXPECT_EQ(app->dispatch_shader_object(VK_SHADER_CODE_TYPE_BINARY_EXT, binary).result,
            VK_INCOMPATIBLE_SHADER_BINARY_EXT);
}

TEST_F(StoredCode, FirstNullHandleIsTheRefusedShader) {
  start();
  SKIP_WITHOUT("VK_EXT_shader_object");
  const Words code = fixed_shader();
  alignas(16) const std::array<std::byte, 64> stale{};
  const auto describe = [&](VkShaderCodeTypeEXT type, std::span<const std::byte> bytes) {
    return VkShaderCreateInfoEXT{.sType = VK_STRUCTURE_TYPE_SHADER_CREATE_INFO_EXT,
                                 .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                                 .codeType = type,
                                 .codeSize = bytes.size(),
                                 .pCode = bytes.data(),
                                 .pName = "main",
                                 .setLayoutCount = 1,
                                 .pSetLayouts = &app->set_layout};
  };
  const std::array infos{describe(VK_SHADER_CODE_TYPE_SPIRV_EXT, std::as_bytes(std::span(code))),
                         describe(VK_SHADER_CODE_TYPE_BINARY_EXT, stale)};
  std::array<VkShaderEXT, 2> shaders{};
  EXPECT_EQ(HONE_COMMAND(*app, vkCreateShadersEXT)(app->device, 2, infos.data(), nullptr, shaders.data()),
            VK_INCOMPATIBLE_SHADER_BINARY_EXT);
  EXPECT_NE(shaders[0], VkShaderEXT{});
  EXPECT_EQ(shaders[1], VkShaderEXT{});
  HONE_COMMAND(*app, vkDestroyShaderEXT)(app->device, shaders[0], nullptr);
}
#endif

#ifdef VK_KHR_pipeline_binary
class PipelineBinaries : public StoredCode {
 protected:
  // Under emulation the driver holds the same placeholder for every module with variants.
  PipelineBinaries() { probe().hides_int64 = true; }

  VkComputePipelineCreateInfo describe(const Constants& constants) {
    return app->compute_info(
        stage_info(VK_SHADER_STAGE_COMPUTE_BIT, app->make_module(specializable_shader("a.comp")), &constants.info));
  }

  Bytes key(std::optional<VkComputePipelineCreateInfo> pipeline = {}) {
    const VkPipelineCreateInfoKHR info{VK_STRUCTURE_TYPE_PIPELINE_CREATE_INFO_KHR, pipeline ? &*pipeline : nullptr};
    VkPipelineBinaryKeyKHR found{VK_STRUCTURE_TYPE_PIPELINE_BINARY_KEY_KHR};
    EXPECT_EQ(HONE_COMMAND(*app, vkGetPipelineKeyKHR)(app->device, pipeline ? &info : nullptr, &found), VK_SUCCESS);
    return {found.key, found.key + found.keySize};
  }

  VkResult find_in_drivers_cache(VkComputePipelineCreateInfo pipeline) {
    const VkPipelineCreateInfoKHR wrapped{VK_STRUCTURE_TYPE_PIPELINE_CREATE_INFO_KHR, &pipeline};
    const VkPipelineBinaryCreateInfoKHR info{.sType = VK_STRUCTURE_TYPE_PIPELINE_BINARY_CREATE_INFO_KHR,
                                             .pPipelineCreateInfo = &wrapped};
    VkPipelineBinaryHandlesInfoKHR handles{VK_STRUCTURE_TYPE_PIPELINE_BINARY_HANDLES_INFO_KHR};
    return HONE_COMMAND(*app, vkCreatePipelineBinariesKHR)(app->device, &info, nullptr, &handles);
  }

  Constants first{1}, second{2};
};

TEST_F(PipelineBinaries, KeysFollowTheSettingsAndTheRewrittenCode) {
  start();
  const Bytes global = key(), of_first = key(describe(first));
  EXPECT_NE(key(describe(second)), of_first);
  start();
  EXPECT_EQ(key(), global);
  EXPECT_EQ(key(describe(first)), of_first);
  restart_with_other_settings();
  EXPECT_NE(key(), global);
  EXPECT_NE(key(describe(first)), of_first);
}

TEST_F(PipelineBinaries, DriversCacheIsAskedForTheRewrittenCode) {
  start();
  app->make_compute_pipeline(describe(first).stage);
  EXPECT_EQ(find_in_drivers_cache(describe(first)), VK_SUCCESS);
  EXPECT_EQ(find_in_drivers_cache(describe(second)), VK_PIPELINE_BINARY_MISSING_KHR);
}

TEST_F(PipelineBinaries, ShadersOfAPipelineMadeFromThemAreLeftAlone) {
  start({hone_layer, probe_layer});
  VkPipelineBinaryKHR binary = VK_NULL_HANDLE;
  const VkPipelineBinaryInfoKHR binaries{VK_STRUCTURE_TYPE_PIPELINE_BINARY_INFO_KHR, nullptr, 1, &binary};
  VkComputePipelineCreateInfo info = describe(first);
  info.pNext = &binaries;
  VkPipeline pipeline = VK_NULL_HANDLE;
  EXPECT_EQ(vkCreateComputePipelines(app->device, {}, 1, &info, nullptr, &pipeline), VK_PIPELINE_COMPILE_REQUIRED);
  EXPECT_EQ(summary("parsed"), 0);
}

TEST_F(PipelineBinaries, AreMadeWithTheSpecializationThatTheyAreUsedWith) {
  start({hone_layer, probe_layer});
  app->make_compute_pipeline(describe(first).stage);
  EXPECT_EQ(probe().last_compute.stage.pSpecializationInfo, &first.info);
}
#endif

}  // namespace
}  // namespace hone::testing
