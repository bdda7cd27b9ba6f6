#include "frontend/glsl/glslang_texts.hpp"

#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>
#include <glslang/SPIRV/disassemble.h>

#include <sstream>

#include "frontend/glsl/glsl_settings.hpp"

namespace hone::frontend {

std::string default_glsl_limits() { return GetDefaultTBuiltInResourceString(); }

std::string glslang_versions() {
  std::string spirv_version;
  glslang::GetSpirvVersion(spirv_version);
  const int generator = glslang::GetSpirvGeneratorVersion();
  std::ostringstream text;
  text << "Glslang Version: " << generator << ":" << glslang_version() << "\n"
       << "ESSL Version: " << glslang::GetEsslVersionString() << "\n"
       << "GLSL Version: " << glslang::GetGlslVersionString() << "\n"
       << "SPIR-V Version " << spirv_version << "\n"
       << "GLSL.std.450 Version 100, Revision 1\n"
       << "Khronos Tool ID " << glslang::GetKhronosToolId() << "\n"
       << "SPIR-V Generator Version " << generator << "\n"
       << "GL_KHR_vulkan_glsl version 100\n"
       << "ARB_GL_gl_spirv version 100\n";
  return text.str();
}

std::string readable_form(const spirv::Words& spirv) {
  std::ostringstream text;
  spv::Disassemble(text, spirv);
  return text.str();
}

}  // namespace hone::frontend
