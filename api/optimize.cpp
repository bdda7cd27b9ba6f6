#include "hone/core.hpp"

namespace hone {

struct ParsedShader::State {
  std::vector<std::uint32_t> spirv;
};

Result optimize(std::span<const std::uint32_t> spirv, const Options& options) {
  Result result;
  const bool fails = options.passthrough_is_error || !options.lower.empty();
  result.status = fails ? Status::failed : Status::passed_through;
  if (!fails) result.spirv.assign(spirv.begin(), spirv.end());
  Diagnostic& diagnostic = result.diagnostics.emplace_back();
  diagnostic.severity = fails ? Severity::error : Severity::warning;
  diagnostic.message = "this build has no optimizer";
  return result;
}

ParsedShader::ParsedShader(std::span<const std::uint32_t> spirv)
    : state_(std::make_shared<State>(State{{spirv.begin(), spirv.end()}})) {}
Result ParsedShader::optimize(const Options& options) const { return hone::optimize(state_->spirv, options); }
std::vector<std::string_view> pass_names() { return {}; }
std::vector<std::string_view> lowering_names() { return {"int64"}; }
std::string_view version() { return HONE_VERSION; }

}  // namespace hone
