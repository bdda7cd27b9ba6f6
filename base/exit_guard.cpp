#include "base/exit_guard.hpp"

#include <atomic>
#include <bit>
#include <chrono>
#include <cstdint>
#include <cstdlib>
#include <thread>

#include "base/platform.hpp"

namespace hone::base {
namespace {

// None of these has a destructor.
std::atomic<int> guards = 0;
std::atomic<bool> is_exiting = false;
thread_local int own_guards = 0;
thread_local bool is_the_exiting_thread = false;

void count(int change) {
  own_guards += change;
  guards += change;
}

bool another_thread_exits() { return is_exiting && !is_the_exiting_thread; }

void wait_for_guards() {
  is_the_exiting_thread = true;
  is_exiting = true;
  if (platform::other_threads_are_gone()) return;
  while (guards > own_guards) std::this_thread::sleep_for(std::chrono::milliseconds(1));
}

// exit() works from the newest static to the oldest, and libraries make some on first use. So the wait is put at the
// front again and again, ever more rarely, since each time takes a little memory.
void register_wait() {
  constexpr std::uint64_t always_until = 64;
  static std::atomic<std::uint64_t> calls = 0;
  const std::uint64_t call = ++calls;
  if (call == 1) platform::call_in_copies([] { guards = own_guards; });
  if (call < always_until || std::has_single_bit(call)) std::atexit(wait_for_guards);
}

}  // namespace

ExitGuard::ExitGuard() {
  if (!is_exiting) register_wait();
  count(1);
  is_too_late_ = another_thread_exits();
}

ExitGuard::~ExitGuard() { count(-1); }

ExitGuardPause::ExitGuardPause() : suspended_(own_guards) { count(-suspended_); }

ExitGuardPause::~ExitGuardPause() {
  count(suspended_);
  if (suspended_ == 0 || !another_thread_exits()) return;
  count(-suspended_);
  for (;;) std::this_thread::sleep_for(std::chrono::hours(1));
}

}  // namespace hone::base
