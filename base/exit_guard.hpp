// exit() destroys the static tables of glslang and SPIRV-Tools, whatever other threads are doing with them.
#pragma once

namespace hone::base {

// While another thread has one, exit() waits, before it destroys the statics that were made ahead of the guard.
class ExitGuard {
 public:
  ExitGuard();
  ExitGuard(const ExitGuard&) = delete;
  ExitGuard& operator=(const ExitGuard&) = delete;
  ~ExitGuard();

  // Another thread is in exit() already, so the work must not begin.
  [[nodiscard]] bool is_too_late() const { return is_too_late_; }

 private:
  bool is_too_late_;
};

// Suspends this thread's guards around the application's own code, which may wait for the thread that exits. If exit()
// has begun meanwhile, the work can neither go on nor unwind, and the destructor never returns.
class ExitGuardPause {
 public:
  ExitGuardPause();
  ExitGuardPause(const ExitGuardPause&) = delete;
  ExitGuardPause& operator=(const ExitGuardPause&) = delete;
  ~ExitGuardPause();

 private:
  int suspended_;
};

}  // namespace hone::base
