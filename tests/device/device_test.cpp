#include <gtest/gtest.h>

#include "hone/hone.hpp"
#include "runtime/device/compute.hpp"

namespace hone::runtime {
namespace {

using Words = std::vector<std::uint32_t>;

Words spirv_of(const std::string& body) {
  CompileOptions options;
  options.level = OptimizationLevel::none;
  options.vulkan_minor = 2;
  CompileResult result = compile("#version 460\n" + body, "test.comp", options);
  if (!result.ok()) throw std::runtime_error(result.diagnostics.at(0).message);
  return std::move(result.spirv);
}

// Every test runs under the validation layer and must leave it silent.
class DeviceTest : public testing::Test {
 protected:
  void TearDown() override { EXPECT_EQ(device().take_validation_errors(), std::vector<std::string>{}); }

  static void SetUpTestSuite() { validated.emplace(DeviceOptions{.validate = true}); }
  static void TearDownTestSuite() { validated.reset(); }
  static Device& device() { return validated.value(); }

 private:
  static inline std::optional<Device> validated;
};

TEST_F(DeviceTest, BindsBuffersConstantsAndSpecializations) {
  const Words spirv = spirv_of(R"(
    layout(constant_id = 7) const uint scale = 1;
    layout(push_constant) uniform Push { uint bias; };
    layout(set = 2, binding = 1) uniform In { uvec4 source; } inputs[2];
    layout(set = 0, binding = 3) buffer Out { uint result[]; };
    void main() { result[gl_WorkGroupID.y] = inputs[1].source[gl_WorkGroupID.y] * scale + bias + inputs[0].source.x; })");
  const Buffer first(device(), Words{1000, 0, 0, 0});
  const Buffer second(device(), Words{1, 2, 3, 4});
  const Buffer result(device(), 16);
  ComputePipeline(device(), {.spirv = spirv,
                             .bindings = {{2, 1, &first, true}, {0, 3, &result}, {2, 1, &second, true}},
                             .push_constants = bytes_of(5U),
                             .specializations = {{7, bytes_of(10U)}}})
      .dispatch({.y = 3});
  EXPECT_EQ(result.read<std::uint32_t>(), (Words{1015, 1025, 1035, 0}));
}

TEST_F(DeviceTest, RepeatsInTurnAndTakesTime) {
  const Words spirv = spirv_of("layout(binding = 0) buffer B { uint value; }; void main() { value *= 3; }");
  const Buffer value(device(), Words{1});
  ComputePipeline pipeline(device(), {.spirv = spirv, .bindings = {{.buffer = &value}}});
  EXPECT_GT(pipeline.dispatch({}, 4), 0);
  pipeline.dispatch();
  EXPECT_EQ(value.read<std::uint32_t>(), Words{243});
}

TEST_F(DeviceTest, ReachesBuffersByAddress) {
  const Words spirv = spirv_of(R"(#extension GL_EXT_buffer_reference : require
    layout(buffer_reference, buffer_reference_align = 4) buffer Cell { uint value; };
    layout(push_constant) uniform Push { Cell cell; };
    void main() { cell.value = 42; })");
  if (const auto missing = device().missing_for(spirv)) GTEST_SKIP() << *missing;
  const Buffer cell(device(), 4);
  ComputePipeline(device(), {.spirv = spirv, .push_constants = bytes_of(cell.address())}).dispatch();
  EXPECT_EQ(cell.read<std::uint32_t>(), Words{42});
}

TEST_F(DeviceTest, ReportsTheSubgroupSizeThatShadersSee) {
  const Words spirv = spirv_of(R"(#extension GL_KHR_shader_subgroup_basic : require
    layout(binding = 0) buffer B { uint size; }; void main() { size = gl_SubgroupSize; })");
  const Buffer size(device(), 4);
  ComputePipeline(device(), {.spirv = spirv, .bindings = {{.buffer = &size}}}).dispatch();
  EXPECT_EQ(size.read<std::uint32_t>(), Words{device().info().subgroup_size});
}

TEST_F(DeviceTest, NamesWhatAModuleNeedsInVain) {
  const auto module = [](std::uint32_t version, std::uint32_t opcode, std::uint32_t operand) {
    return Words{0x07230203, version, 0, 1, 0, 2 << 16 | opcode, operand};
  };
  constexpr std::uint32_t op_extension = 10;
  constexpr std::uint32_t op_capability = 17;
  EXPECT_EQ(device().missing_for(module(0x10000, op_capability, 1)), std::nullopt);
  EXPECT_EQ(device().missing_for(module(0x10000, op_capability, 6)), "SPIR-V capability Kernel");
  EXPECT_EQ(device().missing_for(module(0x10000, op_extension, 'x')), "SPIR-V extension x");
  EXPECT_EQ(device().missing_for(module(0x16300, op_capability, 1)), "SPIR-V 1.99");
  EXPECT_THROW(ComputePipeline(device(), {.spirv = module(0x10000, op_capability, 6)}), DeviceError);
}

TEST_F(DeviceTest, KeepsRobustnessOffUnlessAsked) {
  EXPECT_TRUE(device().info().offered.contains("robustBufferAccess"));
  EXPECT_FALSE(device().has("robustBufferAccess"));
  EXPECT_TRUE(Device({.also_enable = {"robustBufferAccess"}}).has("robustBufferAccess"));
}

TEST_F(DeviceTest, EnablesAFeatureWithTheExtensionsThatItNeeds) {
  if (!device().info().offered.contains("rayTracingPipeline")) GTEST_SKIP() << "the device traces no rays";
  const Device narrow({.validate = true, .also_enable = {"rayTracingPipeline"}, .with_shader_extensions = false});
  for (const char* name : {"rayTracingPipeline", "accelerationStructure", "VK_KHR_deferred_host_operations"}) {
    EXPECT_TRUE(narrow.has(name)) << name;
  }
  EXPECT_FALSE(narrow.has("VK_KHR_ray_query"));
}

TEST(DeviceSelection, GoesByIndexOrName) {
  const std::vector<DeviceInfo> devices = list_devices();
  ASSERT_FALSE(devices.empty());
  EXPECT_EQ(Device({.selector = std::to_string(devices.back().index)}).info().name, devices.back().name);
  EXPECT_EQ(Device({.selector = devices.front().name.substr(1)}).info().index, 0U);
  EXPECT_THROW(Device({.selector = "no such device"}), DeviceError);
}

}  // namespace
}  // namespace hone::runtime
