#include "frontend/glsl/shader.hpp"

#include <glslang/SPIRV/GlslangToSpv.h>
#include <glslang/build_info.h>

#include <algorithm>
#include <utility>

#include "frontend/glsl/debug_repair.hpp"
#include "frontend/glsl/long_lists.hpp"
#include "spirv/stage.hpp"
#include "spirv/versions.hpp"

namespace hone::frontend {
namespace {

static_assert(spirv::stage_info(Stage::mesh).glslang_language == EShLangMesh);

// glslang keeps its tables of built-ins for the life of the process; they are what makes a second shader cheap.
EShLanguage start_glslang(Stage stage) {
  [[maybe_unused]] static const bool started = glslang::InitializeProcess();
  return to_glslang(stage);
}

// Names a protected member. No such object is ever made, since glslang is built without type information.
template <class Owner>
struct PoolOf : Owner {
  static constexpr auto member = &PoolOf::pool;
};

// Older versions of glslang lack these settings.
void set_program_options(auto& options, const ProgramRequest& program) {
  if (program.omits_source_text) options.emitNonSemanticShaderDebugSource = false;
  if constexpr (requires { options.compileOnly; }) options.compileOnly = program.has(Switch::no_link);
  if constexpr (requires { options.currentWorkingDirectory; }) {
    options.compilerSignature = "glslang";
    options.commandLineArguments = program.command_line.c_str();
    options.currentWorkingDirectory = program.current_folder.c_str();
  }
}

}  // namespace

EShLanguage to_glslang(Stage stage) { return static_cast<EShLanguage>(spirv::stage_info(stage).glslang_language); }

Shader::Shader(Stage stage, const SourceFile& file)
    : shader_(start_glslang(stage)),
      name_(file.name.c_str()),
      text_(file.text.data()),
      length_(static_cast<int>(file.text.size())) {
  shader_.setStringsWithLengthsAndNames(&text_, &length_, &name_, 1);
}

void Shader::set_vulkan_target(const GlslRequest& request) {
  std::uint32_t vulkan = request.vulkan_minor.value_or(spirv::required_vulkan_minor(request.spirv_minor.value_or(0)));
  const std::uint32_t spirv = request.spirv_minor.value_or(spirv::guaranteed_spirv_minor(vulkan));
#if GLSLANG_VERSION_MAJOR < 16
  vulkan = std::min(vulkan, 3U);  // Vulkan 1.4 changes nothing in GLSL
#endif
  shader_.setEnvInput(glslang::EShSourceGlsl, shader_.getStage(), glslang::EShClientVulkan, 100);
  shader_.setEnvClient(glslang::EShClientVulkan, static_cast<glslang::EShTargetClientVersion>(1U << 22 | vulkan << 12));
  shader_.setEnvTarget(glslang::EShTargetSpv, static_cast<glslang::EShTargetLanguageVersion>(1U << 16 | spirv << 8));
  if (request.relaxed_rules) shader_.setEnvInputVulkanRulesRelaxed();
}

// glslang does not export the function that sets a thread's pool, but linking calls it, and nothing links quickly.
void Shader::reclaim_thread() {
  glslang::TProgram nothing;
  glslang::TPoolAllocator*& pool = nothing.*PoolOf<glslang::TProgram>::member;
  glslang::TPoolAllocator* const own = std::exchange(pool, shader_.*PoolOf<glslang::TShader>::member);
  nothing.link(EShMsgDefault);
  pool = own;
}

Generated generate_spirv(const glslang::TIntermediate& code, const GlslRequest& request,
                         std::span<const SourceFile* const> files) {
  glslang::SpvOptions options;
  options.disableOptimizer = true;
  options.generateDebugInfo = request.debug_info || request.source_debug_info;
  options.emitNonSemanticShaderDebugInfo = request.source_debug_info;
  options.emitNonSemanticShaderDebugSource = request.source_debug_info;
  if (request.program) set_program_options(options, *request.program);
  spv::SpvBuildLogger logger;
  Generated generated;
  glslang::GlslangToSpv(code, generated.spirv, &logger, &options);
  generated.log = logger.getAllMessages();
  if (has_overlong_instruction(generated.spirv)) {
    generated.spirv.clear();
  } else if (request.source_debug_info) {
    generated.spirv = repair_debug_info(generated.spirv, files);
  }
  return generated;
}

}  // namespace hone::frontend
