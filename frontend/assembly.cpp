#include "frontend/assembly.hpp"

#include <algorithm>
#include <spirv-tools/libspirv.hpp>
#include <string>
#include <vector>

#include "base/text.hpp"
#include "validate/type_limits.hpp"
#include "validate/validator.hpp"

namespace hone::frontend {
namespace {

bool starts_with_opcode(std::string_view text) {
  return text.size() > 2 && text.starts_with("Op") && text[2] >= 'A' && text[2] <= 'Z';
}

std::optional<std::uint32_t> version_comment(std::string_view text) {
  constexpr std::string_view prefix = "; Version: 1.";
  while (!text.empty()) {
    const std::string_view line = base::trim(base::take_line(text));
    if (!line.empty() && line[0] != ';') break;
    if (line.size() != prefix.size() + 1 || !line.starts_with(prefix)) continue;
    const std::uint32_t minor = line.back() - '0';
    if (minor <= spirv::newest_spirv_minor) return minor;
  }
  return std::nullopt;
}

std::vector<std::uint32_t> candidate_versions(std::string_view text, const CompileOptions& options) {
  if (options.spirv_minor) return {*options.spirv_minor};
  std::vector<std::uint32_t> versions;
  const auto add = [&](std::uint32_t minor) {
    const bool fits = spirv::required_vulkan_minor(minor) <= options.vulkan_minor.value_or(spirv::newest_vulkan_minor);
    if (fits && std::ranges::count(versions, minor) == 0) versions.push_back(minor);
  };
  if (const auto minor = version_comment(text)) add(*minor);
  if (options.vulkan_minor) add(spirv::guaranteed_spirv_minor(*options.vulkan_minor));
  for (std::uint32_t minor = 0; minor <= spirv::newest_spirv_minor; ++minor) add(minor);
  return versions;
}

// Of a module that is valid at no version, the one at which the validator gets furthest shows the real mistake.
void choose_version(spirv::Words& spirv, std::string_view text, const CompileOptions& options) {
  const std::vector<std::uint32_t> versions = candidate_versions(text, options);
  const auto set_version = [&](std::uint32_t minor) { spirv[1] = 1U << 16 | minor << 8; };
  std::uint32_t best = versions.front();
  std::size_t furthest = 0;
  for (const std::uint32_t minor : versions) {
    set_version(minor);
    const auto violation = versions.size() == 1 ? std::nullopt : validation::validate(spirv, options.vulkan_minor);
    if (!violation) return;
    if (violation->instruction > furthest) {
      furthest = violation->instruction;
      best = minor;
    }
  }
  set_version(best);
}

}  // namespace

bool is_assembly(std::string_view text) {
  text = base::trim(text);
  return text.starts_with(';') || text.starts_with('%') || starts_with_opcode(text);
}

std::optional<spirv::Words> assemble(std::string_view text, std::string_view name, const CompileOptions& options,
                                     base::Diagnostics& diagnostics) {
  spvtools::SpirvTools tools(SPV_ENV_UNIVERSAL_1_6);
  tools.SetMessageConsumer([&](spv_message_level_t, const char*, const spv_position_t& at, const char* message) {
    Diagnostic& error = base::add_error(diagnostics, name, std::string(base::trim(message)));
    error.location.line = at.line + 1;
    error.location.column = at.column + 1;
    error.source_line = base::line_at(text, error.location.line);
  });
  spirv::Words spirv;
  if (!tools.Assemble(text.data(), text.size(), &spirv, SPV_TEXT_TO_BINARY_OPTION_NONE)) return std::nullopt;
  choose_version(spirv, text, options);
  return spirv;
}

std::uint32_t line_of_instruction(std::string_view text, std::size_t instruction) {
  for (std::size_t i = 0; i < text.size() && instruction > 0; ++i) {
    const bool starts_token = i == 0 || text[i - 1] == ' ' || text[i - 1] == '\t' || text[i - 1] == '\n';
    if (text[i] == ';') {
      i = std::min(text.find('\n', i), text.size());
    } else if (text[i] == '"') {
      for (++i; i < text.size() && text[i] != '"'; ++i) i += text[i] == '\\';
    } else if (starts_token && starts_with_opcode(text.substr(i)) && --instruction == 0) {
      return 1 + std::ranges::count(text.substr(0, i), '\n');
    }
  }
  return 0;
}

}  // namespace hone::frontend

std::optional<std::string> hone::disassemble(std::span<const std::uint32_t> spirv) {
  std::string text;
  const spvtools::SpirvTools tools(SPV_ENV_UNIVERSAL_1_6);
  std::uint32_t style = SPV_BINARY_TO_TEXT_OPTION_INDENT;
  if (!validation::exceeded_type_limit(spirv)) style |= SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES;
  if (!tools.Disassemble(spirv.data(), spirv.size(), &text, style)) return std::nullopt;
  return text;
}
