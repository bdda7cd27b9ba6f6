#include <gtest/gtest.h>

#include <iostream>

#include "base/files.hpp"
#include "tests/random/generators.hpp"
#include "tests/random/interpreter.hpp"
#include "tests/random/run_shader.hpp"
#include "tests/random/soak.hpp"
#include "tests/tool_versions.hpp"

namespace hone::random {
namespace {

void expect_no_findings(Judge judge, std::uint64_t first_seed, std::uint64_t count) {
  Checker checker(judge);
  std::uint64_t unjudged = 0;
  for (std::uint64_t seed = first_seed; seed < first_seed + count; ++seed) {
    const Program program(seed);
    const auto finding = program.check(checker);
    if (!finding) continue;
    if (finding->blames_hone() || (finding->kind == "bad program" && test::has_current_tools()))
      FAIL() << program.explain(checker, *finding);
    std::cout << program.file_name() << ": " << finding->kind << ": " << finding->detail << '\n';
    ++unjudged;
  }
  EXPECT_LT(unjudged, test::has_current_tools() ? count / 20 : count / 2) << "the device can judge too few programs";
}

TEST(RandomPrograms, KeepTheirResultsOnTheDevice) { expect_no_findings(Judge::device, 0, 120); }
TEST(RandomPrograms, KeepTheirResultsInTheInterpreter) { expect_no_findings(Judge::interpreter, 1000, 600); }

TEST(RandomPrograms, ThatOnceFailedPass) {
  const std::string folder = HONE_SOURCE_DIR "/tests/random/regressions/";
  Checker checker(Judge::interpreter);
  const std::vector<std::string> names = base::list_files(folder);
  ASSERT_FALSE(names.empty());
  for (const std::string& name : names) {
    const std::string shader = base::read_input(folder + name);
    if (const auto finding = checker.check(shader, variants_for_saved(shader)))
      ADD_FAILURE() << name << " " << finding->flags << ": " << finding->kind << ": " << finding->detail;
  }
}

TEST(Reduction, KeepsWhatIsWantedAndLittleElse) {
  const auto has_switch = [](const std::string& program) { return program.find("switch") != std::string::npos; };
  for (std::uint64_t seed = 0;; ++seed) {
    Choices choices;
    Chooser chooser(choices, seed);
    const std::string program = generate_compute_glsl(chooser);
    if (!has_switch(program) || program.size() < 4000) continue;
    const std::string reduced = reduce(choices, generate_compute_glsl, has_switch);
    EXPECT_TRUE(has_switch(reduced));
    EXPECT_LT(reduced.size(), program.size() / 4) << reduced;
    EXPECT_TRUE(interpret(translate(reduced)));
    return;
  }
}

std::string shader_that_stores(const std::string& expression) {
  return "#version 460\n#pragma shader_stage(compute)\nlayout(local_size_x = 8) in;\n"
         "layout(binding = 1) buffer Words { uint words[]; };\nlayout(constant_id = 0) const uint tuned = 3;\n"
         "void main() { uint id = gl_LocalInvocationIndex, unset; words[id * 32u] = " +
         expression + "; }\n";
}

TEST(Interpreter, RefusesWhatIsUndefined) {
  EXPECT_EQ(interpret(translate(shader_that_stores("id + 7u")))->at(slot_words), 8U);
  for (const char* const expression : {"unset", "7u / id", "1u << id * 8u", "words[id + 256u]"})
    EXPECT_THROW(interpret(translate(shader_that_stores(expression))), std::runtime_error) << expression;
}

// Freezing a constant at another value stands in for a miscompile.
TEST(Checker, NoticesAChangedResult) {
  for (const Judge judge : {Judge::device, Judge::interpreter}) {
    Checker checker(judge);
    EXPECT_FALSE(checker.check(shader_that_stores("id + tuned"), {"-O --specialize=0=3"}));
    const auto finding = checker.check(shader_that_stores("id + tuned"), {"-O --specialize=0=4"});
    ASSERT_TRUE(finding);
    EXPECT_EQ(finding->kind, "mismatch");
  }
}

}  // namespace
}  // namespace hone::random
