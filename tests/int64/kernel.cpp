#include "tests/int64/kernel.hpp"

#include <random>
#include <set>
#include <sstream>

namespace hone::test {
namespace {

constexpr std::size_t group_size = 64;

std::vector<U64> edge_values() {
  std::vector<U64> values{0, 10, 65519, 65520, 0xffffffff00000001, 0x5555555555555555, 0x8000000080000000};
  for (const int bit : {1, 7, 8, 15, 16, 24, 31, 32, 33, 48, 53, 62, 63})
    for (const int offset : {-1, 0, 1}) values.push_back((U64{1} << bit) + offset);
  for (const U64 value : std::vector(values)) values.push_back(0 - value);
  return values;
}

std::vector<Case> make_cases() {
  std::mt19937_64 random(64);  // NOLINT(bugprone-random-generator-seed): runs must repeat
  const auto sized = [&] { return random() >> random() % 64; };
  const auto mixed = [&](U64 value) { return random() % 4 ? value : 0 - value; };
  const auto nearby = [&](U64 value) { return value + random() % 3 - 1; };
  const std::vector<U64> edges = edge_values();
  std::vector<Case> cases;
  for (const U64 a : edges)
    for (const U64 b : edges) cases.push_back({a, b});
  for (int i = 0; i < 100'000; ++i) cases.push_back({mixed(sized()), mixed(sized())});
  for (int i = 0; i < 20'000; ++i) {
    const U64 divisor = std::max<U64>(sized(), 1);
    const U64 dividend = i % 2 ? sized() : ~U64{0} - sized() % 1024;
    cases.push_back({mixed(nearby(dividend / divisor * divisor)), mixed(divisor)});
  }
  for (int i = 0; i < 12'000 || cases.size() % (4 * group_size); ++i) {
    // One bit more than a float keeps, and that one set.
    const int bits = std::array{12, 25, 54}[i % 3];
    const U64 tie = (random() | 1ULL << 63) >> (64 - bits) | 1;
    cases.push_back({mixed(nearby(tie << random() % (bits == 12 ? 6 : 65 - bits))), sized()});
  }
  for (std::size_t i = 0; i < cases.size(); ++i)
    cases[i].c = i % 4 ? cases[i - 1].c : random() % 4 ? mixed(sized()) : edges[random() % edges.size()];
  return cases;
}

}  // namespace

std::string kernel(const std::string& body, std::uint32_t components) {
  std::set<std::string> names{"%U", "%U32", "%B"};
  std::istringstream words(body);
  for (std::string word; words >> word;) names.insert(word);

  std::string capabilities;
  std::string declarations;
  const auto declare = [&](const std::string& name, const std::string& type, const std::string& capability = {}) {
    std::string scalar = name;
    scalar[1] = static_cast<char>(std::tolower(name[1]));
    if (name == "%B") scalar = "%bool";
    if (!names.contains(name) && !names.contains(scalar)) return;
    if (!capability.empty()) capabilities += "OpCapability " + capability + "\n";
    declarations += scalar + " = " + type + "\n";
    if (components > 1) declarations += name + " = OpTypeVector " + scalar + " " + std::to_string(components) + "\n";
  };
  declare("%U", "OpTypeInt 64 0", "Int64");
  declare("%S", "OpTypeInt 64 1");
  declare("%B", "OpTypeBool");
  for (const std::string width : {"8", "16", "32"}) {
    declare("%U" + width, "OpTypeInt " + width + " 0", width == "32" ? "" : "Int" + width);
    declare("%S" + width, "OpTypeInt " + width + " 1", width == "32" ? "" : "Int" + width);
  }
  for (const std::string width : {"16", "32", "64"})
    declare("%F" + width, "OpTypeFloat " + width, width == "32" ? "" : "Float" + width);
  for (const std::string& name : names) {
    if (!name.starts_with("%k")) continue;
    const std::string scalar = components > 1 ? name + "_" : name;
    declarations += scalar + " = OpConstant %u " + name.substr(2) + "\n";
    if (components == 1) continue;
    declarations += name + " = OpConstantComposite %U";
    for (std::uint32_t i = 0; i < components; ++i) declarations += " " + scalar;
    declarations += "\n";
  }
  if (count_of(body, "Dot"))
    capabilities +=
        "OpCapability DotProduct\nOpCapability DotProductInputAll\nOpCapability DotProductInput4x8BitPacked\n"
        "OpExtension \"SPV_KHR_integer_dot_product\"\n";

  std::string text = "OpCapability Shader\n" + capabilities + R"(
    %glsl = OpExtInstImport "GLSL.std.450"
    OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main "main" %id %buffer
    OpExecutionMode %main LocalSize 64 1 1
    OpDecorate %id BuiltIn GlobalInvocationId
    OpDecorate %buffer DescriptorSet 0
    OpDecorate %buffer Binding 0
    OpDecorate %block Block
    OpMemberDecorate %block 0 Offset 0
    OpDecorate %operands ArrayStride )" +
                     std::to_string(8 * components) + R"(
    OpDecorate %cases ArrayStride )" +
                     std::to_string(24 * components) + "\n" + declarations + R"(
    %void = OpTypeVoid
    %signature = OpTypeFunction %void
    %n0 = OpConstant %u32 0
    %n1 = OpConstant %u32 1
    %n2 = OpConstant %u32 2
    %n3 = OpConstant %u32 3
    %UU = OpTypeStruct %U %U
    %uvec3 = OpTypeVector %u32 3
    %operands = OpTypeArray %U %n3
    %cases = OpTypeRuntimeArray %operands
    %block = OpTypeStruct %cases
    %to_block = OpTypePointer StorageBuffer %block
    %to_operand = OpTypePointer StorageBuffer %U
    %to_id = OpTypePointer Input %uvec3
    %buffer = OpVariable %to_block StorageBuffer
    %id = OpVariable %to_id Input
    %main = OpFunction %void None %signature
    %start = OpLabel
    %xyz = OpLoad %uvec3 %id
    %index = OpCompositeExtract %u32 %xyz 0
    %at_a = OpAccessChain %to_operand %buffer %n0 %index %n0
    %at_b = OpAccessChain %to_operand %buffer %n0 %index %n1
    %at_c = OpAccessChain %to_operand %buffer %n0 %index %n2
    %a = OpLoad %U %at_a
    %b = OpLoad %U %at_b
    %c = OpLoad %U %at_c
    %c0 = )" + (components > 1 ? "OpCompositeExtract %u %c 0\n" : "OpCopyObject %u %c\n") +
                     body + R"(
    OpStore %at_a %r
    OpReturn
    OpFunctionEnd
  )";
  if (components > 1) return text;
  // With one component, the upper-case types are the scalars.
  for (std::size_t at = 0; (at = text.find('%', at)) != std::string::npos; ++at) {
    if (text[at + 1] == 'B') text.replace(at + 1, 1, "bool");
    text[at + 1] = static_cast<char>(std::tolower(text[at + 1]));
  }
  return text;
}

const std::vector<Case>& standard_cases() {
  static const std::vector<Case> cases = make_cases();
  return cases;
}

std::string first_mismatch(const Spirv& kernel, std::uint32_t components, const std::vector<Case>& cases,
                           const std::vector<U64>& expected) {
  const std::size_t count = cases.size();
  std::vector<U64> words(3 * count);
  const auto place_of = [components](std::size_t index) {
    return index / components * 3 * components + index % components;
  };
  for (std::size_t i = 0; i < count; ++i) {
    U64* operands = words.data() + place_of(i);
    const Case& source = cases[i];
    operands[0] = source.a;
    operands[components] = source.b;
    operands[2 * components] = source.c;
  }
  words = run(kernel, words, {}, static_cast<std::uint32_t>(count / components / group_size));
  for (std::size_t i = 0; i < count; ++i) {
    if (words[place_of(i)] == expected[i]) continue;
    std::ostringstream text;
    text << std::hex << std::showbase << "a = " << cases[i].a << ", b = " << cases[i].b << ", c = " << cases[i].c
         << " give " << words[place_of(i)] << " instead of " << expected[i];
    return text.str();
  }
  return {};
}

std::size_t cost_of(const Spirv& spirv) {
  static const std::set<std::string> free{"OpLoad",
                                          "OpStore",
                                          "OpAccessChain",
                                          "OpBitcast",
                                          "OpLabel",
                                          "OpVectorShuffle",
                                          "OpCompositeExtract",
                                          "OpCompositeConstruct",
                                          "OpFunction",
                                          "OpFunctionParameter",
                                          "OpFunctionEnd",
                                          "OpReturn"};
  const std::string text = text_of(spirv);
  std::istringstream words(text.substr(text.find(" OpFunction ")));
  std::size_t cost = 0;
  for (std::string word; words >> word;) cost += word.starts_with("Op") && !free.contains(word);
  return cost;
}

}  // namespace hone::test
