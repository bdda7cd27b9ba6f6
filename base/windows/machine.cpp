#include "base/machine.hpp"

#include <bit>
#include <thread>

#include "base/environment.hpp"
#include "base/windows/system.hpp"

namespace hone::base {

std::size_t usable_cores() {
  DWORD_PTR allowed = 0, all = 0;
  GetProcessAffinityMask(GetCurrentProcess(), &allowed, &all);
  return allowed != all ? std::popcount(allowed) : std::thread::hardware_concurrency();
}

// The system's heap has no such setting.
void keep_freed_memory() {}

void write_standard_error(std::string_view text) {
  [[maybe_unused]] const std::error_code error = write_all(GetStdHandle(STD_ERROR_HANDLE), text);
}

// A console takes escape sequences once it is asked to.
bool errors_go_to_terminal() {
  HANDLE errors = GetStdHandle(STD_ERROR_HANDLE);
  DWORD mode = 0;
  return variable("TERM") != "dumb" && GetConsoleMode(errors, &mode) &&
         SetConsoleMode(errors, mode | ENABLE_PROCESSED_OUTPUT | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

std::size_t terminal_width() {
  CONSOLE_SCREEN_BUFFER_INFO console{};
  GetConsoleScreenBufferInfo(GetStdHandle(STD_ERROR_HANDLE), &console);
  const int columns = console.srWindow.Right - console.srWindow.Left + 1;
  return columns > 1 ? columns : 80;
}

}  // namespace hone::base
