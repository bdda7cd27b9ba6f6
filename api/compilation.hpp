// compile() and preprocess() for a program that does not link glslang.
#pragma once

#include <string_view>

#include "frontend/glsl/request.hpp"
#include "hone/hone.hpp"

namespace hone::api {

// What the caller lends to a compilation.
struct Host {
  frontend::GlslFront glslang;
  // Then a second thread validates the input.
  bool has_idle_core = false;
};

CompileResult compile(std::string_view source, std::string_view name, const CompileOptions& options, const Host& host);
PreprocessResult preprocess(std::string_view source, std::string_view name, const CompileOptions& options,
                            const Host& host);

// The rest of compile(), for a caller that has run glslang itself.
CompileResult finish_glsl(frontend::GlslOutput translated, std::string_view name, const CompileOptions& options);

}  // namespace hone::api
