#include "frontend/glsl/glslang_log.hpp"

#include <charconv>
#include <optional>

#include "base/text.hpp"
#include "frontend/glsl/includer.hpp"

namespace hone::frontend {
namespace {

// Finding a message's source line reads its file, and a stray brace can give thousands of messages.
constexpr std::size_t max_messages_with_context = 100;

std::optional<Severity> take_severity(std::string_view& line) {
  if (line.starts_with("Warning, (version, profile) forced")) {
    line.remove_prefix(line.find('('));
    return Severity::warning;
  }
  for (const std::string_view label : {"ERROR: ", "INTERNAL ERROR: ", "UNIMPLEMENTED: ", "WARNING: "}) {
    if (!line.starts_with(label)) continue;
    line.remove_prefix(label.size());
    return label == "WARNING: " ? Severity::warning : Severity::error;
  }
  return std::nullopt;
}

// Removes "123:".
std::optional<std::uint32_t> take_number(std::string_view& text) {
  int number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  const std::size_t length = end - text.data();
  if (error != std::errc() || !text.substr(length).starts_with(':')) return std::nullopt;
  text.remove_prefix(length + 1);
  return std::max(number, 0);
}

// Removes "file:line:" or "file:line:column:". A #line directive may have made the name up.
std::optional<Location> take_location(std::string_view& line, const Includer& includer) {
  const std::size_t known = includer.file_name_length(line);
  const std::size_t length = known != 0 ? known : line.find(':');
  if (length == std::string_view::npos) return std::nullopt;
  std::string_view rest = line.substr(length + 1);
  const auto number = take_number(rest);
  if (!number) return std::nullopt;
  Location location{std::string(line.substr(0, length)), *number, take_number(rest).value_or(0)};
  line = rest;
  return location;
}

bool says_nothing_new(std::string_view message, const base::Diagnostics& earlier) {
  return message.starts_with(pragma_once_warning) || message.ends_with("No code generated.") ||
         (message.ends_with("compilation terminated") && base::has_errors(earlier));
}

}  // namespace

void parse_glslang_log(std::string_view log, std::string_view name, const Includer& includer,
                       base::Diagnostics& diagnostics) {
  bool may_continue = false;
  for (std::string_view rest = log; !rest.empty();) {
    const std::size_t offset = log.size() - rest.size();
    std::string_view line = base::take_line(rest);
    const std::optional<Severity> severity = take_severity(line);
    if (!severity) {
      // Lists, such as the extensions that would allow a feature, follow their message.
      if (may_continue && !base::trim(line).empty()) diagnostics.back().message.append("\n").append(line);
      continue;
    }
    std::optional<Location> location = take_location(line, includer);
    line = base::trim(line);
    may_continue = !says_nothing_new(line, diagnostics);
    if (!may_continue) continue;
    Diagnostic& diagnostic = base::add_error(diagnostics, name, std::string(line));
    diagnostic.severity = *severity;
    // glslang numbers the preamble, which holds the defines, as source string -1.
    if (!location || location->file == "-1") continue;
    diagnostic.location = std::move(*location);
    if (diagnostics.size() <= max_messages_with_context) includer.add_context(diagnostic, offset);
  }
}

}  // namespace hone::frontend
