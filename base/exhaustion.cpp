#include "base/exhaustion.hpp"

#include <pthread.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdint>
#include <new>
#include <utility>

#include "base/signals.hpp"

namespace hone::base {
namespace {

// Wider than any frame, so that none reaches past it into other memory.
constexpr std::size_t guard_size = 1 << 20;
// A thread also needs room for its heap.
constexpr std::size_t stacks_of_room_per_thread = 4;

std::size_t stack_size = 64 << 20;

struct Watch {
  std::uintptr_t stack_top = 0;
  const std::string* out_of_stack = nullptr;
  const std::string* out_of_memory = nullptr;
};
thread_local Watch watch;

[[noreturn]] void fail(const std::string& message) {
  [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, message.data(), message.size());
  fail_at_once();
}

void on_failed_allocation() {
  if (watch.out_of_memory != nullptr) fail(*watch.out_of_memory);
  throw std::bad_alloc();
}

void on_fault(int signal, siginfo_t* fault, void*) {
  const std::uintptr_t depth = watch.stack_top - reinterpret_cast<std::uintptr_t>(fault->si_addr);
  if (watch.out_of_stack != nullptr && depth < stack_size + guard_size) fail(*watch.out_of_stack);
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

// A sanitizer's own handler and stack are left alone.
bool handles_faults() {
  static const bool is_installed = [] {
    struct sigaction action{};
    if (sigaction(SIGSEGV, nullptr, &action) != 0 || action.sa_handler != SIG_DFL) return false;
    action.sa_sigaction = on_fault;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK;
    return sigaction(SIGSEGV, &action, nullptr) == 0;
  }();
  return is_installed;
}

}  // namespace

std::size_t enlarge_stacks() {
  rlimit limit{};
  if (getrlimit(RLIMIT_STACK, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) {
    stack_size = std::max<std::size_t>(stack_size, limit.rlim_cur);
    limit.rlim_cur = std::min<rlim_t>(stack_size, limit.rlim_max);
    setrlimit(RLIMIT_STACK, &limit);
  }
  pthread_attr_t defaults;
  pthread_attr_init(&defaults);
  pthread_attr_setstacksize(&defaults, stack_size);
  pthread_attr_setguardsize(&defaults, guard_size);
  pthread_setattr_default_np(&defaults);
  pthread_attr_destroy(&defaults);

  getrlimit(RLIMIT_AS, &limit);
  return std::max<rlim_t>(1, limit.rlim_cur / stack_size / stacks_of_room_per_thread);
}

ExhaustionGuard::ExhaustionGuard(std::string out_of_stack, std::string out_of_memory)
    : out_of_stack_(std::move(out_of_stack)), out_of_memory_(std::move(out_of_memory)) {
  watch = {reinterpret_cast<std::uintptr_t>(this), &out_of_stack_, &out_of_memory_};
  std::set_new_handler(on_failed_allocation);
  if (!handles_faults()) return;
  const stack_t stack{.ss_sp = handler_stack_.data(), .ss_size = handler_stack_.size()};
  sigaltstack(&stack, nullptr);
}

ExhaustionGuard::~ExhaustionGuard() {
  watch = {};
  if (!handles_faults()) return;
  const stack_t none{.ss_flags = SS_DISABLE};
  sigaltstack(&none, nullptr);
}

}  // namespace hone::base
