// Whole shaders: what they compute once lowered, how good the code is, and what is refused.
#include <cstring>

#include "tests/narrow/support.hpp"

namespace hone::test {
namespace {

using Words = std::vector<std::uint32_t>;
using Specializations = std::vector<runtime::SpecializationValue>;

const std::string data_block = "layout(binding = 0) buffer Data { uint w[]; };\n";

// At both levels, with all types lowered and with those that the device has kept, the buffer must start with
// `expected`.
void expect_words(const std::string& source, Words before, const Words& expected, const Specializations& values = {}) {
  const Spirv input = unlowered(source);
  before.resize(64);
  std::vector<U64> contents(32);
  std::memcpy(contents.data(), before.data(), 256);
  for (const char* names : {every_narrow_type, only_arithmetic, only_storage}) {
    for (const OptimizationLevel level : both_levels) {
      const Spirv spirv = narrowed(input, narrowing(std::string(names) + ",int64,float64", level));
      if (names != every_narrow_type && (!values.empty() || runtime::Device::shared().missing_for(spirv))) continue;
      Words actual(expected.size());
      std::memcpy(actual.data(), run(spirv, contents, values).data(), 4 * actual.size());
      EXPECT_EQ(actual, expected) << names << (level == OptimizationLevel::none ? " -O0" : " -O");
    }
  }
}

std::string optimized_text(const std::string& body, const char* names = every_narrow_type) {
  return text_of(narrowed(glsl(body), narrowing(names, OptimizationLevel::performance)));
}

void expect_refused(const std::string& source, const char* names, const std::vector<std::string>& parts,
                    Stage stage = Stage::compute) {
  for (const OptimizationLevel level : both_levels) {
    const Result result = optimize(unlowered(source, lowering(level, stage)), narrowing(names, level));
    ASSERT_EQ(result.status, Status::failed);
    for (const std::string& part : parts) EXPECT_NE(count_of(messages_of(result), part), 0) << messages_of(result);
  }
}

NARROW_TEST(NarrowValues, BitcastsAndWideConversions) {
  expect_words(glsl(data_block + R"(void main() {
      u8vec4 bytes = unpack8(w[0]) + uint8_t(0x80);
      i16vec4 shorts = unpack16(pack64(ivec2(w[0], w[1]))) - 1s;
      f16vec2 halves = unpackFloat2x16(w[2]);
      w[0] = pack32(bytes.wzyx);
      w[1] = uint(pack16(bytes.xy));
      uvec2 both = unpack32(uint64_t(pack64(shorts.yzwx)));
      w[2] = both.x; w[3] = both.y;
      w[4] = packFloat2x16(halves.yx);
      w[5] = uint(uint64_t(int64_t(shorts.y)) >> 32) ^ uint(uint64_t(bytes.y));
      w[6] = uint(int8_t(int64_t(w[6]) + 1)) + uint(uint16_t(int8_t(bytes.x)));
      w[7] = float16BitsToUint16(float16_t(int64_t(w[7]) << 4)) + uint(int64_t(halves.y));
      w[8] = unpackDouble2x32(double(halves.y)).y;
    })"),
               {0x81020304, 0x00010000, 0x45007c01, 0, 0, 0, 0x17f, 3},
               {0x84838201, 0x8384, 0xffff8101, 0x03030000, 0x7c014500, ~0x83U, 0xff04, 0x5205, 0x40140000});
}

NARROW_TEST(NarrowValues, LoopsSwitchesCallsAndIndices) {
  expect_words(glsl(data_block + R"(
    struct S { i8vec2 v; float16_t h[2]; };
    S twice(S s, inout uint8_t count) { count += uint8_t(200); return S(s.v + s.v, float16_t[](s.h[1], s.h[0])); }
    void main() {
      uint8_t count = uint8_t(w[0]);
      S s = S(i8vec2(w[0], -3), float16_t[](1.0hf, 2.0hf));
      float16_t sum = 2040.0hf;
      for (uint8_t i = uint8_t(254); i != uint8_t(w[1]); ++i) { s = twice(s, count); sum += 3.0hf; }
      switch (int(s.v.x)) { case -32: w[2] = 1; break; case 224: w[2] = 2; break; default: w[2] = 3; }
      float16_t whole;
      w[3] = uint(8.0hf * modf(s.h[count & uint8_t(1)] * 1.75hf, whole) + whole);
      w[0] = count; w[1] = uint(sum);
    })"),
               {7, 3}, {(7 + 1000) % 256, 2056, 1, 7});
}

NARROW_TEST(NarrowValues, MatricesOfHalves) {
  expect_words(glsl(data_block + R"(void main() {
      f16mat2x3 m = f16mat2x3(w[0], 2, 3, 4, 5, 6);
      f16mat2 square = transpose(m) * m;
      f16vec3 v = m * f16vec2(1, w[1]) * 0.5hf;
      m[w[0]][w[1]] = 2048.0hf;
      w[0] = uint(determinant(square)); w[1] = uint(square[1][0]); w[2] = uint(v.z * 2.0hf);
      w[3] = uint(dot(m[1], f16vec3(0, 1, 1)));
      w[4] = uint(outerProduct(v, v.xy)[1][0]) + uint(length(f16vec2(3, 4) * m[0][0]));
    })"),
               {1, 2}, {54, 32, 15, 2052, 32});
}

NARROW_TEST(NarrowValues, SubgroupOperations) {
  std::string extensions;
  for (const char* name : {"KHR_shader_subgroup_arithmetic", "KHR_shader_subgroup_vote", "KHR_shader_subgroup_shuffle",
                           "EXT_shader_subgroup_extended_types_int8", "EXT_shader_subgroup_extended_types_int16",
                           "EXT_shader_subgroup_extended_types_float16"})
    extensions += std::string("#extension GL_") + name + " : require\n";
  expect_words(glsl(extensions + data_block + R"(layout(local_size_x = 4) in; void main() {
      uint i = gl_LocalInvocationIndex, x = w[i];
      w[i] = pack32(u8vec4(subgroupInclusiveAdd(uint8_t(x)), subgroupExclusiveMin(int8_t(x)),
                           subgroupExclusiveMax(int8_t(x)), subgroupExclusiveMin(uint8_t(x))));
      w[4 + i] = pack32(u16vec2(subgroupMul(uint16_t(x)), subgroupShuffleXor(int16_t(int8_t(x)), 1)));
      w[8 + i] = uint(subgroupAllEqual(uint8_t(x << 8))) + 2 * uint(subgroupAllEqual(uint16BitsToFloat16(uint16_t(x << 16) + 0x3c00us)));
      w[12 + i] = uint(subgroupInclusiveAdd(float16_t(uint8_t(x)))) + 1000 * uint(subgroupMax(float16_t(i)));
    })"),
               {0x10005, 0x200f0, 0x30070, 0x40003},
               {0xff807f05, 0x050505f5, 0x0505f065, 0x0570f068, 0xfff02700, 0x00052700, 0x00032700, 0x00702700, 3, 3, 3,
                3, 3005, 3245, 3357, 3360});
}

// The body computes %r from the first two words, %a and %b.
std::string on_two_words(const std::string& capabilities, const std::string& declarations, const std::string& body) {
  return "OpCapability Shader OpCapability Int8 OpCapability Int16 " + capabilities + R"( OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main "main" %data OpExecutionMode %main LocalSize 1 1 1 OpDecorate %Data Block
    OpMemberDecorate %Data 0 Offset 0 OpMemberDecorate %Data 1 Offset 4 OpMemberDecorate %Data 2 Offset 8
    OpMemberDecorate %Data 3 Offset 9 OpDecorate %Bytes ArrayStride 1 OpDecorate %to_u8 ArrayStride 1
    OpDecorate %data DescriptorSet 0 OpDecorate %data Binding 0
    %void = OpTypeVoid %signature = OpTypeFunction %void %bool = OpTypeBool %u32 = OpTypeInt 32 0 %u16 = OpTypeInt 16 0
    %u8 = OpTypeInt 8 0 %bytes = OpTypeVector %u8 4 %shorts = OpTypeVector %u16 2 %Bytes = OpTypeRuntimeArray %u8
    %k0 = OpConstant %u32 0 %k1 = OpConstant %u32 1 %k2 = OpConstant %u32 2 %k3 = OpConstant %u32 3
    %Data = OpTypeStruct %u32 %u32 %u8 %Bytes %to_Data = OpTypePointer StorageBuffer %Data
    %to_u32 = OpTypePointer StorageBuffer %u32 %to_u8 = OpTypePointer StorageBuffer %u8
    %data = OpVariable %to_Data StorageBuffer )" +
         declarations + R"(
    %main = OpFunction %void None %signature %start = OpLabel %pa = OpAccessChain %to_u32 %data %k0
    %pb = OpAccessChain %to_u32 %data %k1 %a = OpLoad %u32 %pa %b = OpLoad %u32 %pb )" +
         body + " OpStore %pa %r OpReturn OpFunctionEnd";
}

NARROW_TEST(NarrowValues, IntegerDotProducts) {
  const auto expect_dot = [](const std::string& code, std::uint32_t expected) {
    SCOPED_TRACE(code);
    expect_words(
        on_two_words(
            "OpCapability StorageBuffer8BitAccess OpCapability DotProduct OpCapability DotProductInputAll "
            "OpCapability DotProductInput4x8BitPacked OpExtension \"SPV_KHR_integer_dot_product\"",
            "",
            "%x = OpBitcast %bytes %a %y = OpBitcast %bytes %b %s = OpBitcast %shorts %a %c = OpUConvert %u16 %b " +
                code),
        {0x80ff0302, 0x01027ffe}, {expected});
  };
  expect_dot("%r = OpUDot %u32 %x %y", 2 * 254 + 3 * 127 + 255 * 2 + 128);
  expect_dot("%r = OpSDot %u32 %x %y", -4 + 381 - 2 - 128);
  expect_dot("%n = OpSUDot %u8 %a %b PackedVectorFormat4x8Bit %r = OpUConvert %u32 %n", (508 + 381 - 2 - 128) % 256);
  expect_dot("%n = OpSDotAccSat %u16 %x %y %c %r = OpUConvert %u32 %n", 0x7fff);
  expect_dot("%n = OpUDotAccSat %u16 %x %y %c %r = OpUConvert %u32 %n", 0x7ffe + 1527);
  expect_dot("%r = OpSDotAccSat %u32 %s %s %b", 0x302 * 0x302 + 0x7f01 * 0x7f01 + 0x01027ffe);
  expect_dot("%t = OpNot %u32 %b %r = OpUDotAccSat %u32 %s %s %t", ~0U);
  expect_dot("%t = OpNot %u32 %a %r = OpSDotAccSat %u32 %s %s %t", 0x7fffffff);
}

NARROW_TEST(NarrowValues, DotProductsOfHalvesWithAnAccumulator) {
  expect_words(
      on_two_words(
          "OpCapability StorageBuffer8BitAccess OpCapability Float16 OpCapability DotProductFloat16AccFloat32VALVE "
          "OpExtension \"SPV_VALVE_mixed_float_dot_product\"",
          "%f32 = OpTypeFloat 32 %half = OpTypeFloat 16 %halves = OpTypeVector %half 2",
          "%x = OpBitcast %halves %a %c = OpConvertUToF %f32 %b %d = OpFDot2MixAcc32VALVE %f32 %x %x %c %r = "
          "OpConvertFToU %u32 %d"),
      {0x42006400, 5}, {1024 * 1024 + 9 + 5});
}

NARROW_TEST(NarrowValues, SpecializationConstantsStayConstants) {
  const std::string source = glsl(data_block + R"(
    layout(constant_id = 1) const uint8_t small = uint8_t(1);
    layout(constant_id = 2) const int16_t medium = 1s;
    layout(constant_id = 3) const float16_t real = 1.0hf;
    const uint8_t wrapped = small + uint8_t(10);
    shared uint16_t sized[uint(wrapped)];
    void main() {
      sized[2] = uint16_t(w[0]);
      w[0] = sized.length() + sized[w[1]]; w[1] = uint(int(medium / 2s)); w[2] = uint(float(real) * 2.0); w[3] = uint(medium < 0s);
    })");
  expect_words(source, {100, 2}, {104, static_cast<std::uint32_t>(-3), 5, 1},
               {{1, runtime::bytes_of(250)}, {2, runtime::bytes_of(0xfffa)}, {3, runtime::bytes_of(0x4100)}});
  const Result result = optimize(unlowered(source), narrowing(every_narrow_type, OptimizationLevel::none));
  EXPECT_NE(count_of(messages_of(result), "8-bit specialization constant 1 now takes 4 bytes"), 0);
}

NARROW_TEST(NarrowMemory, NeighboursKeepEachOthersBytes) {
  Words expected(64);
  for (std::uint32_t i = 0; i < 256; ++i) expected[i / 4] |= (i % 7 == 3 ? 0 : 255 - i) << i % 4 * 8;
  expect_words(glsl(R"(layout(local_size_x = 128) in; layout(binding = 0) writeonly buffer Data { uint8_t b[]; };
    layout(constant_id = 0) const uint size = 256; shared uint8_t staged[size];
    void main() {
      uint own = gl_LocalInvocationIndex;
      for (uint i = own; i < 256; i += 128) staged[i] = uint8_t(i);
      barrier();
      for (uint i = own; i < 256; i += 128) if (i % 7 != 3) b[i] = staged[255 - i];
    })"),
               {}, expected);
}

NARROW_TEST(NarrowMemory, SharedArraysOfSpecializedLengths) {
  expect_words(glsl(data_block + R"(#pragma use_vulkan_memory_model
    layout(constant_id = 0) const uint rows = 3; layout(constant_id = 1) const uint columns = 5;
    struct Mixed { uint8_t a; bool flag; i8vec3 v[columns]; float16_t h; float f; };
    shared uint8_t grid[rows][columns]; shared Mixed mixed[rows];
    layout(local_size_x = 15) in;
    void main() {
      uint i = gl_LocalInvocationIndex, row = i / columns, column = i % columns;
      grid[row][column] = uint8_t(i + 250);
      mixed[row].v[column] = i8vec3(-i);
      if (column == 0) { mixed[row].a = uint8_t(row); mixed[row].flag = row == 1; mixed[row].h = 4.0hf; mixed[row].f = 9; }
      barrier();
      if (i < 3) w[i] = grid[i][4] + 1000 * uint(mixed[i].a + uint(mixed[i].flag) + float(mixed[i].h) + mixed[i].f - int(mixed[i].v[4].z));
    })"),
               {}, {17254, 24003, 29008});
}

NARROW_TEST(NarrowMemory, SharedBlocksAliasByteForByte) {
  expect_words(glsl("#extension GL_EXT_shared_memory_block : require\n" + data_block + R"(
    shared Bytes { uint8_t b[8]; }; shared Shorts { uint16_t s; float16_t h; uint word; };
    void main() { word = w[0]; b[0] = b[w[1]]; b[1] = uint8_t(1); h = 1.0hf; w[0] = s; w[1] = b[3]; })"),
               {0x44332211, 6}, {0x0133, 0x3c});
}

NARROW_TEST(NarrowMemory, TheOldKindOfStorageBuffer) {
  CompileOptions options = narrowing(every_narrow_type, OptimizationLevel::none);
  options.vulkan_minor = 0;
  const Spirv spirv = narrowed(glsl(R"(struct S { uint16_t a[3]; uint b; };
    layout(binding = 0) buffer Data { uint16_t i; S s; uint16_t rest[]; }; layout(binding = 1) uniform Copy { uint16_t j; S t; };
    void main() { s.a[i] = t.a[0]; s.b = rest.length(); })"),
                               options);
  EXPECT_NE(count_of(text_of(spirv), "BufferBlock"), 0);
  EXPECT_EQ(run(spirv, {1, 0, 0x1234}), (std::vector<U64>{0x1234000000000001, U64{4} << 32, 0x1234}));
}

NARROW_TEST(NarrowMemory, ArrayLengthsAndWideNeighbours) {
  expect_words(glsl(R"(layout(binding = 0, scalar) buffer A { uint first, second, third; uint8_t b; u8vec3 rest[]; };
    layout(binding = 0) buffer B { float16_t h; uint counter; f16vec4 halves[]; };
    void main() { first = rest.length(); third = halves.length(); atomicAdd(counter, uint(b)); })"),
               {0, 5, 0, 0x107}, {(256 - 13) / 3, 12, 31});
}

NARROW_TEST(NarrowMemory, LaterStoresWinAndLoadsSeeThem) {
  expect_words(glsl(R"(layout(binding = 0) buffer Data { uint i, j; uint8_t b[]; };
    void main() {
      uint x = i, y = j;
      b[4 * x] = uint8_t(1); b[4 * x + 1] = uint8_t(2); b[4 * x] = uint8_t(3); b[y] = uint8_t(4);
      b[4 * x + 2] = b[y - 1] + b[y]; b[4 * x + 3] = uint8_t(9);
    })"),
               {1, 5}, {1, 5, 0, 0x09070403});
}

NARROW_TEST(NarrowMemory, AddressesOfAnyAlignment) {
  const Spirv input = unlowered(glsl(R"(#extension GL_EXT_buffer_reference2 : require
    layout(buffer_reference, buffer_reference_align = 1, scalar) buffer Bytes { u8vec3 v; uint8_t b[]; };
    layout(buffer_reference, buffer_reference_align = 2) coherent buffer Short { uint16_t s; };
    layout(push_constant) uniform Pushed { uint64_t address; };
    void main() {
      Bytes odd = Bytes(address + 3);
      odd.b[odd.v.x] = odd.v.z;
      Short(address + 10).s = (Short(address) + 1).s;
      Bytes(address + 13).v = odd.v.zyx;
    })"));
  for (const char* names : {every_narrow_type, only_arithmetic, only_storage}) {
    const Spirv spirv = narrowed(input, narrowing(std::string(names) + ",int64", OptimizationLevel::performance));
    if (names != every_narrow_type && runtime::Device::shared().missing_for(spirv)) continue;
    runtime::Device& device = device_for(spirv);
    const runtime::Buffer buffer(device, Words{0x03020100, 0x07060504, 0x0b0a0908, 0x0f0e0d0c});
    runtime::ComputePipeline(device, {.spirv = spirv, .push_constants = runtime::bytes_of(buffer.address())})
        .dispatch();
    EXPECT_EQ(buffer.read<std::uint32_t>(), (Words{0x03020100, 0x07060504, 0x03020508, 0x0304050c})) << names;
  }
}

NARROW_TEST(NarrowMemory, VariablePointersAndCopies) {
  expect_words(on_two_words("OpCapability StorageBuffer8BitAccess OpCapability VariablePointersStorageBuffer",
                            R"(%Copy = OpTypeFunction %void %to_u8 %to_u8 %copy = OpFunction %void DontInline %Copy
      %to = OpFunctionParameter %to_u8 %from = OpFunctionParameter %to_u8 %entry = OpLabel OpCopyMemory %to %from OpReturn OpFunctionEnd)",
                            R"(%lone = OpAccessChain %to_u8 %data %k2 %first = OpAccessChain %to_u8 %data %k3 %a
      %end = OpAccessChain %to_u8 %data %k3 %b %is_one = OpIEqual %bool %a %k1 %source = OpSelect %to_u8 %is_one %lone %end
      OpBranch %loop %loop = OpLabel %at = OpPhi %to_u8 %first %start %next %loop
      %done = OpFunctionCall %void %copy %at %source %next = OpPtrAccessChain %to_u8 %at %k2
      %more = OpPtrNotEqual %bool %next %end OpLoopMerge %after %loop None OpBranchConditional %more %loop %after
      %after = OpLabel %r = OpPtrDiff %u32 %next %first)"),
               {1, 7, 0x11111155, 0x22222222}, {6, 7, 0x11551155, 0x22552255});
}

NARROW_TEST(NarrowMemory, UntypedPointers) {
  expect_words(on_two_words("OpCapability StorageBuffer8BitAccess OpCapability StorageBuffer16BitAccess "
                            "OpCapability UntypedPointersKHR OpExtension \"SPV_KHR_untyped_pointers\"",
                            "%anywhere = OpTypeUntypedPointerKHR StorageBuffer",
                            R"(%odd = OpUntypedAccessChainKHR %anywhere %Data %data %k3 %a %short = OpLoad %u16 %odd
      %second = OpUntypedAccessChainKHR %anywhere %Data %data %k1 %four = OpLoad %bytes %second
      %inner = OpUntypedAccessChainKHR %anywhere %Bytes %odd %k2 OpStore %inner %four OpStore %second %short
      %whole = OpUntypedAccessChainKHR %anywhere %Data %data %r = OpUntypedArrayLengthKHR %u32 %Data %whole 3)"),
               {1, 0x44332211, 0xddccbbaa, 0}, {247, 0x4433ddcc, 0xddccbbaa, 0x44332211});
}

NARROW_TEST(NarrowCode, WholeWordsTakeNoAtomics) {
  const std::string text = optimized_text(R"(struct S { uint8_t a, b; float16_t c; };
    layout(binding = 0) buffer Data { uint i; u8vec4 v; f16vec2 pairs[8]; S s[8]; uint8_t b[]; };
    void main() {
      uint n = i; uint8_t x = uint8_t(n);
      v = u8vec4(x); pairs[n] = f16vec2(n); s[n] = S(x, x, 1.0hf);
      for (uint k = 0; k < 4; ++k) b[4 * n + k] = x + uint8_t(k);
    })");
  EXPECT_EQ(count_of(text, "OpAtomic"), 0) << text;
  EXPECT_EQ(count_of(text, "OpStore"), 4);
}

NARROW_TEST(NarrowCode, NeighbouringLoadsShareAWord) {
  const std::string text = optimized_text(R"(struct S { uint8_t a, b; uint16_t c; };
    layout(binding = 0) buffer Data { uint i; S s[8]; uint8_t b[]; };
    void main() { uint n = i; i = uint(s[n].a) + s[n].b + s[n].c + b[4 * n + 4] + b[4 * n + 5] + b[4 * n + 6] + b[4 * n + 7]; })");
  EXPECT_EQ(count_of(text, "OpLoad"), 3) << text;
}

NARROW_TEST(NarrowCode, MasksAndPackingWaitUntilTheyWouldShow) {
  const std::string integers =
      optimized_text(data_block + "void main() { uint8_t x = uint8_t(w[0]); w[0] = (x * x + x - (x << 1)) * ~x; }");
  EXPECT_EQ(count_of(integers, "OpBitwiseAnd"), 1) << integers;
  const std::string halves = optimized_text(data_block + R"(void main() {
    float16_t sum = 0.0hf; for (uint i = 0; i < w[0]; ++i) sum = sum * 0.5hf + float16_t(i); w[0] = uint(sum); })");
  EXPECT_EQ(count_of(halves, "ackHalf2x16"), 0) << halves;
}

NARROW_TEST(NarrowCode, SharedMemoryIsPackedOnlyWhereItMightNotFit) {
  const auto atomics = [](const std::string& length) {
    return count_of(optimized_text(data_block + "shared uint8_t s[" + length +
                                   "]; void main() { s[w[0]] = uint8_t(w[1]); barrier(); w[0] = s[w[2]]; }"),
                    "OpAtomic");
  };
  EXPECT_EQ(atomics("4096"), 0);
  EXPECT_EQ(atomics("4097"), 2);
}

NARROW_TEST(NarrowCode, OnlyWhatIsAskedIsLowered) {
  const std::string body =
      "layout(binding = 0) buffer Data { uint8_t b[4]; float16_t h[]; }; void main() { h[b[0]] *= h[b[1] + b[2]]; }";
  using Names = std::set<std::string>;
  EXPECT_EQ(capabilities_in(optimized_text(body, only_arithmetic)),
            (Names{"Shader", "StorageBuffer16BitAccess", "StorageBuffer8BitAccess"}));
  EXPECT_EQ(count_of(optimized_text(body, only_arithmetic), "OpAtomic"), 0);
  EXPECT_EQ(capabilities_in(optimized_text(body, only_storage)), (Names{"Shader", "Float16", "Int8"}));
  EXPECT_EQ(capabilities_in(optimized_text(body, "storage8")),
            (Names{"Shader", "Float16", "Int8", "StorageBuffer16BitAccess"}));
}

NARROW_TEST(NarrowCode, ATypeThatIsOnlyStoredGoesWithItsStorage) {
  const std::string source = R"(#version 460
    #extension GL_EXT_shader_16bit_storage : require
    #extension GL_EXT_shader_8bit_storage : require
    layout(binding = 0) buffer Data { float f; float16_t h; int8_t b; uint8_t c; i16vec2 s; };
    void main() { h = float16_t(f * float(h)); s = i16vec2(ivec2(int(b), uint(c))); })";
  expect_words(source, {0x40400000, 0xfffe4000}, {0x40400000, 0xfffe4600, 0x00fffffe});
  for (const char* names : {only_storage, "storage8", "storage16"})
    EXPECT_EQ(count_of(text_of(narrowed(source, narrowing(names, OptimizationLevel::none))), "OpCapability Int"), 0);
}

NARROW_TEST(NarrowRefusals, NameTheInstruction) {
  expect_refused(glsl(R"(#extension GL_EXT_shader_atomic_float2 : require
    layout(binding = 0) buffer Data { float16_t h; }; void main() { atomicAdd(h, 1.0hf); })"),
                 "storage16", {"16-bit storage in OpAtomicFAddEXT", "atomics"});
  expect_refused(glsl("layout(location = 0, xfb_offset = 0) out f16vec2 v; void main() { v = f16vec2(1); }"),
                 "storage16", {"OpVariable", "transform feedback"}, Stage::vertex);
  expect_refused(on_two_words("OpCapability StorageBuffer8BitAccess OpCapability VariablePointersStorageBuffer",
                              "%Get = OpTypeFunction %to_u8 %get = OpFunction %to_u8 DontInline %Get %entry = OpLabel "
                              "%lone = OpAccessChain %to_u8 %data %k2 OpReturnValue %lone OpFunctionEnd",
                              "%got = OpFunctionCall %to_u8 %get %byte = OpLoad %u8 %got %r = OpUConvert %u32 %byte"),
                 "storage8", {"cannot lower 8-bit storage in Op", "pointer to"});
  expect_refused(glsl(R"(#extension GL_KHR_cooperative_matrix : require
    #extension GL_KHR_memory_scope_semantics : require
    #pragma use_vulkan_memory_model
    layout(binding = 0) buffer Data { uint w[]; };
    void main() { coopMatStore(coopmat<float16_t, gl_ScopeSubgroup, 16, 16, gl_MatrixUseA>(w[0]), w, 0, 16, 0); })"),
                 "float16", {"cannot lower Float16 in Op", "cooperative matrices"});
  expect_refused(glsl(R"(#extension GL_KHR_cooperative_matrix : require
    #extension GL_KHR_memory_scope_semantics : require
    #pragma use_vulkan_memory_model
    shared uint8_t bytes[1024];
    void main() { coopMatStore(coopmat<float, gl_ScopeSubgroup, 16, 16, gl_MatrixUseA>(1), bytes, 0, 64, 0); })"),
                 "int8", {"cannot lower Int8 in OpCooperativeMatrixStoreKHR", "shared memory"});
}

}  // namespace
}  // namespace hone::test
