#include "base/service.hpp"

#include <cstdlib>
#include <stdexcept>

#include "base/environment.hpp"
#include "base/windows/process.hpp"

namespace hone::base {
namespace {

// Where the system looks for DLLs.
std::string service_environment() {
  std::string entries;
  for (const std::string name : {"PATH", "SystemRoot"}) entries += name + "=" + variable(name) + '\0';
  return entries;
}

bool is_elevated() {
  HANDLE token = nullptr;
  OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &token);
  TOKEN_ELEVATION elevation{};
  DWORD size = 0;
  GetTokenInformation(native(own(token)), TokenElevation, &elevation, sizeof elevation, &size);
  return elevation.TokenIsElevated != 0;
}

}  // namespace

// The handle is its standard input. It is in no console, and so out of the reach of interrupts, and it keeps no folder
// of the caller's from being removed.
std::optional<ProcessId> start_service(std::span<const std::string> command, const Handle& handle) {
  const Handle passed = inheritable(native(handle));
  if (!passed) return std::nullopt;
  Handle process = start_process({.program = wide(command.front()),
                                  .command_line = command_line_of(command),
                                  .environment = wide(service_environment()),
                                  .folder = text_from(GetSystemDirectoryW),
                                  .input = native(passed),
                                  .flags = DETACHED_PROCESS});
  return process ? std::optional(process.release()) : std::nullopt;
}

std::string service_conditions() {
  DWORD_PTR cores = 0, all = 0;
  GetProcessAffinityMask(GetCurrentProcess(), &cores, &all);
  return std::to_string(GetPriorityClass(GetCurrentProcess())) + " " + std::to_string(cores) +
         (is_elevated() ? " elevated " : " ") + service_environment();
}

// Either kind is apart from its caller already, and ends when its channel closes or stays idle.
Handle become_service(Lifetime) {
  crash_without_dialogs();
  HANDLE passed = GetStdHandle(STD_INPUT_HANDLE);
  if (GetFileType(passed) != FILE_TYPE_PIPE) throw std::runtime_error("it was given no channel");
  return own(passed);
}

bool ended_in_crash(ProcessId service) { return is_fault(exit_code_of(Handle(service))); }

void end_service() { std::exit(EXIT_SUCCESS); }

}  // namespace hone::base
