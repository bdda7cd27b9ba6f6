#include "tools/cli/pass_times.hpp"

#include <algorithm>
#include <cstdio>

#include "tools/cli/terminal.hpp"

namespace hone::tools {

void PassTimes::add(std::span<const PassRecord> records) {
  for (const PassRecord& record : records) {
    Time& time = times_[record.name];
    time = {time.seconds + record.seconds, time.runs + 1, time.useful_runs + record.made_progress};
  }
}

void PassTimes::print() const {
  if (times_.empty()) return;
  std::vector<std::pair<std::string, Time>> rows(times_.begin(), times_.end());
  std::ranges::sort(rows, [](const auto& a, const auto& b) { return a.second.seconds > b.second.seconds; });
  double total = 0;
  std::fprintf(stderr, "%-28s %10s %8s %9s\n", "pass", "ms", "runs", "progress");
  for (const auto& [name, time] : rows) {
    std::fprintf(stderr, "%-28s %10.3f %8u %9u\n", name.c_str(), time.seconds * 1e3, time.runs, time.useful_runs);
    total += time.seconds;
  }
  std::fprintf(stderr, "%-28s %10.3f\n", "total", total * 1e3);
}

void print_pass_reports(const Result& result) {
  print_error(result.printed_ir);
  PassTimes times;
  times.add(result.passes);
  times.print();
}

}  // namespace hone::tools
