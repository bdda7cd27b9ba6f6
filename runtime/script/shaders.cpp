#include "runtime/script/shaders.hpp"

#include <algorithm>
#include <filesystem>
#include <spirv/unified1/spirv.hpp>

#include "api/assembly.hpp"
#include "base/text.hpp"
#include "frontend/assembly.hpp"
#include "frontend/glsl/glsl.hpp"
#include "spirv/instructions.hpp"
#include "validate/validator.hpp"

namespace hone::script {
namespace {

using spirv::Words;

class Translator {
 public:
  Translator(const Shader& shader, const std::string& script_path)
      : shader_(shader),
        path_(shader.file.empty() ? script_path
                                  : std::filesystem::path(script_path).replace_filename(shader.file).string()) {}

  [[nodiscard]] Words run() const {
    if (shader_.language == Language::binary) return validated(spirv::words_from_bytes(shader_.source));
    const std::string text = base::decode_text(shader_.source);
    if (shader_.spirv_minor) return validated(from_text(text, *shader_.spirv_minor));

    std::vector<ScriptError> errors;
    for (std::uint32_t minor = 0; minor <= spirv::newest_spirv_minor; ++minor) {
      try {
        return validated(from_text(text, minor));
      } catch (const ScriptError& error) {
        errors.push_back(error);
      }
    }
    // What is wrong with the shader, rather than with a version, comes up most often.
    throw ScriptError(*std::ranges::max_element(errors, {}, [&](const ScriptError& error) {
      return std::ranges::count(errors, std::string_view(error.what()), &ScriptError::what);
    }));
  }

  // `line` counts within the source, and is 0 where unknown.
  [[nodiscard]] ScriptError error(const std::string& message, std::uint32_t line = 0,
                                  const std::string& file = {}) const {
    const bool is_inline = shader_.file.empty() && (file.empty() || file == path_);
    const std::string place =
        is_inline || line == 0 ? "" : (file.empty() ? path_ : file) + ":" + std::to_string(line) + ": ";
    return {shader_.line + (is_inline ? line : 0), "shader " + shader_.name + ": " + place + message};
  }

 private:
  [[nodiscard]] Words from_text(const std::string& text, std::uint32_t spirv_minor) const {
    CompileOptions options;
    options.spirv_minor = spirv_minor;
    CompileResult result;
    if (shader_.language == Language::glsl) {
      options.stage = shader_.stage->stage;
      result = frontend::compile_glsl(text, path_, options);
    } else {
      result.spirv = api::assemble(text, path_, options, result.diagnostics).value_or(Words());
    }
    const auto first = std::ranges::find(result.diagnostics, Severity::error, &Diagnostic::severity);
    if (first == result.diagnostics.end()) return std::move(result.spirv);
    if (first->message.find("extension not supported") != std::string::npos) {
      throw Unsupported("a glslang that knows " + first->message.substr(first->message.rfind(' ') + 1));
    }
    throw error(first->message, first->location.line, first->location.file);
  }

  [[nodiscard]] Words validated(Words spirv) const {
    const std::optional<validation::Violation> violation = validation::validate(spirv, std::nullopt);
    if (!violation) return spirv;
    if (violation->is_outside_grammar) throw Unsupported("a newer SPIRV-Tools (" + violation->message + ")");
    const bool has_lines = shader_.language == Language::assembly;
    throw error("invalid SPIR-V: " + violation->message,
                has_lines ? frontend::line_of_instruction(shader_.source, violation->instruction) : 0);
  }

  const Shader& shader_;
  std::string path_;
};

}  // namespace

Words translate(const Shader& shader, const std::string& script_path) {
  const Translator translator(shader, script_path);
  try {
    if (!shader.clamps_indices) return translator.run();
    Result clamped = optimize(translator.run(), {.level = OptimizationLevel::none, .clamp_indices = true});
    if (!clamped.ok()) throw std::invalid_argument(clamped.diagnostics.back().message);
    return std::move(clamped.spirv);
  } catch (const std::invalid_argument& error) {
    throw translator.error(error.what());
  }
}

bool declares_capability(std::span<const std::uint32_t> spirv, std::uint32_t capability) {
  for (const spirv::RawInstruction instruction : spirv::Instructions(spirv)) {
    if (instruction.opcode() != spv::OpCapability) break;
    if (instruction[0] == capability) return true;
  }
  return false;
}

bool has_entry_point(std::span<const std::uint32_t> spirv, VkShaderStageFlagBits stage, std::string_view name) {
  const std::uint32_t model = spirv::stage_of_vulkan_bit(stage)->execution_model;
  for (const spirv::RawInstruction instruction : spirv::Instructions(spirv)) {
    if (instruction.opcode() == spv::OpEntryPoint && instruction[0] == model && instruction.string_at(2) == name) {
      return true;
    }
  }
  return false;
}

}  // namespace hone::script
