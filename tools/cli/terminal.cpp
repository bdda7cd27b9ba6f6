#include "tools/cli/terminal.hpp"

#include "base/environment.hpp"
#include "base/machine.hpp"
#include "tools/cli/messages.hpp"

namespace hone::tools {
namespace {

constexpr std::string_view erase_line = "\r\x1b[K";

}  // namespace

void print_error(std::string_view text) { base::write_standard_error(text); }

bool errors_use_colour() { return base::variable("NO_COLOR").empty() && base::errors_go_to_terminal(); }

ProgressLine::ProgressLine(std::size_t total)
    : total_(total), is_enabled_(total > 1 && base::errors_go_to_terminal()) {}

void ProgressLine::advance(std::string_view name) {
  ++done_;
  if (!is_enabled_) return;
  const auto now = std::chrono::steady_clock::now();
  if (is_showing_ && now - last_shown_ < std::chrono::milliseconds(50)) return;
  std::string line = "[" + std::to_string(done_) + "/" + std::to_string(total_) + "] ";
  line += printable(name.substr(0, name.find('\n')));
  line = line.substr(0, base::terminal_width() - 1);
  print_error(std::string(erase_line) + line);
  is_showing_ = true;
  last_shown_ = now;
}

void ProgressLine::clear() {
  if (is_showing_) print_error(erase_line);
  is_showing_ = false;
}

}  // namespace hone::tools
