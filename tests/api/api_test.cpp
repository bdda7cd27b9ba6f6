#include <gtest/gtest.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#endif

#include <cstring>
#include <memory>
#include <thread>

#include "hone/hone.h"
#include "hone/hone.hpp"

namespace {

constexpr std::string_view shader = R"(#version 310 es
#include <value.h>
layout(constant_id = 5) const int scale = 1;
layout(binding = 0) buffer Data { int result; };
void main() { result = VALUE * scale; })";

using COptions = std::unique_ptr<hone_options, decltype(&hone_options_destroy)>;
using CResult = std::unique_ptr<hone_result, decltype(&hone_result_destroy)>;

hone::CompileOptions with_header(const std::string& content) {
  hone::CompileOptions options;
  options.passthrough_is_error = true;
  options.include_callback = [content](const hone::IncludeRequest& request) -> std::optional<hone::IncludedFile> {
    if (request.name != "value.h" || request.includer != "a.comp" || request.quoted) return std::nullopt;
    return hone::IncludedFile{"virtual/value.h", content};
  };
  return options;
}

bool has_constant(std::span<const std::uint32_t> spirv, int value) {
  return hone::disassemble(spirv).value_or("").find("OpConstant %int " + std::to_string(value) + "\n") !=
         std::string::npos;
}

COptions c_options(const char* header) {
  COptions options(hone_options_create(), hone_options_destroy);
  const auto include = [](void* text, const char* name, const char*, bool, hone_include* answer) {
    if (text != nullptr) hone_include_set(answer, name, text, std::strlen(static_cast<const char*>(text)));
  };
  EXPECT_TRUE(hone_options_set_include_callback(options.get(), include, const_cast<char*>(header)));
  EXPECT_TRUE(hone_options_set_stage(options.get(), HONE_STAGE_COMPUTE));
  return options;
}

CResult c_compile(const COptions& options) {
  return {hone_compile(shader.data(), shader.size(), nullptr, options.get()), hone_result_destroy};
}

TEST(Compile, AModuleThatTripsTheValidatorIsADiagnostic) {
#ifdef __SANITIZE_ADDRESS__
  const __lsan::ScopedDisabler leaks;  // SPIRV-Tools frees nothing when an exception passes through it
#endif
  hone::CompileOptions options;
  options.vulkan_minor = 2;
  const hone::CompileResult result = hone::compile(R"(
    OpCapability Shader OpCapability VariablePointers OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main "main" OpExecutionMode %main LocalSize 1 1 1
    %void = OpTypeVoid %signature = OpTypeFunction %void %bool = OpTypeBool %true = OpConstantTrue %bool
    %main = OpFunction %void None %signature %entry = OpLabel
    %same = OpPtrEqual %bool %true %true OpReturn OpFunctionEnd)",
                                                   "a.spvasm", options);
  ASSERT_EQ(result.status, hone::Status::failed);
  EXPECT_TRUE(result.diagnostics.back().message.starts_with("invalid SPIR-V")) << result.diagnostics.back().message;
}

TEST(Compile, ServesIncludesFromTheCallback) {
  const hone::CompileResult result = hone::compile(shader, "a.comp", with_header("#define VALUE 41"));
  ASSERT_EQ(result.status, hone::Status::success);
  EXPECT_TRUE(has_constant(result.spirv, 41));
  EXPECT_EQ(result.included_files, std::vector<std::string>{"virtual/value.h"});
}

TEST(Compile, LocatesAnErrorInAnInclude) {
  const hone::CompileResult result = hone::compile(shader, "a.comp", with_header("\n#error stop"));
  ASSERT_FALSE(result.ok());
  EXPECT_TRUE(result.spirv.empty());
  const hone::Diagnostic& error = result.diagnostics.at(0);
  EXPECT_EQ(error.location.file, "virtual/value.h");
  EXPECT_EQ(error.location.line, 2U);
  EXPECT_EQ(error.source_line, "#error stop");
  EXPECT_EQ(error.included_from.at(0).line, 2U);
}

TEST(Compile, ReportsWhatACallbackThrows) {
  hone::CompileOptions options;
  options.include_callback = [](const hone::IncludeRequest&) -> std::optional<hone::IncludedFile> {
    throw std::runtime_error("archive is locked");
  };
  EXPECT_NE(hone::compile(shader, "a.comp", options).diagnostics.at(0).message.find("archive is locked"),
            std::string::npos);
}

TEST(Compile, RefusesAnUnknownTarget) {
  hone::CompileOptions options = with_header("#define VALUE 1");
  options.vulkan_minor = 99;
  EXPECT_EQ(hone::compile(shader, "a.comp", options).diagnostics.at(0).message, "unknown target Vulkan 1.99");
}

TEST(Compile, GivesEachThreadItsOwnResult) {
  std::vector<std::jthread> threads(6);
  for (int thread = 0; thread < 6; ++thread) {
    threads[thread] = std::jthread([thread] {
      for (int value = 100 * thread + 2; value < 100 * thread + 12; ++value) {
        const auto result = hone::compile(shader, "a.comp", with_header("#define VALUE " + std::to_string(value)));
        EXPECT_TRUE(has_constant(result.spirv, value));
      }
    });
  }
}

TEST(CApi, ParsesOnceAndSpecializesManyTimes) {
  const COptions options = c_options("#define VALUE BASE");
  ASSERT_TRUE(hone_options_add_define(options.get(), "BASE", "7"));
  const CResult compiled = c_compile(options);
  ASSERT_EQ(hone_result_status(compiled.get()), HONE_STATUS_SUCCESS);
  EXPECT_STREQ(hone_result_included_file(compiled.get(), 0), "value.h");

  hone_shader* parsed = hone_shader_create(hone_result_spirv(compiled.get()), hone_result_word_count(compiled.get()));
  for (const int scale : {3, 5}) {
    EXPECT_TRUE(hone_options_specialize(options.get(), 5, scale));
    const CResult variant(hone_shader_optimize(parsed, options.get()), hone_result_destroy);
    EXPECT_TRUE(has_constant({hone_result_spirv(variant.get()), hone_result_word_count(variant.get())}, 7 * scale));
  }
  hone_shader_destroy(parsed);
}

TEST(CApi, ReportsAMissingInclude) {
  const CResult result = c_compile(c_options(nullptr));
  EXPECT_EQ(hone_result_status(result.get()), HONE_STATUS_FAILED);
  EXPECT_EQ(hone_result_spirv(result.get()), nullptr);
  EXPECT_EQ(hone_result_diagnostic_severity(result.get(), 0), HONE_SEVERITY_ERROR);
  EXPECT_STREQ(hone_result_diagnostic_file(result.get(), 0), "shader");
  EXPECT_EQ(hone_result_diagnostic_line(result.get(), 0), 2U);
  EXPECT_NE(std::strstr(hone_result_diagnostic_message(result.get(), 0), "value.h"), nullptr);
  EXPECT_EQ(hone_result_diagnostic_message(result.get(), hone_result_diagnostic_count(result.get())), nullptr);
}

TEST(CApi, RefusesBadArguments) {
  const COptions options = c_options(nullptr);
  EXPECT_FALSE(hone_options_set_level(options.get(), HONE_LEVEL_MAX_ENUM));
  EXPECT_FALSE(hone_options_set_flag(options.get(), HONE_FLAG_MAX_ENUM, true));
  EXPECT_FALSE(hone_options_set_stage(options.get(), HONE_STAGE_MAX_ENUM));
  EXPECT_FALSE(hone_options_set_vulkan_minor(options.get(), 99));
  EXPECT_FALSE(hone_options_add_lowering(options.get(), "int128"));
  EXPECT_FALSE(hone_options_add_define(options.get(), nullptr, "1"));
  EXPECT_FALSE(hone_options_set_level(nullptr, HONE_LEVEL_SIZE));
  EXPECT_EQ(hone_result_status(nullptr), HONE_STATUS_FAILED);
  const CResult empty(hone_compile(nullptr, 10, nullptr, nullptr), hone_result_destroy);
  EXPECT_STREQ(hone_result_diagnostic_message(empty.get(), 0), "the input is empty");
}

}  // namespace
