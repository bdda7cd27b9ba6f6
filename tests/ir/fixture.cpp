#include "tests/ir/fixture.hpp"

#include <spirv-tools/libspirv.hpp>

#include "backend/spirv_writer.hpp"
#include "frontend/reader/spirv_reader.hpp"
#include "ir/analysis/structure.hpp"

#include "validate/validator.hpp"

namespace hone::ir::test {

std::vector<Word> assemble(const std::string& body) {
  const std::string text = R"(
    OpCapability Shader
    OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main "main"
    OpExecutionMode %main LocalSize 1 1 1
    OpName %x "x"
    OpName %y "y"
    OpName %a "a"
    OpName %b "b"
    %void = OpTypeVoid
    %signature = OpTypeFunction %void
    %bool = OpTypeBool
    %uint = OpTypeInt 32 0
    %c0 = OpConstant %uint 0
    %c1 = OpConstant %uint 1
    %c2 = OpConstant %uint 2
    %c3 = OpConstant %uint 3
    %array = OpTypeArray %uint %c3
    %struct = OpTypeStruct %uint %array
    %to_uint = OpTypePointer Private %uint
    %to_array = OpTypePointer Private %array
    %to_struct = OpTypePointer Private %struct
    %to_local = OpTypePointer Function %uint
    %x = OpVariable %to_uint Private
    %y = OpVariable %to_uint Private
    %a = OpVariable %to_struct Private
    %b = OpVariable %to_struct Private
    %main = OpFunction %void None %signature
    %entry = OpLabel
  )" + body + "\nOpFunctionEnd\n";
  std::vector<Word> words;
  EXPECT_TRUE(spvtools::SpirvTools(SPV_ENV_VULKAN_1_0).Assemble(text, &words));
  return words;
}

void Fixture::load(const std::string& body) {
  frontend::read_spirv(assemble(body), module);
  main = module.functions()[0];
  verifier.emplace(module);
}

std::string Fixture::complaint() {
  try {
    verifier->check();
  } catch (const InvalidModule& error) {
    return error.what();
  }
  return {};
}

Value Fixture::named(const std::string& name) {
  for (const Id id : module.globals)
    if (module[id].name() == name) return module[id];
  throw std::out_of_range(name);
}

std::string Fixture::opcodes() {
  std::string text;
  for (const Block block : block_order(main).blocks())
    for (const Instruction instruction : block.instructions())
      text += std::string(text.empty() ? "" : " ") + name_of(instruction.op());
  return text;
}

void Fixture::expect_valid() {
  EXPECT_EQ(complaint(), "");
  const auto violation = validation::validate(backend::write_spirv(module), 0);
  EXPECT_FALSE(violation) << violation->message;
}

}  // namespace hone::ir::test
