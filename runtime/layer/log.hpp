// What the layer tells its user: messages, and the counts for the summary.
#pragma once

#include <atomic>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/shared_files.hpp"
#include "runtime/layer/settings.hpp"

namespace hone::layer {

struct Statistics {
  using Count = std::atomic<std::uint64_t>;
  Count rewritten, specialized, lowered, replaced, passed_through, failed;
  Count reused;  // requests answered by an earlier rewrite
  Count from_disk;
  Count parsed;
  Count bytes_in, bytes_out;
  Count nanoseconds;  // of hashing, looking up, compiling and storing, over all threads
};

// Safe to use from many threads.
class Log {
 public:
  explicit Log(const Settings& settings);

  [[nodiscard]] bool wants(LogLevel level) const { return level <= level_; }
  void write(LogLevel level, std::string_view message) const noexcept;

  // Writes at most once, and only if the settings ask for it.
  void write_summary() noexcept;

  Statistics statistics;

 private:
  void print(const std::string& line) const;

  LogLevel level_;
  std::atomic<bool> summary_is_due_;
  std::optional<base::AppendedFile> file_;  // or else standard error
};

}  // namespace hone::layer
