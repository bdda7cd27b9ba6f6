// Runs each pass alone on its file in alone/, which shows the code before it and, after a line `=>`, after it.
//
// The code before may use the declarations of the prelude below, or declare the entry point itself. The code after
// leaves out those, types, constants and names, and numbers the values that have no name in the order of their
// appearance.
#include <gtest/gtest.h>

#include <spirv-tools/libspirv.hpp>

#include "base/files.hpp"
#include "base/text.hpp"
#include "hone/core.hpp"
#include "validate/validator.hpp"

namespace hone::test {
namespace {

using Lines = std::vector<std::string>;

const char* const prelude = R"(OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main"
OpExecutionMode %main LocalSize 1 1 1
%void = OpTypeVoid
%signature = OpTypeFunction %void
%bool = OpTypeBool
%uint = OpTypeInt 32 0
%v2uint = OpTypeVector %uint 2
%uint_0 = OpConstant %uint 0
%uint_1 = OpConstant %uint 1
%uint_2 = OpConstant %uint 2
%false = OpConstantFalse %bool
%true = OpConstantTrue %bool
%array = OpTypeArray %uint %uint_2
%private_uint = OpTypePointer Private %uint
%private_bool = OpTypePointer Private %bool
%private_array = OpTypePointer Private %array
%local_uint = OpTypePointer Function %uint
%local_array = OpTypePointer Function %array
%x = OpVariable %private_uint Private
%y = OpVariable %private_uint Private
%flag = OpVariable %private_bool Private)";

Lines lines_of(std::string_view text) {
  Lines lines;
  while (!text.empty())
    if (const std::string_view line = base::trim(base::take_line(text)); !line.empty() && line[0] != ';')
      lines.emplace_back(line);
  return lines;
}

// Puts the lines in SPIR-V's order of sections, and has each result keep its name.
std::string module_text(const Lines& code) {
  Lines lines = lines_of(prelude);
  const auto is_about_main = [](const std::string& line) {
    return line.find("%main \"main\"") != line.npos || line.starts_with("OpExecutionMode %main");
  };
  if (std::ranges::any_of(code, is_about_main)) std::erase_if(lines, is_about_main);
  lines.insert(lines.end(), code.begin(), code.end());
  for (const std::string& line : Lines(lines))
    if (const std::string id = line.substr(0, line.find(' ')); id[0] == '%' && line.find("OpString") == line.npos)
      lines.push_back("OpName " + id + " \"" + id.substr(1) + "\"");
  const Lines sections{"OpCapability", "OpMemoryModel", "OpEntryPoint", "OpExecutionMode",
                       "OpString",     "OpName",        "Decorate"};
  std::ranges::stable_sort(lines, {}, [&](const std::string& line) {
    return std::ranges::find_if(sections, [&](const std::string& word) { return line.find(word) != line.npos; });
  });
  return base::join(lines, "\n");
}

std::string shown_text(const std::vector<std::uint32_t>& spirv) {
  std::string text;
  spvtools::SpirvTools(SPV_ENV_VULKAN_1_1)
      .Disassemble(spirv, &text, SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES | SPV_BINARY_TO_TEXT_OPTION_NO_HEADER);
  const Lines given = lines_of(prelude);
  Lines numbered;
  std::string shown;
  for (const std::string& line : lines_of(text)) {
    const auto has = [&](const char* word) { return line.find(word) != line.npos; };
    if (std::ranges::count(given, line) || has("OpName") || has("OpType") || has("OpConstant")) continue;
    for (std::string word : base::split(line, ' ')) {
      if (word[0] == '%' && std::isdigit(static_cast<unsigned char>(word[1]))) {
        if (!std::ranges::count(numbered, word)) numbered.push_back(word);
        word = "%" + std::to_string(std::ranges::find(numbered, word) - numbered.begin() + 1);
      }
      shown += word + " ";
    }
    shown.back() = '\n';
  }
  return shown;
}

Options options_for(const std::string& pass) {
  Options options{.level = OptimizationLevel::performance, .passes = Lines(), .verify_each_pass = true};
  options.record_passes = true;
  if (std::ranges::count(pass_names(), pass)) options.passes = {pass};
  if (pass == "specialize") options.specializations = {{0, std::uint64_t{8}}};
  if (pass == "select_entry_point") options.entry_point = {"main", 5};
  if (pass == "lower_narrow_types") options.lower = {"int8"};
  if (pass == "lower_int64") options.lower = {"int64"};
  if (pass == "lower_float64") options.lower = {"float64"};
  if (pass == "lower_for_driver") options.tune = "radv";
  options.strip_debug = pass == "strip_debug";
  options.strip_unused_interface = pass == "strip_unused_interface";
  options.legalize_hlsl = pass == "legalize_hlsl";
  options.clamp_indices = pass == "clamp_indices";
  options.split_descriptor_arrays = pass == "split_descriptor_arrays";
  options.relaxed_to_half = pass == "relaxed_to_half";
  options.print_after = {pass};
  return options;
}

class Alone : public testing::TestWithParam<std::string_view> {};

TEST_P(Alone, GivesWhatItsFileShows) {
  const std::string pass(GetParam());
  const Lines lines = lines_of(base::read_file(HONE_SOURCE_DIR "/tests/ir/alone/" + pass + ".txt"));
  const auto arrow = std::ranges::find(lines, "=>");
  ASSERT_NE(arrow, lines.end());
  std::vector<std::uint32_t> input;
  const std::uint32_t minor = pass == "opt_uniform_subgroups" ? 1 : 0;
  const spvtools::SpirvTools tools(minor ? SPV_ENV_VULKAN_1_1 : SPV_ENV_VULKAN_1_0);
  ASSERT_TRUE(tools.Assemble(module_text({lines.begin(), arrow}), &input));
  const validation::Leniency leniency{.before_hlsl_legalization = pass == "legalize_hlsl"};
  if (const auto violation = validation::validate(input, minor, leniency)) FAIL() << "before: " << violation->message;

  const Result result = optimize(input, options_for(pass));
  ASSERT_EQ(result.status, Status::success) << result.diagnostics.at(0).message;
  if (const auto violation = validation::validate(result.spirv, minor)) FAIL() << "after: " << violation->message;
  for (const PassRecord& record : result.passes) EXPECT_EQ(record.made_progress, record.name == pass) << record.name;
  EXPECT_TRUE(result.printed_ir.starts_with("; after " + pass + "\n"));
  const std::string shown = shown_text(result.spirv);
  EXPECT_TRUE(lines_of(shown) == Lines(arrow + 1, lines.end())) << pass << " gives:\n" << shown << "<end>";
}

INSTANTIATE_TEST_SUITE_P(Passes, Alone, testing::ValuesIn(step_names()),
                         [](const auto& pass) { return std::string(pass.param); });

}  // namespace
}  // namespace hone::test
