#include "base/signals.hpp"

#include <atomic>

#include "base/platform.hpp"

namespace hone::base {
namespace {

std::atomic<int> live_guards = 0;
std::atomic<int> cause_of_end = 0;

void end_now() { platform::end_process(cause_of_end); }

void end_soon(int cause) {
  cause_of_end = cause;
  if (live_guards == 0) end_now();
}

void release_guard() {
  if (--live_guards == 0 && cause_of_end != 0) end_now();
}

}  // namespace

void install_signal_handlers() {
  [[maybe_unused]] static const bool installed = (platform::handle_interrupts(end_soon), true);
}

InterruptGuard::InterruptGuard() {
  ++live_guards;
  if (cause_of_end == 0) return;
  release_guard();
  platform::wait_for_end();
}

InterruptGuard::~InterruptGuard() { release_guard(); }

void fail_at_once() {
  end_soon(platform::plain_failure);
  platform::wait_for_end();
}

}  // namespace hone::base
