// What the tests of limits share: each runs an input made by repetition in a child process, with little memory and
// time.
#pragma once

#include <gtest/gtest.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cstdlib>
#include <fstream>
#include <string>

namespace hone::test {

inline const testing::ExitedWithCode finishes(0);

// Under `./dev sanitize` the code is unoptimized and instrumented, so the caps only stop a runaway.
inline void cap_this_process(rlim_t more_bytes, rlim_t cpu_seconds) {
  const rlim_t allowance = std::getenv("HONE_SANITIZED") ? 20 : 1;
  rlim_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages;
  const rlim_t bytes = pages * sysconf(_SC_PAGESIZE) + allowance * more_bytes;
  const rlimit memory{bytes, bytes};
  const rlimit time{allowance * cpu_seconds, allowance * cpu_seconds};
  setrlimit(RLIMIT_AS, &memory);
  setrlimit(RLIMIT_CPU, &time);
}

// The pattern for each number from 1, which stands in for #, as the one before does for @.
inline std::string repeated(std::size_t count, std::string_view pattern) {
  std::string text;
  for (std::size_t i = 1; i <= count; ++i)
    for (const char letter : pattern)
      text += letter == '#' || letter == '@' ? std::to_string(i - (letter == '@')) : std::string(1, letter);
  return text;
}

}  // namespace hone::test
