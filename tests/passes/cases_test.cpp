// Runs each file of cases/, whose comments say what to do and expect:
//
//   FLAGS: -Os                      options of `hone compile`, or those of `hone-opt` that rewrite
//   NEEDS: LongVectorEXT            what older versions of glslang and SPIRV-Tools lack; with those it is skipped
//   CHECK: OpIAdd * %uint_1         a line of the output, after the last one matched; * matches anything
//   COUNT 2: OpLoad                 how many lines match; also AT MOST 2, and NONE for COUNT 0
//   MARKED NonUniform: OpLoad       each matching result has this decoration once; UNMARKED, not at all
//   OPERAND NonUniform: OpLoad      the same for its first operand
//   RUN: 1 2 -> 3 2                 the buffer at binding 0 before and after a dispatch, unoptimized and optimized
//
// GLSL is also compiled with source-level debug information, which must not change the code.
#include <glslang/build_info.h>

#include "base/files.hpp"
#include "base/text.hpp"
#include "tests/passes/support.hpp"
#include "tests/tool_versions.hpp"
#include "tools/cli/optimizer_flags.hpp"
#include "tools/cli/rewrite_flags.hpp"
#include "tools/cli/source_flags.hpp"

namespace hone::test {
namespace {

const char* const folder = HONE_SOURCE_DIR "/tests/passes/cases";

struct Directive {
  std::string name;
  std::string text;
};

std::vector<Directive> directives_of(const std::string& source) {
  std::vector<Directive> directives;
  for (const std::string& line : base::split(source, '\n')) {
    const std::size_t start = line.starts_with("// ") ? 3 : line.starts_with("; ") ? 2 : 0;
    const std::size_t colon = line.find(": ");
    const auto is_capital = [&](std::size_t at) { return std::isupper(static_cast<unsigned char>(line[at])); };
    if (start && colon != std::string::npos && is_capital(start) && is_capital(start + 1))
      directives.push_back({line.substr(start, colon - start), line.substr(colon + 2)});
  }
  return directives;
}

void apply_flags(const std::string& text, CompileOptions& options) {
  const std::vector<std::string> words = base::split(text, ' ');
  for (tools::Arguments arguments(words); !arguments.empty();) {
    if (const auto assignment = arguments.value("--specialize")) {
      options.specializations.push_back(tools::parse_specialization(*assignment));
    } else if (!arguments.flag("--strip-unused-interface", options.strip_unused_interface) &&
               !arguments.flag("--strip-debug", options.strip_debug) &&
               !tools::parse_optimizer_flag(arguments, options) && !tools::parse_rewrite_flag(arguments, options) &&
               !tools::parse_pass_debugging_flag(arguments, options) && !tools::parse_source_flag(arguments, options)) {
      throw std::invalid_argument("unknown flag " + arguments.peek());
    }
  }
}

Words numbers(const std::string& text) {
  Words words;
  for (const std::string& number : base::split(text, ' '))
    words.push_back(static_cast<std::uint32_t>(std::stoll(number, nullptr, 0)));
  return words;
}

// The opcodes of the function bodies.
std::vector<std::uint32_t> code_of(const Words& spirv) {
  constexpr std::uint32_t op_function = 54;
  std::vector<std::uint32_t> code;
  for (std::size_t at = 5; at < spirv.size(); at += spirv[at] >> 16)
    if (!code.empty() || (spirv[at] & 0xffff) == op_function) code.push_back(spirv[at]);
  return code;
}

// glslang writes invalid debug information for some shaders, and version 12 crashes on initialized globals.
bool has_valid_debug_info(const std::string& source, const std::string& path, CompileOptions options) {
  if (GLSLANG_VERSION_MAJOR <= 12) return false;
  options.source_debug_info = true;
  options.level = OptimizationLevel::none;
  options.passes.reset();
  const CompileResult result = compile(source, path, options);
  return result.ok() || result.diagnostics.back().message.find("compiles to invalid SPIR-V") == std::string::npos;
}

class Case : public testing::TestWithParam<std::string> {};

TEST_P(Case, MeetsItsExpectations) {
  const std::string path = std::string(folder) + "/" + GetParam();
  const std::string source = base::read_input(path);
  std::vector<Directive> directives = directives_of(source);
  CompileOptions options;
  for (const auto& [name, text] : directives) {
    if (name == "FLAGS") apply_flags(text, options);
    if (name == "NEEDS" && !has_current_tools()) GTEST_SKIP() << "needs " << text;
  }
  std::erase_if(directives,
                [](const Directive& directive) { return directive.name == "FLAGS" || directive.name == "NEEDS"; });
  ASSERT_FALSE(directives.empty());

  if (options.source_debug_info && !has_valid_debug_info(source, path, options))
    GTEST_SKIP() << "glslang's debug information is invalid";

  const Words optimized = must_compile(source, path, options);
  EXPECT_EQ(must_compile(source, path, options), optimized) << "the output is not deterministic";
  const std::vector<std::string> lines = disassemble(optimized);
  auto next = lines.begin();
  for (const auto& [name, text] : directives) {
    const auto matches = [parts = base::split(text, '*')](const std::string& line) {
      const std::string padded = line + " ";
      std::size_t at = 0;
      for (const std::string& part : parts) {
        at = padded.find(part, at);
        if (at == std::string::npos) return false;
        at += part.size();
      }
      return true;
    };
    if (name == "CHECK") {
      next = std::find_if(next, lines.end(), matches);
      EXPECT_TRUE(next != lines.end()) << "no further line matches " << text;
      next += next != lines.end();
    } else if (name == "RUN") {
      CompileOptions plain = options;
      plain.level = OptimizationLevel::none;
      plain.passes.reset();
      const Words before = numbers(text.substr(0, text.find("->")));
      const Words after = numbers(text.substr(text.find("->") + 2));
      EXPECT_EQ(run(must_compile(source, path, plain), before), after) << "unoptimized";
      EXPECT_EQ(run(optimized, before), after);
    } else if (name.starts_with("AT MOST ")) {
      EXPECT_LE(std::ranges::count_if(lines, matches), std::stoi(name.substr(8))) << text;
    } else if (name.find("MARKED ") != std::string::npos || name.starts_with("OPERAND ")) {
      EXPECT_TRUE(std::ranges::any_of(lines, matches)) << text;
      for (const std::string& line : lines) {
        if (!matches(line)) continue;
        const std::string id = base::split(line, ' ')[name.starts_with("OPERAND") ? 4 : 0];
        EXPECT_EQ(std::ranges::count(lines, "OpDecorate " + id + name.substr(name.find(' '))), !name.starts_with("UN"))
            << line;
      }
    } else {
      ASSERT_TRUE(name == "NONE" || name.starts_with("COUNT ")) << name;
      EXPECT_EQ(std::ranges::count_if(lines, matches), name == "NONE" ? 0 : std::stoi(name.substr(6))) << text;
    }
  }
  if (HasFailure())
    for (const std::string& line : lines) std::puts(line.c_str());

  if (path.ends_with(".spvasm") || options.debug_info || options.source_debug_info || HasFailure()) return;
  if (!has_valid_debug_info(source, path, options))
    GTEST_SKIP() << "the rest passed, but glslang's debug information is invalid";
  options.source_debug_info = true;
  const Result stripped =
      optimize(must_compile(source, path, options), {.level = OptimizationLevel::none, .strip_debug = true});
  EXPECT_EQ(code_of(stripped.spirv), code_of(optimized)) << "debug information changes the code";
}

INSTANTIATE_TEST_SUITE_P(Passes, Case, testing::ValuesIn(base::list_files(folder)), [](const auto& file) {
  std::string name = file.param;
  std::ranges::replace_if(
      name, [](char character) { return !std::isalnum(static_cast<unsigned char>(character)); }, '_');
  return name;
});

}  // namespace
}  // namespace hone::test
