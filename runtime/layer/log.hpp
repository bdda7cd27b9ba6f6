// What the layer tells its user: messages, and the counts for the summary.
#pragma once

#include <atomic>
#include <cstdint>
#include <cstdio>
#include <string_view>

#include "runtime/layer/settings.hpp"

namespace hone::layer {

struct Statistics {
  using Count = std::atomic<std::uint64_t>;
  Count rewritten, specialized, lowered, replaced, passed_through, failed;
  Count reused;  // requests answered by an earlier rewrite
  Count parsed;
  Count bytes_in, bytes_out;
  Count microseconds;
};

// Safe to use from many threads.
class Log {
 public:
  explicit Log(const Settings& settings);
  Log(const Log&) = delete;
  Log& operator=(const Log&) = delete;
  ~Log();

  [[nodiscard]] bool wants(LogLevel level) const { return level <= level_; }
  void write(LogLevel level, std::string_view message) const;

  // Writes at most once, and only if the settings ask for it.
  void write_summary();

  Statistics statistics;

 private:
  LogLevel level_;
  std::atomic<bool> summary_is_due_;
  std::FILE* file_ = stderr;
};

}  // namespace hone::layer
