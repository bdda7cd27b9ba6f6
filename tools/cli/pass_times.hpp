// The table of --time-passes.
#pragma once

#include <map>
#include <span>
#include <string>

#include "hone/core.hpp"

namespace hone::tools {

class PassTimes {
 public:
  void add(std::span<const PassRecord> records);
  // To standard error; nothing where there were no records.
  void print() const;

 private:
  struct Time {
    double seconds = 0;
    unsigned runs = 0;
    unsigned useful_runs = 0;
  };

  std::map<std::string, Time> times_;
};

// What --print-after and --time-passes ask for, of one result.
void print_pass_reports(const Result& result);

}  // namespace hone::tools
