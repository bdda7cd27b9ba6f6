// The library runs glslang on the caller's thread, and starts neither threads nor processes.

#include <stdexcept>

#include "api/compilation.hpp"
#include "api/library_call.hpp"
#include "frontend/glsl/glsl.hpp"
#include "hone/hone.hpp"

namespace hone {
namespace {

template <class Output>
Output call(auto function, std::string_view source, std::string_view name, const CompileOptions& options) try {
  const api::LibraryCall call;
  return function(source, name, options, api::Host{frontend::run_glslang});
} catch (const std::invalid_argument& error) {
  Output output;
  base::add_error(output.diagnostics, name, error.what());
  return output;
}

}  // namespace

CompileResult compile(std::string_view source, std::string_view name, const CompileOptions& options) {
  return call<CompileResult>(api::compile, source, name, options);
}

PreprocessResult preprocess(std::string_view source, std::string_view name, const CompileOptions& options) {
  return call<PreprocessResult>(api::preprocess, source, name, options);
}

}  // namespace hone
