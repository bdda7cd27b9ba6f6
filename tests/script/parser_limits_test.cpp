// Scripts that ask the parsers for much. Each is parsed in a child process with little memory and time.
#include <iostream>

#include "runtime/script/parse/parse.hpp"
#include "runtime/script/png.hpp"
#include "tests/fuzz/caps.hpp"

namespace hone::script {
namespace {

using test::finishes;
using test::repeated;

// Prints "N commands" or the error. Any file that the script names holds `file`.
[[noreturn]] void parse_under_caps(const std::string& text, const std::string& file = {}) {
  test::cap_this_process(3 * max_loaded_bytes, 20);
  try {
    std::cerr << parse(text, [&](const std::string&) { return file; }).commands.size() << " commands";
  } catch (const ScriptError& error) {
    std::cerr << error.what();
  }
  _exit(0);
}

constexpr const char* loads_too_much = "together are past the limit of 256 MiB";

TEST(ParserLimits, FilesCountAtEachUse) {
  const std::string file(2 << 20, ' ');
  EXPECT_EXIT(parse_under_caps("#!amber\n" + repeated(1000, "BUFFER b@ FORMAT R8_UINT FILE BINARY f\n"), file),
              finishes, loads_too_much);
  EXPECT_EXIT(parse_under_caps("#!amber\n" + repeated(1000, "SHADER compute s@ GLSL FILE f\n"), file), finishes,
              loads_too_much);
}

TEST(ParserLimits, APngFileCountsWithItsPixels) {
  const std::string png = encode_png({1024, 1024, std::string(4 << 20, '\0')});
  EXPECT_EXIT(parse_under_caps("#!amber\n" + repeated(1000, "BUFFER b@ FORMAT R8G8B8A8_UNORM FILE PNG f\n"), png),
              finishes, loads_too_much);
}

TEST(ParserLimits, CopiesOfAShaderCount) {
  const std::string source = repeated(1024, std::string(1000, 'x') + "\n") + "END\n";
  EXPECT_EXIT(parse_under_caps("#!amber\nVIRTUAL_FILE f\n" + source +
                               repeated(1000, "SHADER compute s@ GLSL VIRTUAL_FILE f\n")),
              finishes, loads_too_much);
  const std::string clamp = "ATTACH s\nSHADER_OPTIMIZATION s\n--graphics-robust-access\nEND\n";
  EXPECT_EXIT(
      parse_under_caps("#!amber\nSHADER compute s GLSL\n" + source + "PIPELINE compute p\n" + repeated(1000, clamp)),
      finishes, loads_too_much);
}

TEST(ParserLimits, CommandsAreCounted) {
  const std::string most = "[test]\n" + repeated(max_commands, "clear\n");
  EXPECT_EXIT(parse_under_caps(most), finishes, "^262144 commands");
  EXPECT_EXIT(parse_under_caps(most + "clear\n"), finishes, "more than 262144 commands");
}

TEST(ParserLimits, ALongWordIsNotReadToItsEnd) {
  EXPECT_EXIT(parse_under_caps("[test]\n" + std::string(max_script_bytes / 2, 'x')), finishes,
              "past the limit of 4096 bytes");
}

TEST(ParserLimits, ABindingTableIsLookedUpOnceInARun) {
  const std::string pipeline = "#!amber\nPIPELINE raytracing p\n" + repeated(1000, "SHADER_GROUP g@\n") +
                               "SHADER_BINDING_TABLE t\n" + repeated(1000, "g999 ") + "END\nEND\n";
  EXPECT_EXIT(parse_under_caps(pipeline + "RUN p " + repeated(20000, "RAYGEN t ") + "1 1 1"), finishes, "^1 commands");
}

}  // namespace
}  // namespace hone::script
