#include "base/signals.hpp"

#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdlib>

namespace hone::base {
namespace {

constexpr int plain_failure = -1;

std::atomic<int> live_guards = 0;
std::atomic<int> cause_of_end = 0;  // a signal, or plain_failure

void end_now() {
  const int cause = cause_of_end;
  if (cause == plain_failure) _exit(EXIT_FAILURE);
  std::signal(cause, SIG_DFL);
  std::raise(cause);
}

void end_soon(int cause) {
  cause_of_end = cause;
  if (live_guards == 0) end_now();
}

void release_guard() {
  if (--live_guards == 0 && cause_of_end != 0) end_now();
}

[[noreturn]] void wait_for_end() {
  for (;;) pause();
}

void handle_if_default(int signal, void (*handler)(int)) {
  struct sigaction action{};
  if (sigaction(signal, nullptr, &action) != 0 || action.sa_handler != SIG_DFL) return;
  action.sa_handler = handler;
  action.sa_flags = SA_RESTART;
  sigaction(signal, &action, nullptr);
}

}  // namespace

void install_signal_handlers() {
  [[maybe_unused]] static const bool installed = [] {
    for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT}) handle_if_default(signal, end_soon);
    // Unlike SIG_IGN, a handler is not inherited by programs that Hone starts.
    for (const int signal : {SIGPIPE, SIGXFSZ}) handle_if_default(signal, [](int) {});
    return true;
  }();
}

InterruptGuard::InterruptGuard() {
  ++live_guards;
  if (cause_of_end == 0) return;
  release_guard();
  wait_for_end();
}

InterruptGuard::~InterruptGuard() { release_guard(); }

void fail_at_once() {
  end_soon(plain_failure);
  wait_for_end();
}

}  // namespace hone::base
