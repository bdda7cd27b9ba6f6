// Diagnostics as text.
#pragma once

#include <string>

#include "hone/core.hpp"

namespace hone::tools {

struct MessageStyle {
  bool colour = false;
  // Keeps glslc's "file:line: error:", which build scripts match, and its closing count.
  bool like_glslc = false;
};

// Control characters from a shader or a file's name must not drive the terminal.
std::string printable(std::string_view text);

// For an output that base::write_outputs() found read-only.
Diagnostic read_only_note(const std::string& path);

// base::write_output(), which prints that note where it is due.
void write_report(const std::string& path, std::string_view bytes);

// The message, the source line with a caret, and the include chain. Ends with a newline.
std::string format_diagnostic(const Diagnostic& diagnostic, const MessageStyle& style = {});

}  // namespace hone::tools
