#include "tests/int64/support.hpp"

#include <random>
#include <set>
#include <spirv-tools/libspirv.hpp>
#include <sstream>

#include "tests/tool_versions.hpp"

namespace hone::test {
namespace {

// Hone's own check allows scalar layout, which would hide a broken std140 block.
bool has_standard_layout(const Spirv& spirv, const CompileOptions& options) {
  const std::uint32_t minor = options.vulkan_minor.value_or(3);
  return spvtools::SpirvTools(minor == 0 ? SPV_ENV_VULKAN_1_0 : SPV_ENV_VULKAN_1_3).Validate(spirv);
}

std::set<std::string> capabilities_of(const std::string& text) {
  std::set<std::string> names;
  std::istringstream words(text);
  for (std::string word; words >> word && word != "OpMemoryModel";)
    if (word == "OpCapability" && words >> word) names.insert(word);
  return names;
}

CompileResult translate(const std::string& source, CompileOptions options) {
  static_cast<Options&>(options) = {.level = OptimizationLevel::none};
  return compile(source, "shader", options);
}

void require(bool holds, const std::string& message) {
  if (!holds) throw std::runtime_error(message);
}

}  // namespace

std::string glsl(const std::string& body) {
  return "#version 460\n#extension GL_EXT_shader_explicit_arithmetic_types : require\n"
         "#extension GL_EXT_scalar_block_layout : require\n" +
         body;
}

CompileOptions lowering(OptimizationLevel level, Stage stage) {
  CompileOptions options;
  options.level = level;
  options.lower = {"int64"};
  options.verify_each_pass = true;
  options.passthrough_is_error = true;
  options.stage = stage;
  options.vulkan_minor = 2;
  return options;
}

Spirv unlowered(const std::string& source, CompileOptions options) {
  CompileResult result = translate(source, std::move(options));
  const std::string messages = messages_of(result);
  for (const char* too_new : {"extension not supported", "Invalid capability"})
    if (!has_current_tools() && count_of(messages, too_new))
      throw Unsupported("the installed tools are too old: " + messages);
  require(result.status == Status::success, "the input does not build: " + messages);
  return std::move(result.spirv);
}

CompileResult lowered(const std::string& source, const CompileOptions& options) {
  const Spirv input = unlowered(source, options);
  CompileResult result = compile(source, "shader", options);
  require(result.status == Status::success, "lowering failed: " + messages_of(result));
  const std::string text = text_of(result.spirv);
  for (const auto& [lowering, type, capability] : {std::array{"int64", "OpTypeInt 64", "OpCapability Int64"},
                                                   std::array{"float64", "OpTypeFloat 64", "OpCapability Float64"}})
    require(!std::ranges::count(options.lower, lowering) || count_of(text, type) + count_of(text, capability) == 0,
            lowering + (" is left in\n" + text));
  require(std::ranges::includes(capabilities_of(text_of(input)), capabilities_of(text)), "a capability is new");
  require(has_standard_layout(result.spirv, options) || (options.validate && !has_standard_layout(input, options)),
          "the output is invalid without optional features:\n" + text);
  return result;
}

void expect_refusal(const std::string& source, const std::vector<std::string>& parts, std::uint32_t line, Stage stage,
                    const std::string& lower) {
  unlowered(source, lowering(OptimizationLevel::none, stage));
  for (const OptimizationLevel level : both_levels) {
    CompileOptions options = lowering(level, stage);
    options.lower = {lower};
    options.debug_info = true;
    options.passthrough_is_error = false;
    const CompileResult result = compile(source, "shader", options);
    ASSERT_EQ(result.status, Status::failed);
    EXPECT_TRUE(result.spirv.empty());
    for (const std::string& part : parts) EXPECT_NE(count_of(messages_of(result), part), 0) << messages_of(result);
    EXPECT_TRUE(line == 0 || result.diagnostics.back().location.line == line)
        << result.diagnostics.back().location.line;
  }
}

void expect_lowers(Stage stage, const std::string& body) {
  for (const OptimizationLevel level : both_levels) {
    const Spirv spirv = lowered(glsl(body), lowering(level, stage)).spirv;
    EXPECT_NE(count_of(text_of(spirv), "OpStore"), 0);
  }
}

std::string assembly(const AssemblyParts& parts) {
  return "OpCapability Shader OpCapability Int64 " + parts.capabilities + " OpMemoryModel " + parts.addressing +
         R"( GLSL450
    OpEntryPoint GLCompute %main "main" %data )" +
         parts.interface + R"( OpExecutionMode %main LocalSize 1 1 1
    OpDecorate %Data Block OpMemberDecorate %Data 0 Offset 0 OpDecorate %data DescriptorSet 0 OpDecorate %data Binding 0
    )" + parts.decorations +
         R"(
    %void = OpTypeVoid %signature = OpTypeFunction %void %u32 = OpTypeInt 32 0 %u64 = OpTypeInt 64 0
    %zero = OpConstant %u32 0 %one = OpConstant %u32 1 %two = OpConstant %u32 2
    %Data = OpTypeStruct %u64 %to_Data = OpTypePointer StorageBuffer %Data %to_u64 = OpTypePointer StorageBuffer %u64
    %data = OpVariable %to_Data StorageBuffer
    )" + parts.declarations +
         R"(
    %main = OpFunction %void None %signature %start = OpLabel %at = OpAccessChain %to_u64 %data %zero %x = OpLoad %u64 %at
    )" + parts.body +
         " OpStore %at %y OpReturn OpFunctionEnd";
}

std::string text_of(const Spirv& spirv) { return disassemble(spirv).value(); }

std::size_t count_of(const std::string& text, const std::string& part) {
  std::size_t count = 0;
  for (std::size_t at = text.find(part); at != std::string::npos; at = text.find(part, at + 1)) ++count;
  return count;
}

std::vector<U64> noise(std::size_t count) {
  std::mt19937_64 random(count);
  std::vector<U64> words(count);
  for (U64& word : words) word = random();
  return words;
}

runtime::Device& device_for(const Spirv& spirv) {
  runtime::Device& device = runtime::Device::shared();
  if (const auto missing = device.missing_for(spirv)) throw Unsupported("the device lacks " + *missing);
  return device;
}

std::vector<U64> run(const Spirv& spirv, const std::vector<U64>& contents,
                     const std::vector<runtime::SpecializationValue>& specializations, std::uint32_t groups) {
  runtime::Device& device = device_for(spirv);
  const runtime::Buffer storage(device, contents);
  std::vector<U64> start = contents;
  start.resize(2048);
  const runtime::Buffer uniform(device, start);
  const auto pushed = uniform.bytes().first(128);
  runtime::ComputePipeline(device,
                           {.spirv = spirv,
                            .bindings = {{.buffer = &storage}, {.binding = 1, .buffer = &uniform, .uniform = true}},
                            .push_constants = {pushed.begin(), pushed.end()},
                            .specializations = specializations})
      .dispatch({.x = groups});
  return storage.read<U64>();
}

void expect_same_as_native(const std::string& source, CompileOptions options) {
  const std::vector<U64> before = noise(2048);
  std::vector<Spirv> outputs;
  for (const OptimizationLevel level : both_levels) {
    options.level = level;
    outputs.push_back(lowered(source, options).spirv);
  }
  const std::vector<U64> expected = run(unlowered(source, options), before);
  EXPECT_NE(expected, before) << "the shader does nothing";
  for (const Spirv& output : outputs) {
    const std::vector<U64> actual = run(output, before);
    const auto wrong = std::ranges::mismatch(actual, expected).in1;
    EXPECT_TRUE(wrong == actual.end()) << "the buffers differ at byte " << 8 * (wrong - actual.begin()) << " after\n"
                                       << text_of(output);
  }
}

}  // namespace hone::test
