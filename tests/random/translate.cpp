#include "tests/random/translate.hpp"

#include <algorithm>
#include <cstring>
#include <stdexcept>

#include "api/assembly.hpp"
#include "base/text.hpp"
#include "frontend/assembly.hpp"
#include "frontend/glsl/glsl.hpp"
#include "spirv/instructions.hpp"
#include "validate/validator.hpp"

namespace hone::random {
namespace {

using spirv::Op;
using Words = std::vector<std::uint32_t>;

constexpr std::uint32_t vulkan_minor = 2;

// glslang makes only one. Both names take two words.
Words with_second_entry_point(const Words& module) {
  std::uint32_t second = 0;
  for (const spirv::RawInstruction in : spirv::Instructions(module))
    if (in.op() == Op::Name && in.string_at(1) == "second(") second = in[0];
  Words result(module.begin(), module.begin() + spirv::header_words);
  for (const spirv::RawInstruction in : spirv::Instructions(module)) {
    if (in.op() == Op::FunctionCall && in[2] == second) continue;
    result.insert(result.end(), in.words.begin(), in.words.end());
    if (in.op() != Op::EntryPoint && in.op() != Op::ExecutionMode) continue;
    Words copy(in.words.begin(), in.words.end());
    copy[in.op() == Op::EntryPoint ? 2 : 1] = second;
    if (in.op() == Op::EntryPoint) std::memcpy(&copy[3], "second\0", 8);
    result.insert(result.end(), copy.begin(), copy.end());
  }
  return result;
}

}  // namespace

std::vector<std::string> noted(const std::string& program, std::string_view label) {
  std::size_t start = program.find(" " + std::string(label) + ": ");
  if (start == std::string::npos) return {};
  start += label.size() + 3;
  return base::split(program.substr(start, program.find('\n', start) - start), ' ');
}

Words translate(const std::string& program) {
  const auto has = [&](std::string_view label, std::string_view word) {
    return std::ranges::count(noted(program, label), word) != 0;
  };
  CompileOptions options;
  options.vulkan_minor = vulkan_minor;
  options.spirv_minor = has("Version", "1.3") ? 3 : 5;
  options.debug_info = has("Debug", "-g");
  options.source_debug_info = has("Debug", "-gVS");
  CompileResult result;
  if (frontend::is_assembly(program))
    result.spirv = api::assemble(program, "program", options, result.diagnostics).value_or(Words());
  else
    result = frontend::compile_glsl(program, "program", options);
  for (const Diagnostic& diagnostic : result.diagnostics)
    if (diagnostic.severity == Severity::error)
      throw std::invalid_argument("line " + std::to_string(diagnostic.location.line) + ": " + diagnostic.message);
  return has("Entry points", "second") ? with_second_entry_point(result.spirv) : result.spirv;
}

std::optional<std::string> find_invalid(std::span<const std::uint32_t> spirv) {
  const auto violation = validation::validate(spirv, vulkan_minor);
  return violation ? std::optional(violation->message) : std::nullopt;
}

std::uint32_t stage_of(std::span<const std::uint32_t> spirv) {
  for (const spirv::RawInstruction in : spirv::Instructions(spirv))
    if (in.op() == Op::EntryPoint) return in[0];
  throw std::invalid_argument("the module has no entry point");
}

}  // namespace hone::random
