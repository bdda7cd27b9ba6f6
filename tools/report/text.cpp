#include "tools/report/text.hpp"

#include <algorithm>
#include <cmath>
#include <cstdio>

#include "tools/cli/messages.hpp"

namespace hone::tools {

std::string formatted(const char* format, double number) {
  char text[96];
  std::snprintf(text, sizeof text, format, number);
  return text;
}

std::string change(double before, double after) {
  const char* format = before == std::floor(before) && after == std::floor(after) ? "%.0f" : "%.2f";
  std::string counts = formatted(format, before) + " -> " + formatted(format, after);
  return before == 0 ? counts : counts + formatted(" (%+.2f%%)", (after / before - 1) * 100);
}

std::string on_one_line(std::string_view name) {
  std::string text = printable(name);
  std::ranges::replace(text, '\n', '?');
  return text;
}

std::string format_names(const std::string& heading, std::span<const std::string> names) {
  std::string text = names.empty() ? "" : "\n" + on_one_line(heading) + ": " + std::to_string(names.size()) + "\n";
  for (const std::string& name : names) text += "    " + on_one_line(name) + "\n";
  return text;
}

}  // namespace hone::tools
