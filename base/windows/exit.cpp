// The ways in which a process ends.

#include <cstdlib>

#include "base/platform.hpp"
#include "base/windows/system.hpp"

namespace hone::base::platform {
namespace {

constexpr int interrupt = 1;

void (*interrupt_handler)(int) = nullptr;

// It has a thread of its own, and the process would end when it returned.
BOOL WINAPI on_console_event(DWORD) {
  interrupt_handler(interrupt);
  wait_for_end();
}

}  // namespace

void handle_interrupts(void (*handler)(int)) {
  interrupt_handler = handler;
  SetConsoleCtrlHandler(on_console_event, TRUE);
}

void end_process(int cause) {
  TerminateProcess(GetCurrentProcess(), cause == interrupt ? STATUS_CONTROL_C_EXIT : EXIT_FAILURE);
}

void wait_for_end() {
  for (;;) Sleep(INFINITE);
}

// Windows makes no copies.
void call_in_copies(void (*)()) {}

// The exit handlers of a DLL run only then.
bool other_threads_are_gone() {
  void* address = reinterpret_cast<void*>(GetProcAddress(GetModuleHandleW(L"ntdll.dll"), "RtlDllShutdownInProgress"));
  return address != nullptr && reinterpret_cast<BOOLEAN(NTAPI*)()>(address)();
}

}  // namespace hone::base::platform
