#include "frontend/assembly.hpp"

#include <algorithm>
#include <spirv-tools/libspirv.hpp>
#include <string>

#include "base/stray_characters.hpp"
#include "base/text.hpp"
#include "spirv/versions.hpp"

namespace hone::frontend {
namespace {

bool starts_with_opcode(std::string_view text) {
  return text.size() > 2 && text.starts_with("Op") && text[2] >= 'A' && text[2] <= 'Z';
}

}  // namespace

bool is_assembly(std::string_view text) {
  text = base::trim(text);
  return text.starts_with(';') || text.starts_with('%') || starts_with_opcode(text);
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

std::optional<spirv::Words> assemble(std::string_view text, std::string_view name, base::Diagnostics& diagnostics) {
  spvtools::SpirvTools tools(SPV_ENV_UNIVERSAL_1_6);
  tools.SetMessageConsumer([&](spv_message_level_t, const char*, const spv_position_t& at, const char* message) {
    Diagnostic& error = base::add_error(diagnostics, name, std::string(base::trim(message)));
    error.location.line = at.line + 1;
    error.location.column = at.column + 1;
    error.source_line = base::line_at(text, error.location.line);
    error.message += base::mention_stray_character(error.source_line.substr(0, error.source_line.find_first_of(";\"")));
  });
  spirv::Words spirv;
  if (!tools.Assemble(text.data(), text.size(), &spirv, SPV_TEXT_TO_BINARY_OPTION_NONE)) return std::nullopt;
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

std::optional<std::string> disassemble(std::span<const std::uint32_t> spirv, bool names_ids) {
  std::string text;
  const std::uint32_t style =
      SPV_BINARY_TO_TEXT_OPTION_INDENT | (names_ids ? SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES : 0);
  if (!spvtools::SpirvTools(SPV_ENV_UNIVERSAL_1_6).Disassemble(spirv.data(), spirv.size(), &text, style))
    return std::nullopt;
  return text;
}

}  // namespace hone::frontend
