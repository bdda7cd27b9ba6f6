// Everything that holds a 64-bit integer, on the device: lowered against the device's own Int64.
#include "tests/int64/support.hpp"

namespace hone::test {
namespace {

// Members that leave no room to spare behind each kind of vector.
const std::string members = R"(
  uint small; uint64_t one; i64vec2 two; u64vec3 three; uint64_t tail; i64vec3 more; float fraction; uint word;
  u64vec4 four; uint64_t ones[3]; u64vec2 twos[3]; u64vec3 threes[3]; i64vec4 fours[2][2]; mat2 matrix;
  Inner inner; Inner inners[2]; uint last;
)";
const std::string inner = "struct Inner { uint tag; u64vec3 three; uint after; int64_t list[2]; };\n";

// Reads every part of `source` into `sum`, whole and by constant and dynamic indices.
const std::string reading = R"(
  uint64_t sum = 0;
  void mix_in(uint64_t value) { sum = sum * 1000003ul + value; }
  void mix_in(u64vec4 value) { for (int i = 0; i < 4; ++i) mix_in(value[i]); }
  void mix_in(Inner value) { mix_in(u64vec4(value.three, value.tag)); mix_in(value.list[1] + value.after); }
  void read_all(uint i) {
    mix_in(source.one + source.small + source.tail + source.word + floatBitsToUint(source.fraction));
    mix_in(u64vec4(source.two, source.two.yx)); mix_in(source.two[i % 2]);
    mix_in(source.three.zyxx); mix_in(source.three.z); mix_in(source.three[i % 3]); mix_in(source.more[i % 3]);
    mix_in(source.four); mix_in(source.four.w); mix_in(source.four[i % 4]);
    mix_in(source.ones[i % 3]); mix_in(source.twos[i % 3][i % 2]); mix_in(source.threes[i % 3].xyzz);
    mix_in(source.threes[i % 3][i / 3 % 3]); mix_in(source.fours[i % 2][i / 2 % 2][i / 4 % 4]);
    mix_in(source.inner); mix_in(source.inners[i % 2].three[i % 3]); mix_in(source.last);
    u64vec3 threes[3] = source.threes; mix_in(threes[i % 3].y);
    Inner inners[2] = source.inners; mix_in(inners[i % 2]);
  }
)";

std::string reader(const std::string& declaration) {
  return glsl(inner + declaration + " Source {" + members + "} source;\n" + reading + R"(
    layout(local_size_x = 16) in;
    layout(binding = 0) buffer Out { layout(offset = 4096) uint64_t sums[]; };
    void main() { read_all(gl_LocalInvocationIndex); sums[gl_LocalInvocationIndex] = sum; })");
}

// Vulkan 1.0 has BufferBlock, strict alignment and no OpCopyLogical.
void expect_same_in_old_and_new_vulkan(const std::string& source) {
  for (const std::uint32_t minor : {0, 2}) {
    CompileOptions options = lowering();
    options.vulkan_minor = minor;
    expect_same_as_native(source, options);
  }
}

INT64_TEST(Int64Memory, Std140Uniform) {
  expect_same_in_old_and_new_vulkan(reader("layout(std140, binding = 1) uniform"));
}
INT64_TEST(Int64Memory, Std430Uniform) { expect_same_as_native(reader("layout(std430, binding = 1) uniform")); }
INT64_TEST(Int64Memory, ScalarUniform) { expect_same_as_native(reader("layout(scalar, binding = 1) uniform")); }
INT64_TEST(Int64Memory, StorageReads) {
  for (const std::string layout : {"std140", "std430", "scalar"})
    expect_same_as_native(reader("layout(" + layout + ", binding = 0) readonly buffer"));
}

INT64_TEST(Int64Memory, StorageWritesKeepPaddingAndNeighbours) {
  for (const std::string layout : {"std140", "std430", "scalar"}) {
    expect_same_in_old_and_new_vulkan(glsl(inner + "struct All {" + members + "};\nlayout(" + layout + R"(, binding = 0)
      buffer Target { All a; All b; All c; u64vec3 rest[]; };
      layout(local_size_x = 4) in;
      void main() {
        uint i = gl_LocalInvocationIndex;
        uint64_t value = a.one + i;
        b.four[i] = value;
        if (i < 3) { b.three[i] = value; b.threes[i][2 - i] = value; b.ones[i] = value; }
        if (i < 2) { b.two[i] = int64_t(value); b.inners[i].three.zx = u64vec2(value, 7); b.twos[i] += value; }
        if (i == 0) { b.more = i64vec3(a.three) * 3; b.inner = Inner(1, a.three, 2, int64_t[](-1, 5)); c = a; }
        rest[i] = u64vec3(rest.length(), value, a.tail);
      })"));
  }
}

INT64_TEST(Int64Memory, PushConstantsAndSharedMemory) {
  expect_same_in_old_and_new_vulkan(glsl(R"(
    layout(local_size_x = 12) in;
    layout(push_constant) uniform Pushed { uint small; uint64_t one; u64vec3 three; uint64_t tail; u64vec2 twos[2]; };
    layout(binding = 0) buffer Out { u64vec3 results[]; };
    shared u64vec3 threes[4];
    shared uint64_t ones[12];
    void main() {
      uint i = gl_LocalInvocationIndex;
      threes[i / 3][i % 3] = three[i % 3] + twos[i % 2][i / 2 % 2];
      ones[i] = one * i + tail + small;
      barrier();
      results[i] = threes[(i + 1) % 4] ^ ones[11 - i];
    })"));
}

INT64_TEST(Int64Memory, ExplicitSharedBlocksAlias) {
  const std::string source = glsl(R"(#extension GL_EXT_shared_memory_block : require
    layout(binding = 0) buffer Out { u64vec3 value; uint words[8]; };
    shared Wide { u64vec3 three; uint64_t tail; } wide;
    shared Narrow { uint words[8]; } narrow;
    void main() { wide.three = value; wide.tail = 9; barrier(); words = narrow.words; })");
  expect_same_as_native(source);
}

INT64_TEST(Int64Values, ConstantsPhisParametersAndSwitches) {
  expect_same_in_old_and_new_vulkan(glsl(R"(
    layout(local_size_x = 16) in;
    layout(binding = 0) buffer Data { u64vec3 data[]; };
    struct Node { i64vec2 range; uint64_t keys[2]; };
    const Node nodes[2] = Node[](Node(i64vec2(-1, 1l << 40), uint64_t[](3, 0)), Node(i64vec2(0), uint64_t[](0, ~0ul)));
    u64vec3 state = u64vec3(1, 2, 0x300000004ul);
    uint64_t never_called(u64vec4 v) { return v.x / v.w; }
    u64vec3 advance(inout u64vec3 v, out int64_t spare, Node node) {
      spare = node.range.y;
      for (uint64_t n = 0xfffffffeul; n < 0x100000002ul; ++n) v = v.yzx * n + node.keys[uint(n) % 2];
      return v / (state | 1ul);
    }
    void main() {
      uint i = gl_LocalInvocationIndex;
      u64vec3 v = data[i];
      int64_t spare;
      state += advance(v, spare, nodes[i % 2]);
      v[i % 3] = (v + state)[i / 3 % 3];
      data[i] = (i > 4 && v.x > v.y ? v : state) + mix(v, u64vec3(spare), lessThan(v, state)) + u64vec3(bvec3(v & 1ul));
    })"));
}

INT64_TEST(Int64Values, BitcastsAndPacking) {
  expect_same_as_native(glsl(R"(
    layout(binding = 0) buffer Data { uint64_t a; int64_t b; u64vec3 c; uint64_t results[6]; i64vec3 doubled; };
    void main() {
      results[0] = packUint2x32(unpackUint2x32(a).yx);
      results[1] = packInt2x32(unpackInt2x32(b) + 1);
      results[2] = packUint4x16(unpackUint4x16(a).wxzy);
      results[3] = packInt4x16(unpackInt4x16(b) >> 1);
      results[4] = doubleBitsToUint64(-uint64BitsToDouble(a >> 2));
      doubled = doubleBitsToInt64(uint64BitsToDouble(c >> 2) * 2);
    })"));
}

// What glslang does not write. The body sees %data, a block of uint64_t at 0, u64vec3 at 32 and 64 and an array at 96.
std::string assembly(const std::string& declarations, const std::string& body, const std::string& capabilities = {}) {
  return "OpCapability Shader OpCapability Int64 " + capabilities + R"(
    OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main "main" %data %index
    OpExecutionMode %main LocalSize 8 1 1
    OpDecorate %index BuiltIn LocalInvocationIndex
    OpDecorate %data DescriptorSet 0 OpDecorate %data Binding 0 OpDecorate %block Block OpDecorate %list ArrayStride 8
    OpMemberDecorate %block 0 Offset 0 OpMemberDecorate %block 1 Offset 32
    OpMemberDecorate %block 2 Offset 64 OpMemberDecorate %block 3 Offset 96
    %void = OpTypeVoid %signature = OpTypeFunction %void %bool = OpTypeBool
    %u32 = OpTypeInt 32 0 %u64 = OpTypeInt 64 0 %two = OpTypeVector %u64 2 %three = OpTypeVector %u64 3
    %n0 = OpConstant %u32 0 %n1 = OpConstant %u32 1 %n2 = OpConstant %u32 2 %n3 = OpConstant %u32 3
    %w2 = OpConstant %u64 2 %w8 = OpConstant %u64 8 %w31 = OpConstant %u64 31
    %list = OpTypeArray %u64 %w8 %block = OpTypeStruct %u64 %three %three %list
    %to_block = OpTypePointer StorageBuffer %block %to_u64 = OpTypePointer StorageBuffer %u64
    %to_three = OpTypePointer StorageBuffer %three %to_input = OpTypePointer Input %u32
    %data = OpVariable %to_block StorageBuffer %index = OpVariable %to_input Input
    %to_local = OpTypePointer Function %three %zeros = OpConstantNull %three
  )" + declarations +
         R"(
    %main = OpFunction %void None %signature %start = OpLabel
    %local = OpVariable %to_local Function %zeros
    %i = OpLoad %u32 %index %wide_i = OpUConvert %u64 %i
    %at_first = OpAccessChain %to_three %data %n1 %at_second = OpAccessChain %to_three %data %n2
    %first = OpLoad %three %at_first
  )" + body +
         R"(
    %at_result = OpAccessChain %to_u64 %data %n3 %wide_i OpStore %at_result %r
    OpReturn OpFunctionEnd)";
}

INT64_TEST(Int64Values, Switch) {
  for (const std::string cases : {"0 %a 1 %b 0x80000000 %b", "0x100000000 %a 0x180000000 %b 0x80000000 %a"}) {
    expect_same_as_native(assembly("", R"(
      %selector = OpShiftLeftLogical %u64 %wide_i %w31
      OpSelectionMerge %merge None OpSwitch %selector %merge )" +
                                           cases + R"(
      %a = OpLabel OpBranch %merge %b = OpLabel OpBranch %merge
      %merge = OpLabel %r = OpPhi %u64 %w2 %a %w8 %b %selector %start)"));
  }
}

INT64_TEST(Int64Values, CopiesWideIndicesAndVectorBitcasts) {
  expect_same_as_native(assembly("%uvec4 = OpTypeVector %u32 4 %unknown = OpUndef %three", R"(
    %before = OpLoad %three %local
    OpCopyMemory %local %at_first
    %copied = OpLoad %three %local
    %lane = OpUMod %u64 %wide_i %w2
    %inserted = OpVectorInsertDynamic %three %copied %wide_i %lane
    %sum = OpIAdd %three %inserted %before
    %pair = OpVectorShuffle %two %unknown %sum 3 5
    %words = OpBitcast %uvec4 %pair
    %turned = OpVectorShuffle %uvec4 %words %words 1 2 3 0
    %back = OpBitcast %two %turned
    %r = OpVectorExtractDynamic %u64 %back %lane)"));
}

INT64_TEST(Int64Values, SpecConstantOperationsOnFixed64BitValues) {
  std::string source = assembly(R"(
    %unnamed = OpSpecConstant %u64 0x500000003 %low = OpSpecConstantOp %u32 UConvert %unnamed
    %sized = OpTypeArray %u32 %low %to_sized = OpTypePointer Private %sized %scratch = OpVariable %to_sized Private
    %named = OpSpecConstant %u32 9 %shifted = OpSpecConstantOp %u32 ShiftLeftLogical %named %w2)",
                                "%sum = OpIAdd %u32 %low %shifted %r = OpUConvert %u64 %sum");
  source.insert(source.find("OpDecorate"), "OpDecorate %named SpecId 0 ");
  expect_same_as_native(source);
}

INT64_TEST(Int64Values, VariablePointerToAComponent) {
  expect_same_as_native(assembly("", R"(
    %z = OpAccessChain %to_u64 %at_second %w2
    %lone = OpAccessChain %to_u64 %data %n0
    %is_low = OpULessThan %bool %i %n3
    %chosen = OpSelect %to_u64 %is_low %z %lone
    %r = OpLoad %u64 %chosen)",
                                 "OpCapability VariablePointers"));
}

INT64_TEST(Int64Memory, UntypedPointersKeepStd140) {
  const std::string source = R"(
    OpCapability Shader OpCapability Int64 OpCapability UntypedPointersKHR OpExtension "SPV_KHR_untyped_pointers"
    OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main "main" %in %out OpExecutionMode %main LocalSize 1 1 1
    OpDecorate %out DescriptorSet 0 OpDecorate %out Binding 0 OpDecorate %in DescriptorSet 0 OpDecorate %in Binding 1
    OpDecorate %block Block OpMemberDecorate %block 0 Offset 0 OpMemberDecorate %block 1 Offset 24
    %void = OpTypeVoid %signature = OpTypeFunction %void %u32 = OpTypeInt 32 0 %u64 = OpTypeInt 64 0
    %n0 = OpConstant %u32 0 %n1 = OpConstant %u32 1 %n2 = OpConstant %u32 2
    %three = OpTypeVector %u64 3 %block = OpTypeStruct %three %u64
    %to_in = OpTypeUntypedPointerKHR Uniform %to_out = OpTypeUntypedPointerKHR StorageBuffer
    %in = OpUntypedVariableKHR %to_in Uniform %block %out = OpUntypedVariableKHR %to_out StorageBuffer %block
    %main = OpFunction %void None %signature %start = OpLabel
    %whole = OpLoad %block %in %tail = OpCompositeExtract %u64 %whole 1
    %at_z = OpUntypedAccessChainKHR %to_in %block %in %n0 %n2 %z = OpLoad %u64 %at_z
    %at_three = OpUntypedAccessChainKHR %to_in %block %in %n0 %vector = OpLoad %three %at_three
    %turned = OpVectorShuffle %three %vector %vector 2 0 1 %result = OpCompositeInsert %three %tail %turned 1
    OpStore %out %result
    %at_tail = OpUntypedAccessChainKHR %to_out %block %out %n1 OpStore %at_tail %z
    OpReturn OpFunctionEnd)";
  for (const OptimizationLevel level : both_levels)
    EXPECT_EQ(run(lowered(source, lowering(level)).spirv, {1, 2, 3, 4}), (std::vector<U64>{3, 4, 2, 3}));
}

INT64_TEST(Int64Addresses, PointersToStorageOnlyTypesStayValid) {
  const std::string source = glsl(R"(#extension GL_EXT_buffer_reference : require
    layout(buffer_reference, buffer_reference_align = 2) buffer Half { float16_t value; };
    layout(binding = 0) buffer Data { uint64_t address; float value; };
    void main() { value = float(Half(address + 2).value); })");
  for (const OptimizationLevel level : both_levels)
    EXPECT_EQ(count_of(text_of(lowered(source, lowering(level)).spirv), "OpCapability Float16"), 0);
}

INT64_TEST(Int64Addresses, ArithmeticCarriesIntoTheHighWord) {
  // The shader is given an address that is far off, and the distance back to the buffer.
  const std::string source = glsl(R"(#extension GL_EXT_buffer_reference2 : require
    layout(buffer_reference, buffer_reference_align = 8) buffer Cell { uint64_t value; };
    layout(buffer_reference, scalar, buffer_reference_align = 8) buffer Row { uint64_t head; u64vec3 three; };
    layout(binding = 0) buffer Data { Cell far; int64_t cells; uint64_t seen; uint64_t address; };
    void main() {
      Cell near = Cell(uint64_t(far) + 8 * cells);
      seen = near[1].value;
      address = uint64_t(near);
      Row(address + 16).three[uint(seen) % 3] = 77;
    })");
  for (const OptimizationLevel level : both_levels) {
    const Spirv spirv = lowered(source, lowering(level)).spirv;
    const runtime::Buffer target(device_for(spirv), std::vector<U64>{0, 5, 0, 0, 0, 0});
    const U64 cells = 0x1ffffffff;
    const std::vector<U64> data = run(spirv, {target.address() - 8 * cells, cells, 0, 0});
    EXPECT_EQ(data[2], 5);
    EXPECT_EQ(data[3], target.address());
    EXPECT_EQ(target.read<U64>(), (std::vector<U64>{0, 5, 0, 0, 0, 77}));
  }
}

INT64_TEST(Int64Addresses, WideIndicesReachBeyond32Bits) {
  const std::string source = R"(
    OpCapability Shader OpCapability Int64 OpCapability PhysicalStorageBufferAddresses
    OpMemoryModel PhysicalStorageBuffer64 GLSL450
    OpEntryPoint GLCompute %main "main" %data OpExecutionMode %main LocalSize 1 1 1
    OpDecorate %data DescriptorSet 0 OpDecorate %data Binding 0 OpDecorate %block Block OpDecorate %row Block
    OpDecorate %list ArrayStride 8 OpDecorate %to_cell ArrayStride 8
    OpMemberDecorate %block 0 Offset 0 OpMemberDecorate %block 1 Offset 8 OpMemberDecorate %row 0 Offset 0
    %void = OpTypeVoid %signature = OpTypeFunction %void %u32 = OpTypeInt 32 0 %u64 = OpTypeInt 64 0
    %n0 = OpConstant %u32 0 %n1 = OpConstant %u32 1 %next = OpConstant %u64 0x200000001
    %block = OpTypeStruct %u64 %u64 %to_block = OpTypePointer StorageBuffer %block
    %list = OpTypeRuntimeArray %u64 %row = OpTypeStruct %list
    %to_row = OpTypePointer PhysicalStorageBuffer %row %to_list = OpTypePointer PhysicalStorageBuffer %list
    %to_cell = OpTypePointer PhysicalStorageBuffer %u64 %data = OpVariable %to_block StorageBuffer
    %main = OpFunction %void None %signature %start = OpLabel
    %both = OpLoad %block %data %address = OpCompositeExtract %u64 %both 0 %index = OpCompositeExtract %u64 %both 1
    %far_row = OpConvertUToPtr %to_row %address %far_list = OpAccessChain %to_list %far_row %n0
    %element = OpAccessChain %to_cell %far_list %index OpStore %element %index Aligned 8
    %far_cell = OpConvertUToPtr %to_cell %address
    %after = OpPtrAccessChain %to_cell %far_cell %next OpStore %after %next Aligned 8
    OpReturn OpFunctionEnd)";
  for (const OptimizationLevel level : both_levels) {
    const Spirv spirv = lowered(source, lowering(level)).spirv;
    const runtime::Buffer target(device_for(spirv), 16);
    const U64 index = 0x200000000;
    run(spirv, {target.address() - 8 * index, index});
    EXPECT_EQ(target.read<U64>(), (std::vector<U64>{index, index + 1}));
  }
}

}  // namespace
}  // namespace hone::test
