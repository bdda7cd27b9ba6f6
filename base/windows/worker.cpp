#include <fcntl.h>
#include <io.h>

#include <cstdio>
#include <cwchar>

#include "base/environment.hpp"
#include "base/platform.hpp"
#include "base/windows/process.hpp"

namespace hone::base::platform {
namespace {

// In a worker, the numbers of two handles: its channel, and its parent's standard error.
constexpr const char* handles_variable = "HONE_WORKER_HANDLES";

std::wstring environment_with(const std::string& entry) {
  wchar_t* entries = GetEnvironmentStringsW();
  const wchar_t* end = entries;
  while (*end != L'\0') end += std::wcslen(end) + 1;
  std::wstring environment(entries, end - entries);
  FreeEnvironmentStringsW(entries);
  return environment + wide(entry) + L'\0';
}

// Until now it had no streams, so that it said nothing again that its parent has said.
void print_to(HANDLE errors) {
  std::fflush(nullptr);
  const int descriptor = _open_osfhandle(reinterpret_cast<intptr_t>(errors), _O_WRONLY | _O_BINARY);
  for (std::FILE* stream : {stdout, stderr}) _dup2(descriptor, _fileno(stream));
  for (const DWORD stream : {STD_OUTPUT_HANDLE, STD_ERROR_HANDLE}) SetStdHandle(stream, errors);
}

[[noreturn]] void become_worker(const std::string& handles, const std::function<void(Channel&)>& serve) noexcept {
  set_variable(handles_variable, "");
  crash_without_dialogs();
  std::size_t length = 0;
  Channel parent(Handle(std::stoi(handles, &length)));
  if (const int errors = std::stoi(handles.substr(length)); errors >= 0) print_to(native(errors));
  serve(parent);
  TerminateProcess(GetCurrentProcess(), 0);
  wait_for_end();
}

}  // namespace

unsigned long process_number() { return GetCurrentProcessId(); }

WorkerProcess start_worker(const std::function<void(Channel&)>& serve) {
  if (const std::string handles = variable(handles_variable); !handles.empty()) become_worker(handles, serve);
  std::pair<Channel, Channel> ends = Channel::make_pair();
  const Handle channel = inheritable(native(ends.second.handle()));
  const Handle errors = inheritable(GetStdHandle(STD_ERROR_HANDLE));
  const std::string numbers = std::to_string(channel.number()) + " " + std::to_string(errors.number());
  Launch launch{.program = path_of_this_program(),
                .command_line = GetCommandLineW(),
                .environment = environment_with(handles_variable + ("=" + numbers)),
                .others = {native(channel)}};
  if (errors) launch.others.push_back(native(errors));
  Handle process = start_process(std::move(launch));
  if (!process) throw std::system_error(last_error(), "cannot start a worker");
  tie_to_this_process(process);
  return {process.release(), std::move(ends.first)};
}

std::string end_worker(ProcessId worker) {
  const Handle process(worker);
  TerminateProcess(native(process), EXIT_FAILURE);
  const DWORD code = exit_code_of(process);
  char words[64];
  std::snprintf(words, sizeof words, code > 0xff ? "crashed: exception 0x%08lX" : "crashed with exit status %lu", code);
  return words;
}

}  // namespace hone::base::platform
