// The ways in which a process ends.

#include <pthread.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdlib>

#include "base/platform.hpp"
#include "base/program.hpp"

namespace hone::base {
namespace {

void handle_if_default(int signal, void (*handler)(int)) {
  struct sigaction action{};
  if (sigaction(signal, nullptr, &action) != 0 || action.sa_handler != SIG_DFL) return;
  action.sa_handler = handler;
  action.sa_flags = SA_RESTART;
  sigaction(signal, &action, nullptr);
}

std::atomic<void (*)()> last_work = nullptr;

// It runs after the program's own destructors, which those of this library's statics need not.
[[gnu::destructor]] void do_last_work() {
  if (void (*work)() = last_work) work();
}

}  // namespace

void call_at_end(void (*work)()) { last_work = work; }

namespace platform {

void handle_interrupts(void (*handler)(int)) {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT}) handle_if_default(signal, handler);
  // Unlike SIG_IGN, a handler is not inherited by programs that Hone starts.
  for (const int signal : {SIGPIPE, SIGXFSZ}) handle_if_default(signal, [](int) {});
}

void end_process(int cause) {
  if (cause == plain_failure) _exit(EXIT_FAILURE);
  std::signal(cause, SIG_DFL);
  std::raise(cause);
}

void wait_for_end() {
  for (;;) pause();
}

void call_in_copies(void (*reset)()) { pthread_atfork(nullptr, nullptr, reset); }

bool other_threads_are_gone() { return false; }

}  // namespace platform
}  // namespace hone::base
