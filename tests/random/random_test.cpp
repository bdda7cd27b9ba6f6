#include <gtest/gtest.h>

#include <iostream>

#include "base/files.hpp"
#include "tests/random/generators.hpp"
#include "tests/random/interpreter/interpreter.hpp"
#include "tests/random/soak.hpp"
#include "tests/random/translate.hpp"
#include "tests/tool_versions.hpp"

namespace hone::random {
namespace {

void expect_no_findings(Judge judge, std::uint64_t first_seed, std::uint64_t count) {
  Checker checker(judge);
  std::uint64_t unjudged = 0;
  for (std::uint64_t seed = first_seed; seed < first_seed + count; ++seed) {
    const Program program(seed, checker);
    const auto finding = program.check();
    if (!finding) continue;
    if (finding->blames_hone() || (finding->kind == "bad program" && test::has_current_tools()))
      FAIL() << program.explain(*finding);
    std::cout << program.file_name() << ": " << finding->kind << ": " << finding->detail << '\n';
    ++unjudged;
  }
  EXPECT_LE(unjudged, test::has_current_tools() ? count / 20 : count / 2) << "the device can judge too few programs";
}

TEST(RandomPrograms, KeepTheirResultsOnTheDevice) { expect_no_findings(Judge::device, 0, 100); }
TEST(RandomPrograms, KeepTheirResultsInTheInterpreter) { expect_no_findings(Judge::interpreter, 1000, 700); }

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
  const Generator generate = [](Chooser& choose) { return generate_glsl(choose, {}); };
  for (std::uint64_t seed = 0;; ++seed) {
    Choices choices;
    Chooser chooser(choices, seed);
    const std::string program = generate(chooser);
    if (!has_switch(program) || program.size() < 4000) continue;
    const std::string reduced = reduce(choices, generate, has_switch);
    EXPECT_TRUE(has_switch(reduced));
    EXPECT_LT(reduced.size(), program.size() / 4) << reduced;
    EXPECT_NO_THROW(interpret(translate(reduced)));
    return;
  }
}

std::string shader_that_stores(const std::string& expression) {
  return "#version 460\n#pragma shader_stage(compute)\n#extension GL_KHR_shader_subgroup_arithmetic : require\n"
         "#extension GL_KHR_shader_subgroup_ballot : require\nlayout(local_size_x = 8) in;\n"
         "layout(binding = 1) buffer Words { uint words[]; };\nlayout(constant_id = 0) const uint tuned = 3;\n"
         "void main() { uint id = gl_LocalInvocationIndex, unset; words[id * 32u] = " +
         expression + "; }\n";
}

TEST(Interpreter, RefusesWhatIsUndefined) {
  EXPECT_EQ(interpret(translate(shader_that_stores("id + 7u"))).at(slot_words), 8U);
  for (const char* const expression : {"unset", "7u / id", "1u << id * 8u", "words[id + 256u]"})
    EXPECT_THROW(interpret(translate(shader_that_stores(expression))), std::runtime_error) << expression;
}

TEST(Interpreter, CombinesTheInvocationsThatRunTogether) {
  const auto stored_by = [](const std::string& expression, std::uint32_t subgroup_size) {
    const Outcome words = interpret(translate(shader_that_stores(expression)), {.subgroup_size = subgroup_size});
    Outcome stored(invocations);
    for (std::size_t id = 0; id < invocations; ++id) stored[id] = words[id * slot_words];
    return stored;
  };
  EXPECT_EQ(stored_by("subgroupExclusiveAdd(id)", 8), (Outcome{0, 0, 1, 3, 6, 10, 15, 21}));
  EXPECT_EQ(stored_by("subgroupExclusiveAdd(id)", 4), (Outcome{0, 0, 1, 3, 0, 4, 9, 15}));
  EXPECT_EQ(stored_by("id % 2u == 0u ? subgroupBallot(true).x : subgroupMax(id)", 4),
            (Outcome{5, 3, 5, 3, 5, 7, 5, 7}));
  EXPECT_EQ(stored_by("0u; for (uint n = 0u; n < id; ++n) words[id * 32u] += subgroupAdd(1u)", 8),
            (Outcome{0, 7, 13, 18, 22, 25, 27, 28}));
}

std::string fragment_shader(const std::string& statements) {
  return R"(#version 460
#pragma shader_stage(fragment)
#extension GL_EXT_demote_to_helper_invocation : require
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_buffer_reference_uvec2 : require
layout(location = 0) out uvec4 color;
layout(binding = 1) buffer Words { uint words[]; };
layout(binding = 3) uniform Extras { uvec2 address; };
layout(binding = 4, r32ui) uniform uimage2D picture;
layout(binding = 8) uniform utexture2D pages[2];
layout(binding = 9) uniform sampler nearest;
layout(push_constant) uniform Pushed { uint counts[4]; };
layout(buffer_reference, buffer_reference_align = 16) buffer Quad { uvec4 all; };
void main() { uint id = uint(gl_FragCoord.x) + 4u * uint(gl_FragCoord.y); color = uvec4(0); )" +
         statements + "}\n";
}

TEST(Interpreter, RefusesWhatAnInvocationMayNotDoAlone) {
  // Each pair differs in what makes the second undefined.
  const std::pair<const char*, const char*> cases[] = {
      {"if (id < 8u) color.x = uint(dFdxFine(id));", "if (id < 4u) color.x = uint(dFdxFine(id));"},
      {"if (id == 1u) demote; color.x = uint(dFdxFine(id));", "if (id == 1u) discard; color.x = uint(dFdxFine(id));"},
      {"for (uint n = 0u; n < 2u; ++n) color.x = uint(dFdxFine(id));",
       "for (uint n = 0u; n <= id; ++n) color.x = uint(dFdxFine(id));"},
      {"color = texelFetch(usampler2D(pages[id / 8u], nearest), ivec2(0), 0);",
       "color = texelFetch(usampler2D(pages[id / 4u], nearest), ivec2(0), 0);"},
      {"color.x = counts[id / 8u];", "color.x = counts[id / 4u];"},
      {"color = imageLoad(picture, ivec2(3, id));", "color = imageLoad(picture, ivec2(4, id));"},
      {"color = Quad(address + uvec2(16, 0)).all;", "color = Quad(address + uvec2(8, 0)).all;"}};
  for (const auto& [right, wrong] : cases) {
    EXPECT_NO_THROW(interpret(translate(fragment_shader(right)))) << right;
    EXPECT_THROW(interpret(translate(fragment_shader(wrong))), std::runtime_error) << wrong;
  }
}

TEST(Interpreter, DropsTheStoresOfHelpers) {
  const Outcome words = interpret(translate(fragment_shader("if (id == 1u) demote; words[id * 32u + 20u] = 9u;")));
  for (std::uint32_t id = 0; id < invocations; ++id) EXPECT_EQ(words[id * slot_words + 20], id == 1 || id == 7 ? 0 : 9);
}

TEST(Checker, AllowsAnEstimateItsToleranceAndNoMore) {
  const std::string shader = shader_that_stores("0u; words[id * 32u + 24u] = floatBitsToUint(1024.0 + tuned)");
  Checker checker(Judge::interpreter);
  EXPECT_TRUE(checker.check(shader, {"-O --specialize=0=4"}));
  EXPECT_FALSE(checker.check(shader + "// Estimates\n", {"-O --specialize=0=4"}));
  EXPECT_TRUE(checker.check(shader + "// Estimates\n", {"-O --specialize=0=6"}));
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
