// The library runs glslang on the caller's thread, and starts neither threads nor processes.

#include "api/compilation.hpp"
#include "frontend/glsl/glsl.hpp"
#include "hone/hone.hpp"

namespace hone {

CompileResult compile(std::string_view source, std::string_view name, const CompileOptions& options) {
  return api::compile(source, name, options, {frontend::run_glslang});
}

PreprocessResult preprocess(std::string_view source, std::string_view name, const CompileOptions& options) {
  return api::preprocess(source, name, options, {frontend::run_glslang});
}

}  // namespace hone
