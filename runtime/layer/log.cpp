#include "runtime/layer/log.hpp"

#include <cstdio>
#include <system_error>

#include "base/machine.hpp"
#include "base/paths.hpp"

namespace hone::layer {

Log::Log(const Settings& settings) : level_(settings.log_level), summary_is_due_(settings.summary) {
  try {
    if (!settings.log_file.empty()) file_.emplace(base::to_path(settings.log_file));
  } catch (const std::system_error& error) {
    write(LogLevel::error, "cannot open the log file " + settings.log_file + ": " + error.code().message());
  }
}

void Log::print(const std::string& line) const {
  if (file_ && file_->append(line)) return;
  base::write_standard_error(line);
}

void Log::write(LogLevel level, std::string_view message) const noexcept try {
  if (!wants(level)) return;
  const char* label = level == LogLevel::error ? "error" : level == LogLevel::warning ? "warning" : "info";
  print(std::string("hone: ") + label + ": " + std::string(message) + "\n");
} catch (const std::bad_alloc&) {
  std::fputs("hone: error: out of memory\n", stderr);
}

void Log::write_summary() noexcept try {
  if (!summary_is_due_.exchange(false)) return;
  const auto text = [](std::uint64_t count, const char* what) { return std::to_string(count) + " " + what; };
  const Statistics& s = statistics;
  print("hone: summary: " + text(s.rewritten, "rewritten (") + text(s.specialized, "specialized, ") +
        text(s.lowered, "lowered, ") + text(s.replaced, "replaced), ") + text(s.passed_through, "passed through, ") +
        text(s.failed, "failed, ") + text(s.reused, "reused, ") + text(s.parsed, "parsed; ") +
        text(s.bytes_in, "bytes in, ") + text(s.bytes_out, "bytes out; ") + text(s.nanoseconds / 1'000'000, "ms; ") +
        text(s.from_disk, "cached\n"));
} catch (const std::bad_alloc&) {
  std::fputs("hone: error: out of memory\n", stderr);
}

}  // namespace hone::layer
