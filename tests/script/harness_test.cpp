// A faulty stand-in for Hone shows that the harness catches each kind of fault and blames the right party.
#include "runtime/script/harness/harness.hpp"

#include <gtest/gtest.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "base/files.hpp"
#include "runtime/checker/checker.hpp"

namespace hone::script {
namespace {

constexpr std::uint32_t marker = 0x3f4ccccd;  // 0.8
constexpr std::uint32_t passes_per_shader = 21;

// The second shader stores the marker, to a buffer and to a pixel.
std::string script_with(const std::string& expectations) {
  return R"(#!amber
SHADER vertex first PASSTHROUGH
SHADER compute second GLSL
#version 310 es
layout(binding = 0) buffer B { highp float value; };
layout(binding = 1, rgba8) writeonly uniform highp image2D picture;
void main() { value = 0.8; imageStore(picture, ivec2(0), vec4(0.8)); }
END
BUFFER b DATA_TYPE float DATA 0 END
IMAGE picture FORMAT R8G8B8A8_UNORM DIM_2D WIDTH 1 HEIGHT 1
PIPELINE compute p
ATTACH second
BIND BUFFER b AS storage DESCRIPTOR_SET 0 BINDING 0
BIND BUFFER picture AS storage_image DESCRIPTOR_SET 0 BINDING 1
END
RUN p 1 1 1
)" + expectations;
}

// Runs numbered passes, of which one does `harm` to a module with the marker.
Compiler faulty_in_pass(std::uint32_t guilty, const std::function<void(CompileResult&)>& harm) {
  return [=](std::string_view source, std::string_view name, const CompileOptions& options) {
    CompileOptions plain;
    plain.level = OptimizationLevel::none;
    CompileResult result = compile(source, name, plain);
    const std::uint32_t count = std::min(passes_per_shader, options.pass_limit.value_or(passes_per_shader));
    for (std::uint32_t pass = 1; pass <= count; ++pass) result.passes.push_back({"pass" + std::to_string(pass)});
    if (count >= guilty && std::ranges::count(result.spirv, marker)) harm(result);
    return result;
  };
}

void miscompile(CompileResult& result) { std::ranges::replace(result.spirv, marker, 0x3f000000U); }

class HarnessTest : public testing::Test {
 protected:
  void TearDown() override { std::filesystem::remove(path_); }

  TestResult run(const std::string& expectations = "EXPECT b IDX 0 EQ 0.8") {
    std::ofstream(path_) << script_with(expectations);
    return run_tests(std::span(&path_, 1), settings).results.at(0);
  }

  Settings settings;

 private:
  std::string path_ = testing::TempDir() + "hone-harness-" + std::to_string(getpid()) + ".amber";
};

TEST_F(HarnessTest, BisectsAMiscompileToItsPassAndShader) {
  settings.compiler = faulty_in_pass(12, miscompile);
  settings.bisect = true;
  const TestResult result = run();
  EXPECT_EQ(result.verdict, Verdict::failed);
  EXPECT_EQ(result.fault, Fault::hone);
  EXPECT_EQ(result.line, 17U);
  EXPECT_EQ(result.guilty_pass, "pass12");
  EXPECT_EQ(result.guilty_shader, "second");
}

TEST_F(HarnessTest, ACheckNamesThePassAndLeavesAScriptThatOnlyTheFaultFails) {
  const std::string folder = testing::TempDir() + "hone-check-" + std::to_string(getpid());
  const std::string shader = folder + "/a.frag";
  std::filesystem::create_directory(folder);
  std::ofstream(shader) << "#version 450\nlayout(location = 0) in vec2 v;\nlayout(location = 0) out vec2 colour;\n"
                           "void main() { colour = v * 0.8; }\n";
  settings = {.compiler = faulty_in_pass(12, miscompile),
              .bisect = true,
              .image_folder = folder,
              .write_file = base::write_output};
  const TestResult result = checker::check_shaders(std::span(&shader, 1), {settings}, {}, {}).results.at(0);
  EXPECT_EQ(result.fault, Fault::hone) << result.message;
  EXPECT_EQ(result.guilty_pass, "pass12");

  const std::span script(&result.reproducer, 1);
  EXPECT_EQ(run_tests(script, settings).results.at(0).guilty_pass, "pass12");
  EXPECT_EQ(run_tests(script, {}).results.at(0).verdict, Verdict::passed);
  std::filesystem::remove_all(folder);
}

TEST_F(HarnessTest, BlamesNoPassWhereNoneIsNeededToFail) {
  settings.compiler = faulty_in_pass(0, miscompile);
  settings.bisect = true;
  const TestResult result = run();
  EXPECT_EQ(result.guilty_pass, "");
  EXPECT_TRUE(result.bisect_note.starts_with("it fails with no optimization")) << result.bisect_note;
}

TEST_F(HarnessTest, NativeRunsLeaveTheCompilerOut) {
  settings.compiler = faulty_in_pass(0, miscompile);
  settings.native = true;
  EXPECT_EQ(run().verdict, Verdict::passed);
}

TEST_F(HarnessTest, ADriverFaultHidesNoEarlierFaultOfHone) {
  settings.compiler = faulty_in_pass(1, miscompile);
  EXPECT_EQ(run("EXPECT b IDX 0 EQ 0.8\nEXPECT b IDX 0 EQ 9").fault, Fault::hone);
  EXPECT_EQ(run("EXPECT b IDX 0 EQ 9\nEXPECT b IDX 0 EQ 0.8").fault, Fault::driver);
}

TEST_F(HarnessTest, AToleranceOfOneHidesNoMiscompile) {
  EXPECT_EQ(run("EXPECT picture IDX 0 0 SIZE 1 1 EQ_RGB 9 9 9 TOLERANCE 1").verdict, Verdict::passed);
  settings.compiler = faulty_in_pass(1, miscompile);
  EXPECT_EQ(run("EXPECT picture IDX 0 0 SIZE 1 1 EQ_RGB 204 204 204 TOLERANCE 1").fault, Fault::hone);
}

TEST_F(HarnessTest, PassingAShaderThroughFails) {
  settings.compiler = faulty_in_pass(1, [](CompileResult& result) {
    result.status = Status::passed_through;
    result.diagnostics = {{Severity::warning, "too hard"}};
  });
  const TestResult result = run();
  EXPECT_EQ(result.verdict, Verdict::failed);
  EXPECT_EQ(result.fault, Fault::hone);
  EXPECT_EQ(result.message, "shader second: too hard");
}

TEST_F(HarnessTest, LoweringMustLeaveNoInt64) {
  settings.options.lower = {"int64"};
  settings.compiler =
      faulty_in_pass(1, [](CompileResult& result) { result.spirv.insert(result.spirv.begin() + 5, {0x20011, 11}); });
  const TestResult result = run();
  EXPECT_EQ(result.fault, Fault::hone);
  EXPECT_NE(result.message.find("Int64"), std::string::npos) << result.message;
}

TEST_F(HarnessTest, ACrashOfTheCompilerIsItsOwnFault) {
  settings.compiler = faulty_in_pass(3, [](CompileResult&) { std::_Exit(9); });
  settings.bisect = true;
  const TestResult result = run();
  EXPECT_EQ(result.fault, Fault::hone);
  EXPECT_EQ(result.message, "crashed with exit status 9 before anything ran on the device");
  EXPECT_EQ(result.bisect_note, "Hone stops in pass number 24, the one after pass2");
}

}  // namespace
}  // namespace hone::script
