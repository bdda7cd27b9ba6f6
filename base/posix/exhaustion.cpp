#include "base/exhaustion.hpp"

#include <pthread.h>
#include <sys/resource.h>
#include <sys/time.h>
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

constexpr timeval check_interval{.tv_usec = 50'000};

thread_local std::atomic<const ExhaustionGuard*> active_guard = nullptr;

double seconds(const timeval& time) {
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_usec) * 1e-6;
}

// A sanitizer's or a profiler's own handler is left alone.
bool handle_if_default(int signal, void (*handler)(int, siginfo_t*, void*), int flags) {
  struct sigaction action{};
  if (sigaction(signal, nullptr, &action) != 0 || action.sa_handler != SIG_DFL) return false;
  action.sa_sigaction = handler;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | flags;
  return sigaction(signal, &action, nullptr) == 0;
}

}  // namespace

struct ExhaustionHandlers {
  static void on_failed_allocation() {
    if (const ExhaustionGuard* guard = active_guard) guard->fail(guard->last_words_.out_of_memory);
    throw std::bad_alloc();
  }

  static void on_fault(int signal, siginfo_t* fault, void*) {
    // A guard is a local variable, near the top of its stack.
    const ExhaustionGuard* guard = active_guard;
    const auto depth = reinterpret_cast<std::uintptr_t>(guard) - reinterpret_cast<std::uintptr_t>(fault->si_addr);
    if (guard != nullptr && depth < stack_size + guard_size) guard->fail(guard->last_words_.out_of_stack);
    std::signal(signal, SIG_DFL);
    std::raise(signal);
  }

  static void on_tick(int, siginfo_t*, void*) {
    const ExhaustionGuard* guard = active_guard;
    if (guard == nullptr) return;
    const Usage usage = current_usage();
    if (usage.peak_bytes > guard->max_bytes_) guard->fail(guard->last_words_.out_of_memory);
    if (usage.cpu_seconds > guard->max_seconds_) guard->fail(guard->last_words_.out_of_time);
  }

  static bool handle_faults() {
    static const bool is_installed = handle_if_default(SIGSEGV, on_fault, 0);
    return is_installed;
  }

  static bool handle_ticks() {
    static const bool is_installed = handle_if_default(SIGVTALRM, on_tick, SA_RESTART);
    return is_installed;
  }
};

Usage current_usage() {
  rusage usage{};
  getrusage(RUSAGE_THREAD, &usage);
  return {static_cast<double>(usage.ru_maxrss) * 1024, seconds(usage.ru_utime) + seconds(usage.ru_stime)};
}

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

ExhaustionGuard::ExhaustionGuard(LastWords last_words, Usage allowance)
    : last_words_(std::move(last_words)), max_bytes_(allowance.peak_bytes), max_seconds_(allowance.cpu_seconds) {
  allow(current_usage());
  active_guard = this;
  std::set_new_handler(ExhaustionHandlers::on_failed_allocation);
  // It counts only while the process computes, so it can stay on.
  constexpr itimerval ticks{check_interval, check_interval};
  if (ExhaustionHandlers::handle_ticks()) setitimer(ITIMER_VIRTUAL, &ticks, nullptr);
  if (!ExhaustionHandlers::handle_faults()) return;
  const stack_t stack{.ss_sp = handler_stack_.data(), .ss_size = handler_stack_.size()};
  sigaltstack(&stack, nullptr);
}

ExhaustionGuard::~ExhaustionGuard() {
  active_guard = nullptr;
  if (!ExhaustionHandlers::handle_faults()) return;
  const stack_t none{.ss_flags = SS_DISABLE};
  sigaltstack(&none, nullptr);
}

void ExhaustionGuard::fail(const std::string& words) const {
  const int destination = last_words_.destination != nullptr ? last_words_.destination->number() : STDERR_FILENO;
  [[maybe_unused]] const ssize_t written = write(destination, words.data(), words.size());
  fail_at_once();
}

}  // namespace hone::base
