#include "tools/common/terminal.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

#include "tools/common/messages.hpp"

namespace hone::tools {
namespace {

constexpr std::string_view erase_line = "\r\x1b[K";

bool is_terminal() {
  const char* kind = std::getenv("TERM");
  return isatty(STDERR_FILENO) != 0 && (kind == nullptr || std::string_view(kind) != "dumb");
}

std::size_t terminal_width() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 1 ? size.ws_col : 80;
}

}  // namespace

void print_error(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stderr); }

bool errors_use_colour() {
  const char* refusal = std::getenv("NO_COLOR");
  return (refusal == nullptr || *refusal == '\0') && is_terminal();
}

ProgressLine::ProgressLine(std::size_t total) : total_(total), is_enabled_(total > 1 && is_terminal()) {}

void ProgressLine::advance(std::string_view name) {
  ++done_;
  if (!is_enabled_) return;
  const auto now = std::chrono::steady_clock::now();
  if (is_showing_ && now - last_shown_ < std::chrono::milliseconds(50)) return;
  std::string line = "[" + std::to_string(done_) + "/" + std::to_string(total_) + "] ";
  line += printable(name.substr(0, name.find('\n')));
  line = line.substr(0, terminal_width() - 1);
  print_error(std::string(erase_line) + line);
  is_showing_ = true;
  last_shown_ = now;
}

void ProgressLine::clear() {
  if (is_showing_) print_error(erase_line);
  is_showing_ = false;
}

}  // namespace hone::tools
