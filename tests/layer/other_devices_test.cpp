// `hone test` on devices that forgive less than lavapipe, which the probe layer plays.

#include "runtime/script/harness/harness.hpp"
#include "tests/layer/fixture.hpp"

namespace hone::testing {
namespace {

using script::Fault;
using script::TestResult;
using script::Verdict;

// GLSL ES, for which glslang starts several times faster.
std::string compute_script(const std::string& glsl, const std::string& attachment = "", const std::string& rest = "") {
  return "SHADER compute s GLSL\n#version 310 es\nlayout(binding = 0) buffer B { uint b; };\n" + glsl +
         "\nEND\nBUFFER b DATA_TYPE uint32 DATA 0 END\nPIPELINE compute p\nATTACH s " + attachment +
         "\nBIND BUFFER b AS storage DESCRIPTOR_SET 0 BINDING 0\n" + rest + "\nEND\nRUN p 1 1 1\nEXPECT b IDX 0 EQ 1\n";
}

std::string graphics_script(const std::string& vertex, const std::string& fragment, const std::string& rest = "") {
  const std::string head = "GLSL\n#version 310 es\nprecision highp float;\n";
  return "SHADER vertex v " + head + vertex + "\nEND\nSHADER fragment f " + head + fragment +
         "\nEND\nBUFFER b DATA_TYPE uint32 DATA 0 END\nPIPELINE graphics p\nATTACH v\nATTACH f\n"
         "BIND BUFFER b AS storage DESCRIPTOR_SET 0 BINDING 0\n" +
         rest + "\nEND\nRUN p DRAW_RECT POS 0 0 SIZE 1 1\n";
}

const std::string passing = compute_script("void main() { b = 1u; }");
const std::string idle = "void main() {}";

// The workers are forked, and so inherit the probe's quirks.
class OtherDevices : public LayerTest {
 protected:
  OtherDevices() {
    set_variable("VK_INSTANCE_LAYERS", probe_layer);
    set_variable("VK_LAYER_PATH", HONE_PROBE_MANIFESTS ":" + std::string(std::getenv("VK_LAYER_PATH")));
    settings.device.selector = "llvmpipe";
  }

  std::vector<TestResult> run(const std::vector<std::string>& scripts) {
    std::vector<std::string> paths;
    for (const std::string& text : scripts) {
      write_bytes(paths.emplace_back(folder / (std::to_string(paths.size()) + ".amber")), "#!amber\n" + text);
    }
    return script::run_tests(paths, settings).results;
  }

  // Each script comes with the start of what it lacks, or with nothing if it passes.
  void expect_needs(const std::vector<std::pair<std::string, std::string>>& cases) {
    std::vector<std::string> scripts;
    scripts.reserve(cases.size());
    for (const auto& [text, need] : cases) scripts.push_back(text);
    const std::vector<TestResult> results = run(scripts);
    for (std::size_t index = 0; index < cases.size(); ++index) {
      const std::string& need = cases[index].second;
      EXPECT_EQ(results[index].verdict, need.empty() ? Verdict::passed : Verdict::unsupported)
          << results[index].message;
      EXPECT_EQ(results[index].message.substr(0, need.size()), need);
    }
  }

  script::Settings settings;
};

TEST_F(OtherDevices, OnlyWhatAScriptNeedsIsEnabled) {
  probe().most_extensions = 1;
  probe().broken_extension = "VK_NVX_binary_import";
  expect_needs(
      {{passing, ""},
       {"DEVICE_EXTENSION VK_EXT_line_rasterization\n" + passing, ""},
       {"DEVICE_EXTENSION VK_NVX_binary_import\n" + passing, "a driver that can enable VK_NVX_binary_import"}});
}

TEST_F(OtherDevices, AShadersExtensionIsEnabledUndeclared) {
  settings.device.validate = true;
  expect_needs(
      {{"SHADER compute s GLSL\n#version 450\n#extension GL_ARB_shader_clock : require\n"
        "layout(binding = 0) buffer B { uvec2 b; };\nvoid main() { b = clock2x32ARB(); }\nEND\n"
        "BUFFER b DATA_TYPE uint32 DATA 0 0 END\nPIPELINE compute p\nATTACH s\n"
        "BIND BUFFER b AS storage DESCRIPTOR_SET 0 BINDING 0\nEND\nRUN p 1 1 1\n",
        ""}});
}

TEST_F(OtherDevices, RobustnessComesWithoutUpdateAfterBind) {
  probe().lacks_robust_update_after_bind = true;
  expect_needs({{"DEVICE_FEATURE robustBufferAccess\n" + passing, ""}});
}

TEST_F(OtherDevices, ValidationCoversOpeningTheDevice) {
  settings.device.validate = true;
  probe().spoils_devices_with_extensions = true;
  const TestResult result = run({"DEVICE_EXTENSION VK_EXT_line_rasterization\n" + passing}).at(0);
  EXPECT_EQ(result.verdict, Verdict::failed);
  EXPECT_TRUE(contains(result.message, "validation error while opening"));
  EXPECT_TRUE(contains(result.message, "pQueuePriorities"));
}

TEST_F(OtherDevices, AScriptPastALimitIsSkipped) {
  probe().hides_graphics_stores = true;
  probe().lower_limits = [](VkPhysicalDeviceLimits& limits) {
    limits.maxComputeWorkGroupInvocations = 128;
    limits.maxComputeWorkGroupSize[2] = 64;
    limits.maxComputeSharedMemorySize = 16384;
    limits.maxPerStageDescriptorStorageBuffers = 1;
    limits.maxVertexOutputComponents = 64;
    limits.maxFramebufferWidth = 256;
    limits.minTexelOffset = -4;
  };
  const std::string sets = "void main() { b = 1u; }";
  const std::string shares =
      "layout(constant_id = 1) const uint n = 1u;\nshared uvec4 t[n * 2u], unused[999];\n"
      "void main() { t[b].x = 1u; b = t[0].x; }";
  const std::string stores = "layout(binding = 0) buffer B { uint b; }; " + sets;
  const std::string reads =
      "layout(binding = 0) readonly buffer B { float b; }; void main() { gl_Position = vec4(b); }";
  expect_needs({
      {compute_script("layout(local_size_x = 16, local_size_y = 8) in;" + sets), ""},
      {compute_script("layout(local_size_x = 16, local_size_y = 9) in;" + sets),
       "maxComputeWorkGroupInvocations of 144 (the device's is 128)"},
      {compute_script("layout(local_size_z_id = 0) in;" + sets, "SPECIALIZE 0 AS uint32 65"),
       "maxComputeWorkGroupSize[2] of 65"},
      {compute_script(shares, "SPECIALIZE 1 AS uint32 512"), ""},
      {compute_script(shares, "SPECIALIZE 1 AS uint32 513"), "maxComputeSharedMemorySize of 16416"},
      {compute_script(sets, "", "BIND BUFFER b AS storage DESCRIPTOR_SET 0 BINDING 1"),
       "maxPerStageDescriptorStorageBuffers of 2"},
      {compute_script("layout(binding = 1) uniform highp sampler2D t;\n"
                      "void main() { b = uint(textureLodOffset(t, vec2(0), 0.0, ivec2(1, -5)).x); }"),
       "minTexelOffset of -5"},
      {graphics_script(reads, idle), ""},
      {graphics_script(stores, idle), "vertexPipelineStoresAndAtomics"},
      {graphics_script(idle, stores), "fragmentStoresAndAtomics"},
      {graphics_script("layout(location = 13) out mat4 m; void main() { m = mat4(1); }", idle),
       "maxVertexOutputComponents of 68"},
      {graphics_script(idle, idle, "FRAMEBUFFER_SIZE 257 1"), "maxFramebufferWidth of 257"},
  });
}

TEST_F(OtherDevices, AnInvalidPipelineIsTheScriptsFault) {
  const auto full_subgroups = [](const std::string& body) {
    return compute_script("layout(local_size_x = 119) in;" + body, "", "SUBGROUP s\nFULLY_POPULATED on\nEND");
  };
  const std::vector<TestResult> results = run({
      full_subgroups("void main() { b = 1u; }"),
      full_subgroups("void main() { b = 2u; }"),
      compute_script("layout(binding = 3) buffer C { uint c; }; void main() { if (b == 7u) c = 1u; }"),
      // Only the validation layer knows this rule.
      graphics_script(idle, idle, "DEPTH\nTEST on\nEND") + "IMAGE d FORMAT D32_SFLOAT DIM_2D WIDTH 250 HEIGHT 250\n" +
          "DERIVE_PIPELINE q FROM p\nBIND BUFFER d AS depth_stencil\nEND\nCLEAR_DEPTH q 2.0\nCLEAR q\n"
          "EXPECT b IDX 0 EQ 1\n",
      compute_script("void main() { b = 2u; }"),
  });
  EXPECT_EQ(results[0].verdict, Verdict::passed) << results[0].message;
  for (const auto& [index, cause] : {std::pair(1, "119 is no multiple of"), {2, "set 0, binding 3"}, {3, "VUID-"}}) {
    EXPECT_EQ(results[index].fault, Fault::script);
    EXPECT_TRUE(contains(results[index].message, cause));
  }
  EXPECT_EQ(results[4].fault, Fault::driver);

  settings.device.validate = true;
  EXPECT_EQ(run({full_subgroups("void main() { b = 1u; }")}).at(0).fault, Fault::script);
}

TEST_F(OtherDevices, ACrashOfGlslangIsNotTheDrivers) {
  std::string sum = "#define S0 b+b+b+b+b+b+b+b\n";
  for (int level = 1; level <= 6; ++level) {
    const std::string term = "S" + std::to_string(level - 1);
    sum += "#define S" + std::to_string(level) + " " + term;
    for (int copy = 1; copy < (level < 6 ? 8 : 2); ++copy) sum += "+" + term;
    sum += "\n";
  }
  const TestResult result = run({compute_script(sum + "void main() { b = S6; }")}).at(0);
  EXPECT_EQ(result.fault, Fault::script);
  EXPECT_TRUE(contains(result.message, "glslang"));
}

}  // namespace
}  // namespace hone::testing
