// Running out of stack or memory. glslang recurses once for each operator in a chain and expands macros without a
// limit. Macros hide both from any check of the text, so the stack and the memory are the limits.
#pragma once

#include <array>
#include <cstddef>
#include <string>

namespace hone::base {

// Gives the main thread, and threads started from now on, 64 MiB of stack, or more where `ulimit -s` says so.
// Returns how many such threads a limit on the address space leaves room for.
std::size_t enlarge_stacks();

// While it lives, running out on this thread prints a message and fails the process. Nothing gentler is safe: an
// overflow may stop inside the allocator, and std::bad_alloc passes through glslang without releasing its lock.
class ExhaustionGuard {
 public:
  ExhaustionGuard(std::string out_of_stack, std::string out_of_memory);
  ExhaustionGuard(const ExhaustionGuard&) = delete;
  ExhaustionGuard& operator=(const ExhaustionGuard&) = delete;
  ~ExhaustionGuard();

 private:
  std::string out_of_stack_;
  std::string out_of_memory_;
  std::array<char, 64 << 10> handler_stack_;
};

}  // namespace hone::base
