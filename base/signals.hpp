// Ending the process without leaving a temporary file behind.
#pragma once

namespace hone::base {

// Lets interrupts wait for each InterruptGuard, and makes a closed pipe or a file size limit an error of write().
void install_signal_handlers();

// While any thread has one, the process does not end of an interrupt or of fail_at_once().
class InterruptGuard {
 public:
  // Never returns once the process is waiting to end.
  InterruptGuard();
  InterruptGuard(const InterruptGuard&) = delete;
  InterruptGuard& operator=(const InterruptGuard&) = delete;
  ~InterruptGuard();
};

// Exits with EXIT_FAILURE, unwinding nothing. Safe in a signal handler, on a thread that has no InterruptGuard.
[[noreturn]] void fail_at_once();

}  // namespace hone::base
