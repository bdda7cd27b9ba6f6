// Standard error: messages, colour, and a progress line.
#pragma once

#include <chrono>
#include <cstddef>
#include <string>
#include <string_view>

namespace hone::tools {

void print_error(std::string_view text);

// On a terminal, unless NO_COLOR is set.
bool errors_use_colour();

// "[12/340] name", rewritten in place. It shows only on a terminal, and is gone afterwards. Not thread-safe.
class ProgressLine {
 public:
  explicit ProgressLine(std::size_t total);
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() { clear(); }

  // Counts one item as done.
  void advance(std::string_view name);
  // Call before printing anything else.
  void clear();

 private:
  std::size_t total_;
  std::size_t done_ = 0;
  bool is_enabled_;
  bool is_showing_ = false;
  std::chrono::steady_clock::time_point last_shown_;
};

}  // namespace hone::tools
