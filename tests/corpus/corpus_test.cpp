// Public shaders compile to valid modules with the same interface. HONE_CORPUS names a folder with a modules.tsv, and
// HONE_SHADERS any folder of SPIR-V binaries.
#include <gtest/gtest.h>

#include <sstream>

#include "api/assembly.hpp"
#include "base/files.hpp"
#include "frontend/assembly.hpp"
#include "frontend/glsl/glsl.hpp"
#include "hone/hone.hpp"
#include "tests/corpus/interface.hpp"
#include "tests/messages.hpp"
#include "tests/tool_versions.hpp"
#include "tools/cli/source_flags.hpp"
#include "validate/validator.hpp"

namespace hone::test {
namespace {

std::string setting(const char* name) {
  const char* value = std::getenv(name);
  return value ? value : "";
}

// The module as Hone's core gets it; empty if the front end cannot build a valid one.
spirv::Words front_end_module(const std::string& path, const CompileOptions& options) {
  const std::string text = base::read_input(path);
  base::Diagnostics diagnostics;
  const spirv::Words words = spirv::is_binary(text) ? spirv::words_from_bytes(text)
                             : frontend::is_assembly(text)
                                 ? api::assemble(text, path, options, diagnostics).value_or(spirv::Words())
                                 : frontend::compile_glsl(text, path, options).spirv;
  return words.empty() || validation::validate(words, options.vulkan_minor) ? spirv::Words() : words;
}

void expect_same_interface(const std::string& path, CompileOptions options, std::span<const std::uint32_t> input) {
  ASSERT_FALSE(input.empty()) << path << " is not valid";
  const std::string text = base::read_input(path);
  const std::multiset<std::string> interface = describe_interface(input);
  options.passthrough_is_error = options.verify_each_pass = true;
  for (const OptimizationLevel level : {OptimizationLevel::performance, OptimizationLevel::size}) {
    options.level = level;
    const CompileResult result = compile(text, path, options);
    ASSERT_EQ(result.status, Status::success) << path << ": " << test::messages_of(result);
    EXPECT_EQ(result.spirv[1], input[1]) << path;
    EXPECT_TRUE(describe_interface(result.spirv) == interface) << path << " has another interface";
  }
}

TEST(Corpus, CompilesWithTheSameInterface) {
  const std::string folder = setting("HONE_CORPUS");
  if (folder.empty()) GTEST_SKIP() << "HONE_CORPUS is not set";
  std::istringstream list(base::read_input(folder + "/modules.tsv"));
  int compiled = 0;
  for (std::string name, target; list >> name >> target;) {
    const std::string path = folder + "/" + name;
    CompileOptions options;
    tools::parse_target_environment(target, options);
    const spirv::Words input = front_end_module(path, options);
    if (input.empty() && !has_current_tools()) {
      std::printf("skipped, as these versions of glslang and SPIRV-Tools cannot build it: %s\n", name.c_str());
      continue;
    }
    expect_same_interface(path, options, input);
    ++compiled;
  }
  std::printf("%d modules compiled\n", compiled);
  EXPECT_GT(compiled, 0);
}

TEST(Corpus, OtherBinariesCompileWithTheSameInterface) {
  const std::string folder = setting("HONE_SHADERS");
  if (folder.empty()) GTEST_SKIP() << "HONE_SHADERS is not set";
  int compiled = 0;
  for (const std::string& name : base::list_files(folder)) {
    if (!name.ends_with(".spv")) continue;
    expect_same_interface(folder + "/" + name, {}, front_end_module(folder + "/" + name, {}));
    ++compiled;
  }
  std::printf("%d modules compiled\n", compiled);
  EXPECT_GT(compiled, 0);
}

}  // namespace
}  // namespace hone::test
