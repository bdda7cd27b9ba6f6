// Public shaders that use Int64.
#include <cstdlib>
#include <fstream>
#include <sstream>

#include "tests/int64/support.hpp"
#include "tests/tool_versions.hpp"

namespace hone::test {
namespace {

bool is_documented_refusal(const std::string& message) {
  for (const char* cause :
       {"64-bit atomics", "64-bit images", "64-bit tensors", "cooperative", "long vectors", "64-bit buffer indices"})
    if (message.starts_with("cannot lower Int64 in Op") && count_of(message, cause)) return true;
  return false;
}

INT64_TEST(Int64Corpus, EveryModuleLowersOrNamesItsCause) {
  const char* folder = std::getenv("HONE_CORPUS");
  if (!folder || !*folder) throw Unsupported("HONE_CORPUS is not set");
  std::ifstream list(std::string(folder) + "/modules.tsv");
  int lowered_count = 0;
  int refused_count = 0;
  for (std::string name, target; list >> name >> target;) {
    std::ostringstream source;
    source << std::ifstream(std::string(folder) + "/" + name).rdbuf();
    CompileOptions options;
    options.level = OptimizationLevel::none;
    options.vulkan_minor = target.back() - '0';
    // Older versions of glslang and SPIRV-Tools do not take every module.
    const CompileResult input = compile(source.str(), std::string(folder) + "/" + name, options);
    ASSERT_TRUE(input.status == Status::success || !has_current_tools()) << name << ": " << messages_of(input);
    if (input.status != Status::success || !count_of(text_of(input.spirv), "OpCapability Int64")) continue;
    SCOPED_TRACE(name);
    const std::string binary(reinterpret_cast<const char*>(input.spirv.data()), 4 * input.spirv.size());
    for (const OptimizationLevel level : both_levels) {
      options = lowering(level);
      options.vulkan_minor.reset();
      const CompileResult result = compile(binary, name, options);
      if (result.ok())
        EXPECT_NO_THROW(lowered(binary, options));
      else
        EXPECT_TRUE(is_documented_refusal(result.diagnostics.back().message)) << messages_of(result);
      if (level == OptimizationLevel::none) ++(result.ok() ? lowered_count : refused_count);
    }
  }
  testing::Test::RecordProperty("lowered", lowered_count);
  testing::Test::RecordProperty("refused", refused_count);
  EXPECT_GT(lowered_count, refused_count);
}

}  // namespace
}  // namespace hone::test
