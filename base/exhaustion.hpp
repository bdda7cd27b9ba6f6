// Running out of stack, memory or time. glslang recurses once for each operator in a chain and expands macros without a
// limit. Macros hide both from any check of the text, so what it uses must be the limit.
#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <string>

#include "base/handle.hpp"

namespace hone::base {

// Gives the main thread, and threads started from now on, 64 MiB of stack, or more where `ulimit -s` says so.
// Returns how many such threads a limit on the address space leaves room for.
std::size_t enlarge_stacks();

struct Usage {
  double peak_bytes = 0;   // of the process
  double cpu_seconds = 0;  // of this thread
};

Usage current_usage();

// What to write, and where. By default to standard error.
struct LastWords {
  std::string out_of_stack;
  std::string out_of_memory;
  std::string out_of_time;
  const Handle* destination = nullptr;
};

// While it lives, running out on this thread writes the last words and fails the process. Nothing gentler is safe: an
// overflow may stop inside the allocator, and std::bad_alloc passes through glslang without releasing its lock.
class ExhaustionGuard {
 public:
  // The allowance comes on top of what is used already. It is checked twenty times in a second of work.
  ExhaustionGuard(LastWords last_words, Usage allowance);
  ExhaustionGuard(const ExhaustionGuard&) = delete;
  ExhaustionGuard& operator=(const ExhaustionGuard&) = delete;
  ~ExhaustionGuard();

  void allow(Usage more) {
    max_bytes_ = max_bytes_ + more.peak_bytes;
    max_seconds_ = max_seconds_ + more.cpu_seconds;
  }

 private:
  [[noreturn]] void fail(const std::string& words) const;
  friend struct ExhaustionHandlers;

  LastWords last_words_;
  std::atomic<double> max_bytes_;
  std::atomic<double> max_seconds_;
  std::array<char, 64 << 10> handler_stack_;
};

}  // namespace hone::base
