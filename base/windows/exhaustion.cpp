#include "base/exhaustion.hpp"

#include <windows.h>
// Only after that.
#include <psapi.h>

#include <limits>
#include <new>
#include <utility>

#include "base/signals.hpp"
#include "base/windows/pipe.hpp"

namespace hone::base {
namespace {

constexpr DWORD milliseconds_between_checks = 50;

// A timer checks from another thread.
struct Watch {
  const ExhaustionGuard* guard = nullptr;
  HANDLE thread = nullptr;
  HANDLE timer = nullptr;
};

thread_local Watch watch;

double seconds(const FILETIME& time) { return (time.dwHighDateTime * 0x1p32 + time.dwLowDateTime) * 1e-7; }

Usage usage_of(HANDLE thread) {
  PROCESS_MEMORY_COUNTERS memory{};
  K32GetProcessMemoryInfo(GetCurrentProcess(), &memory, sizeof memory);
  FILETIME start{}, end{}, kernel{}, user{};
  GetThreadTimes(thread, &start, &end, &kernel, &user);
  return {static_cast<double>(memory.PeakWorkingSetSize), seconds(kernel) + seconds(user)};
}

}  // namespace

struct ExhaustionHandlers {
  static void on_failed_allocation() {
    if (watch.guard != nullptr) watch.guard->fail(watch.guard->last_words_.out_of_memory);
    throw std::bad_alloc();
  }

  static LONG WINAPI on_exception(EXCEPTION_POINTERS* exception) {
    if (exception->ExceptionRecord->ExceptionCode == EXCEPTION_STACK_OVERFLOW && watch.guard != nullptr) {
      watch.guard->fail(watch.guard->last_words_.out_of_stack);
    }
    return EXCEPTION_CONTINUE_SEARCH;
  }

  static void WINAPI on_tick(void* context, BOOLEAN) {
    const Watch& watched = *static_cast<const Watch*>(context);
    const ExhaustionGuard& guard = *watched.guard;
    const Usage usage = usage_of(watched.thread);
    if (usage.peak_bytes > guard.max_bytes_) guard.fail(guard.last_words_.out_of_memory);
    if (usage.cpu_seconds > guard.max_seconds_) guard.fail(guard.last_words_.out_of_time);
  }
};

Usage current_usage() { return usage_of(GetCurrentThread()); }

// The linker has set the size of every thread's stack.
std::size_t enlarge_stacks() { return std::numeric_limits<std::size_t>::max(); }

ExhaustionGuard::ExhaustionGuard(LastWords last_words, Usage allowance)
    : last_words_(std::move(last_words)), max_bytes_(allowance.peak_bytes), max_seconds_(allowance.cpu_seconds) {
  allow(current_usage());
  watch = {this, OpenThread(THREAD_QUERY_LIMITED_INFORMATION, FALSE, GetCurrentThreadId())};
  std::set_new_handler(ExhaustionHandlers::on_failed_allocation);
  [[maybe_unused]] static const void* const handler = AddVectoredExceptionHandler(1, ExhaustionHandlers::on_exception);
  // The handler runs on what is left of the thread's own stack.
  auto room = static_cast<ULONG>(handler_stack_.size());
  SetThreadStackGuarantee(&room);
  CreateTimerQueueTimer(&watch.timer, nullptr, ExhaustionHandlers::on_tick, &watch, milliseconds_between_checks,
                        milliseconds_between_checks, WT_EXECUTEINTIMERTHREAD);
}

ExhaustionGuard::~ExhaustionGuard() {
  HANDLE wait_for_tick = INVALID_HANDLE_VALUE;
  if (watch.timer != nullptr) DeleteTimerQueueTimer(nullptr, watch.timer, wait_for_tick);
  CloseHandle(watch.thread);
  watch = {};
}

void ExhaustionGuard::fail(const std::string& words) const {
  if (last_words_.destination == nullptr) {
    DWORD count = 0;
    WriteFile(GetStdHandle(STD_ERROR_HANDLE), words.data(), static_cast<DWORD>(words.size()), &count, nullptr);
  } else {
    Operation operation(*last_words_.destination);
    operation.write(words);
    operation.finish(Operation::forever);
  }
  fail_at_once();
}

}  // namespace hone::base
