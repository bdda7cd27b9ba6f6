// The steps of glslang that every kind of request takes.
#pragma once

#include <glslang/Public/ShaderLang.h>

#include <span>
#include <string>

#include "frontend/glsl/request.hpp"

namespace hone::frontend {

EShLanguage to_glslang(Stage stage);

class Shader {
 public:
  // The file must outlive it.
  Shader(Stage stage, const SourceFile& file);

  glslang::TShader& operator*() { return shader_; }
  glslang::TShader* operator->() { return &shader_; }

  void set_vulkan_target(const GlslRequest& request);
  // Messages then give the file as "0".
  void forget_name() { shader_.setStringsWithLengthsAndNames(&text_, &length_, nullptr, 1); }

  // glslang allocates from a pool that each thread has one pointer to, and that any other use of glslang on this thread
  // leaves dangling. This points it at this shader's pool again.
  void reclaim_thread();

 private:
  glslang::TShader shader_;
  const char* name_;
  const char* text_;
  int length_;
};

struct Generated {
  spirv::Words spirv;  // empty where an instruction is too long for SPIR-V
  std::string log;
};

// Mends what is known to be wrong with glslang's debug information. `files` are those that were compiled.
Generated generate_spirv(const glslang::TIntermediate& code, const GlslRequest& request,
                         std::span<const SourceFile* const> files);

}  // namespace hone::frontend
