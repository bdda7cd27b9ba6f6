#include "api/library_call.hpp"

#include <stdexcept>

#include "base/diagnostics.hpp"
#include "frontend/assembly.hpp"
#include "validate/validator.hpp"

namespace hone::api {
namespace {

constexpr std::string_view smallest_shader = R"(OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint Vertex %main "main"
%void = OpTypeVoid
%signature = OpTypeFunction %void
%main = OpFunction %void None %signature
%entry = OpLabel
OpReturn
OpFunctionEnd)";

// The validator makes static tables when it first runs, and a guard protects only those that are older than it is.
bool make_tables() {
  static const bool are_made = [] {
    const base::ExitGuard guard;
    base::Diagnostics diagnostics;
    const auto spirv = guard.is_too_late() ? std::nullopt : frontend::assemble(smallest_shader, "", diagnostics);
    return spirv && !validation::validate(*spirv, std::nullopt);
  }();
  return are_made;
}

}  // namespace

LibraryCall::LibraryCall() : has_made_tables_(make_tables()) {
  if (guard_.is_too_late()) throw std::invalid_argument("the process is exiting");
}

}  // namespace hone::api
