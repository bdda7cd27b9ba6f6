#include <gtest/gtest.h>

#include <cmath>
#include <filesystem>
#include <random>

#include "base/files.hpp"
#include "runtime/script/parse/parse.hpp"

namespace hone::script {
namespace {

std::string read_two_numbers(const std::string&) { return "7, 8 # a comment\n"; }

Script amber(const std::string& text) { return parse("#!amber\n" + text, read_two_numbers); }

std::vector<std::uint32_t> offsets_of(const Layout& layout) {
  std::vector<std::uint32_t> offsets(layout.fields.size());
  for (std::size_t i = 0; i < offsets.size(); ++i) offsets[i] = layout.fields[i].bit_offset / 8;
  offsets.push_back(layout.stride);
  return offsets;
}

TEST(Layouts, FollowThePacking) {
  const std::string types =
      "STRUCT inner\n vec3<float> a\n float b\n int8 c\nEND\nSTRUCT outer\n int16 d\n inner e\n double f OFFSET "
      "56\nEND\n";
  // The offsets of the values, then the stride.
  const std::pair<const char*, std::vector<std::uint32_t>> cases[] = {
      {"vec3<int16>", {0, 2, 4, 8}},
      {"float[] STD140", {0, 16}},
      {"float[] STD430", {0, 4}},
      {"mat2x2<float> STD140", {0, 4, 16, 20, 32}},
      {"mat2x2<float>", {0, 4, 8, 12, 16}},
      {"mat2x3<double>", {0, 8, 16, 32, 40, 48, 64}},
      {"R8G8B8_UNORM", {0, 1, 2, 3}},
      {"A2B10G10R10_UINT_PACK32", {0, 4}},
      {"outer", {0, 16, 20, 24, 28, 32, 56, 64}},
  };
  for (const auto& [type, offsets] : cases) {
    EXPECT_EQ(offsets_of(*amber(types + "BUFFER b DATA_TYPE " + type + " SIZE 1 FILL 0").buffers[0].layout), offsets)
        << type;
  }
}

TEST(Values, PackedFormatsStartAtTheHighBits) {
  const SharedLayout layout = format_layout("B10G11R11_UFLOAT_PACK32");
  const std::uint32_t word = 15U << 6 | (16U << 6 | 32) << 11 | 14U << 5 << 22;
  const auto channel = [&](char letter) {
    return normalize(*layout->channel(letter), load(*layout->channel(letter), std::as_bytes(std::span(&word, 1))));
  };
  EXPECT_EQ(channel('R'), 1);
  EXPECT_EQ(channel('G'), 3);
  EXPECT_EQ(channel('B'), 0.5);
}

TEST(Values, EveryHalfFloatSurvivesTheRoundTrip) {
  const Field half{.bits = 16, .numeric = Numeric::sfloat};
  EXPECT_EQ(decode(half, 0x7bff), 65504);
  EXPECT_EQ(encode(half, 1.9999), 0x3fffU);
  for (std::uint64_t bits = 0; bits <= 0xffff; ++bits) {
    if (std::isnan(decode(half, bits).nearest)) continue;
    ASSERT_EQ(encode(half, decode(half, bits)), bits);
  }
}

TEST(Values, IntegersKeepAllTheirBits) {
  EXPECT_EQ(amber("BUFFER b DATA_TYPE uint64 DATA 18446744073709551615 -9223372036854775807 0x8000000000000003 END")
                .buffers[0]
                .values,
            (std::vector<std::uint64_t>{~0ULL, 0x8000000000000001, 0x8000000000000003}));
  const Field wide{.bits = 64, .numeric = Numeric::sint};
  EXPECT_LT(decode(wide, 0x8000000000000000), decode(wide, 0x8000000000000001));
  EXPECT_EQ(decode(wide, 0x7fffffffffffffff) - decode(wide, 0x7ffffffffffffffc), 3);
  EXPECT_EQ(describe(wide, 0x8000000000000001), "-9223372036854775807");
  for (const char* beyond : {"18446744073709551616", "-9223372036854775809"})
    EXPECT_THROW(std::ignore = encode(wide, parse_number(beyond).value_or(0)), std::invalid_argument) << beyond;
}

TEST(Values, NormalizedDataKeepsItsLowBits) {
  EXPECT_EQ(amber("BUFFER b FORMAT R8G8_SRGB DATA 272 -1 END").buffers[0].values,
            (std::vector<std::uint64_t>{16, 255}));
}

TEST(Parser, ReadsFilesContinuationsAndWindowsLineEnds) {
  const Script script = amber("BUFFER b DATA_TYPE int32 \\\r\n SIZE 1 FILE TEXT f\r\nEXPECT b IDX 0 EQ 7 # note\r\n");
  EXPECT_EQ(script.buffers[0].values, (std::vector<std::uint64_t>{7, 8}));
  EXPECT_EQ(script.buffers[0].size, 8U);
  EXPECT_EQ(script.commands.at(0).line, 4U);
}

TEST(Parser, TakesNoGlslForASection) {
  const Script script =
      parse("[test]\ncompute 1 1 1\n[compute shader]\n[[unroll]] for\n[i]\n[require]\n", read_two_numbers);
  EXPECT_EQ(script.shaders.at(0).source, "[[unroll]] for\n[i]\n");
}

TEST(Parser, NamesTheLineAndTheCause) {
  const std::string buffer = "#!amber\nBUFFER b DATA_TYPE int32 SIZE 1 FILL 0\n";
  const std::string graphics = buffer + "SHADER vertex v PASSTHROUGH\nPIPELINE graphics p\nATTACH v\n";
  std::string doubling = "#!amber\nSTRUCT s0\nint8 a\nEND\n";
  for (int i = 0; i < 40; ++i) {
    const std::string member = "s" + std::to_string(i) + " m\n";
    doubling += "STRUCT s" + std::to_string(i + 1) + "\n" + member + member + "END\n";
  }
  std::string many = "#!amber\n";
  for (int i = 0; i < 5; ++i) many += "BUFFER b" + std::to_string(i) + " DATA_TYPE int8 SIZE 250000000 FILL 1\n";
  const std::tuple<std::string, std::uint32_t, const char*> cases[] = {
      {"", 1, "neither AmberScript"},
      {buffer + "\nFLY b", 4, "expected a command, found 'FLY'"},
      {buffer + "EXPECT c IDX 0 EQ 1", 3, "unknown buffer 'c'"},
      {buffer + "EXPECT b IDX 0 EQ", 3, "expected a number, found the end of the line"},
      {buffer + "EXPECT b IDX 0 EQ 1.5", 3, "1.5 is not an integer of 32 bits"},
      {buffer + "EXPECT b IDX -4 EQ 1", 3, "expected an integer from 0"},
      {buffer + "BUFFER b FORMAT R8_UINT", 3, "there already is a buffer named 'b'"},
      {buffer + "BUFFER c DATA_TYPE vec5<float> DATA END", 3, "unknown data type 'vec5<float>'"},
      {buffer + "BUFFER c DATA_TYPE uint8 DATA\n1\n256\nEND", 5, "256 is not an integer of 8 bits"},
      {buffer + "BUFFER c FORMAT R8G8B8A8_UNORM FILE PNG f", 3, "cannot read the PNG file"},
      {buffer + "SHADER compute s GLSL\nvoid main() {}", 4, "the script ends where END is expected"},
      {buffer + "PIPELINE compute p\nEND", 4, "needs a compute shader"},
      {graphics + "POLYGON_MODE wire", 6, "expected one of VK_POLYGON_MODE_*, found 'wire'"},
      {graphics + "VERTEX_DATA b LOCATION 0\nEND\nRUN p DRAW_ARRAY AS POINT_LIST COUNT 2", 8,
       "past the end of buffer 'b'"},
      {buffer + "BUFFER c FORMAT R8_UINT DATA 1 2 END\nSHADER vertex v PASSTHROUGH\nPIPELINE graphics p\nATTACH v\n"
                "FRAMEBUFFER_SIZE 1 1\nBIND BUFFER c AS color LOCATION 0\nEND",
       9, "more values than pixels"},
      {"[test]\nclear\nprobe all rgb 1 1", 3, "expected a number"},
      {"[test]\nprobe ssbo int 1:2 0 == 1", 2, "there is no buffer at binding '1:2'"},
      {"[test]\nssbo 0 subdata vec2 0 1 2 3", 2, "do not fill a whole vec2"},
      {"[test]\nclear\n[Probes]\nprobe all rgb 1 1 1", 3, "unknown command '[Probes]'"},
      {"[test]\nclear depth \\\n[test]\nclear", 2, "expected a number, found the end of the line"},
      {"[test]\n[pixel shader]", 2, "unknown section '[pixel shader]'"},

      {buffer + "BUFFER c DATA_TYPE mat4x4<double> SIZE 4294967295 FILL 0", 3, "past the limit of 256 MiB"},
      {buffer + "IMAGE c FORMAT R8_UINT DIM_3D WIDTH 4194304 HEIGHT 4194304 DEPTH 1048576", 3,
       "past the limit of 256 MiB"},
      {graphics + "FRAMEBUFFER_SIZE 65536 65536\nEND", 7, "past the limit of 256 MiB"},
      {graphics + "END\nRUN p DRAW_GRID POS 0 0 SIZE 1 1 CELLS 65536 65536", 7, "a grid has from 1 to"},
      {"[test]\nssbo 0 subdata int 4294967295 1", 2, "past the limit of 256 MiB"},
      {many, 6, "together are past the limit of 1 GiB"},
      {doubling, 56, "past the limit of 4096 values"},
  };
  for (const auto& [text, line, cause] : cases) {
    try {
      std::ignore = parse(text, read_two_numbers);
      ADD_FAILURE() << "accepted: " << text;
    } catch (const ScriptError& error) {
      EXPECT_EQ(error.line(), line) << cause;
      EXPECT_NE(std::string(error.what()).find(cause), std::string::npos) << error.what() << "\nlacks: " << cause;
    }
  }
}

TEST(Parser, SurvivesDamagedScripts) {
  constexpr const char* insertions[] = {" 4294967295 ", " -1 ", " 0 ",  " nan ", "\nEND\n",
                                        "\n[test]\n",   "\\",   "\xff", "\n"};
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): the test must repeat
  int refused = 0;
  for (const auto& entry : std::filesystem::directory_iterator(HONE_SOURCE_DIR "/tests/script/scripts")) {
    const std::string original = base::read_file(entry.path().string());
    for (int round = 0; round < 300; ++round) {
      std::string text = original;
      const std::size_t at = random() % text.size();
      const std::size_t length = random() % 12;
      text.replace(at, round % 8 ? length : text.size(), insertions[random() % std::size(insertions)]);
      try {
        std::ignore = parse(text, read_two_numbers);
      } catch (const ScriptError&) {
        ++refused;
      }
    }
  }
  EXPECT_GT(refused, 500);
}

}  // namespace
}  // namespace hone::script
