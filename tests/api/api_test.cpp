#include <gtest/gtest.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#endif

#include <cstring>
#include <memory>
#include <span>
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

std::string c_listing(const CResult& compiled) {
  const CResult listing(hone_disassemble(hone_result_spirv(compiled.get()), hone_result_word_count(compiled.get())),
                        hone_result_destroy);
  const char* text = hone_result_text(listing.get());
  return text != nullptr ? text : "";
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

TEST(Optimize, TakesWordsInEveryFormThatASpanDoes) {
  const std::vector<std::uint32_t> words = hone::compile(shader, "a.comp", with_header("#define VALUE 1")).spirv;
  const hone::Result expected = hone::optimize(words);
  ASSERT_TRUE(expected.ok());
  EXPECT_EQ(hone::optimize(std::span(words)).spirv, expected.spirv);
  EXPECT_EQ(hone::optimize({words.data(), words.size()}).spirv, expected.spirv);
  EXPECT_EQ(hone::optimize({words.begin(), words.end()}).spirv, expected.spirv);
  const std::uint32_t too_short[] = {words[0], words[1]};
  EXPECT_FALSE(hone::optimize(too_short).ok());
  EXPECT_FALSE(hone::optimize({}).ok());
}

TEST(CApi, PreprocessesAndDisassembles) {
  const COptions options = c_options("#define VALUE 41");
  const CResult text(hone_preprocess(shader.data(), shader.size(), nullptr, options.get()), hone_result_destroy);
  EXPECT_NE(std::strstr(hone_result_text(text.get()), "41 * scale"), nullptr);
  EXPECT_STREQ(hone_result_included_file(text.get(), 0), "value.h");

  const CResult compiled = c_compile(options);
  EXPECT_EQ(hone_result_text(compiled.get()), nullptr);
  EXPECT_NE(c_listing(compiled).find("OpConstant %int 41"), std::string::npos);
  const CResult garbage(hone_disassemble(hone_result_spirv(compiled.get()), 3), hone_result_destroy);
  EXPECT_EQ(hone_result_status(garbage.get()), HONE_STATUS_FAILED);
  EXPECT_EQ(hone_result_diagnostic_count(garbage.get()), 1U);
}

TEST(CApi, TakesTheFrontEndsSettings) {
  const COptions options = c_options("#define VALUE gl_MaxDrawBuffers");
  ASSERT_TRUE(hone_options_set_limits(options.get(), "MaxDrawBuffers 23"));
  ASSERT_TRUE(hone_options_specialize_text(options.get(), 5, "-2"));
  ASSERT_TRUE(hone_options_add_stage_binding_base(options.get(), HONE_STAGE_COMPUTE, HONE_RESOURCE_STORAGE_BUFFER, 30));
  ASSERT_TRUE(hone_options_add_stage_binding_base(options.get(), HONE_STAGE_VERTEX, HONE_RESOURCE_STORAGE_BUFFER, 9));
  const std::string listing = c_listing(c_compile(options));
  EXPECT_NE(listing.find("OpConstant %int -46"), std::string::npos) << listing;
  EXPECT_NE(listing.find("Binding 30"), std::string::npos) << listing;

  ASSERT_TRUE(hone_options_set_entry_point(options.get(), "other", 5));
  EXPECT_EQ(hone_result_status(c_compile(options).get()), HONE_STATUS_FAILED);
  ASSERT_TRUE(hone_options_set_entry_point(options.get(), nullptr, 0));
  EXPECT_EQ(hone_result_status(c_compile(options).get()), HONE_STATUS_SUCCESS);
}

TEST(CApi, LowersWhatTheDeviceLacks) {
  const COptions options = c_options(
      "#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require\n#define VALUE int(int64_t(result) * result "
      ">> 32)");
  ASSERT_TRUE(hone_options_set_glsl_standard(options.get(), "450core"));
  const char* const features[] = {"shaderInt64"};
  for (const std::size_t count : {0, 1}) {
    ASSERT_TRUE(hone_options_set_device_features(options.get(), features, count));
    const std::string listing = c_listing(c_compile(options));
    EXPECT_NE(listing.find("OpStore"), std::string::npos);
    EXPECT_EQ(listing.find("OpCapability Int64") != std::string::npos, count == 1);
  }
}

TEST(CApi, RunsAndRecordsChosenPasses) {
  const COptions options = c_options("#define VALUE 1");
  const char* const passes[] = {"opt_simplify", "opt_dead_code", "specialize"};
  EXPECT_FALSE(hone_options_set_passes(options.get(), passes, 3));
  ASSERT_TRUE(hone_options_set_passes(options.get(), passes, 2));
  ASSERT_TRUE(hone_options_disable_pass(options.get(), "opt_simplify"));
  ASSERT_TRUE(hone_options_add_print_after(options.get(), "opt_dead_code"));
  ASSERT_TRUE(hone_options_set_flag(options.get(), HONE_FLAG_RECORD_PASSES, true));
  const CResult result = c_compile(options);
  EXPECT_STREQ(hone_result_pass_name(result.get(), 0), "opt_dead_code");
  EXPECT_FALSE(hone_result_pass_is_required(result.get(), 0));
  EXPECT_TRUE(std::string_view(hone_result_printed_ir(result.get())).starts_with("; after opt_dead_code"));
  EXPECT_EQ(hone_pass_name(0), hone::pass_names()[0]);
  EXPECT_EQ(hone_pass_name(hone::pass_names().size()), nullptr);
}

TEST(CApi, LocatesAnErrorInAnInclude) {
  const CResult result = c_compile(c_options("\n\n#error stop"));
  EXPECT_STREQ(hone_result_diagnostic_source_line(result.get(), 0), "#error stop");
  std::uint32_t line = 0;
  EXPECT_STREQ(hone_result_diagnostic_includer(result.get(), 0, 0, &line), "shader");
  EXPECT_EQ(line, 2U);
  EXPECT_EQ(hone_result_diagnostic_includer(result.get(), 0, 1, nullptr), nullptr);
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
  EXPECT_FALSE(hone_options_set_tune(options.get(), "no such driver"));
  EXPECT_TRUE(hone_options_set_tune(options.get(), hone_tuning_name(0)));
  EXPECT_FALSE(hone_options_add_define(options.get(), nullptr, "1"));
  EXPECT_FALSE(hone_options_set_level(nullptr, HONE_LEVEL_SIZE));
  EXPECT_EQ(hone_result_status(nullptr), HONE_STATUS_FAILED);
  const CResult empty(hone_compile(nullptr, 10, nullptr, nullptr), hone_result_destroy);
  EXPECT_STREQ(hone_result_diagnostic_message(empty.get(), 0), "the input is empty");
}

}  // namespace
