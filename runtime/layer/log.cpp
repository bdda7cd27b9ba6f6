#include "runtime/layer/log.hpp"

#include <cerrno>
#include <cinttypes>
#include <system_error>

namespace hone::layer {

Log::Log(const Settings& settings) : level_(settings.log_level), summary_is_due_(settings.summary) {
  if (settings.log_file.empty()) return;
  // Appending lets several instances and processes share one file.
  if (std::FILE* file = std::fopen(settings.log_file.c_str(), "ae")) {
    file_ = file;
  } else {
    const std::string reason = std::generic_category().message(errno);
    write(LogLevel::error, "cannot open the log file " + settings.log_file + ": " + reason);
  }
}

Log::~Log() {
  if (file_ != stderr) std::fclose(file_);
}

void Log::write(LogLevel level, std::string_view message) const {
  if (!wants(level)) return;
  const char* label = level == LogLevel::error ? "error" : level == LogLevel::warning ? "warning" : "info";
  std::fprintf(file_, "hone: %s: %.*s\n", label, static_cast<int>(message.size()), message.data());
  std::fflush(file_);
}

void Log::write_summary() {
  if (!summary_is_due_.exchange(false)) return;
  const Statistics& s = statistics;
  std::fprintf(file_,
               "hone: summary: %" PRIu64 " rewritten (%" PRIu64 " specialized, %" PRIu64 " lowered, %" PRIu64
               " replaced), %" PRIu64 " passed through, %" PRIu64 " failed, %" PRIu64 " reused, %" PRIu64
               " parsed; %" PRIu64 " bytes in, %" PRIu64 " bytes out; %" PRIu64 " ms\n",
               s.rewritten.load(), s.specialized.load(), s.lowered.load(), s.replaced.load(), s.passed_through.load(),
               s.failed.load(), s.reused.load(), s.parsed.load(), s.bytes_in.load(), s.bytes_out.load(),
               s.microseconds.load() / 1000);
  std::fflush(file_);
}

}  // namespace hone::layer
