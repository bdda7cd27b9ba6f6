#include "base/windows/process.hpp"

#include <cstddef>

namespace hone::base {

std::wstring command_line_of(std::span<const std::string> words) {
  std::string line;
  for (const std::string& word : words) {
    if (!line.empty()) line += ' ';
    if (!word.empty() && word.find_first_of(" \t\n\"*?") == std::string::npos) {
      line += word;
      continue;
    }
    // Backslashes are literal, except before a quote.
    std::size_t backslashes = 0;
    line += '"';
    for (const char c : word) {
      if (c == '"') line.append(backslashes + 1, '\\');
      line += c;
      backslashes = c == '\\' ? backslashes + 1 : 0;
    }
    line.append(backslashes, '\\') += '"';
  }
  return wide(line);
}

Handle inheritable(HANDLE handle) {
  HANDLE copy = nullptr;
  DuplicateHandle(GetCurrentProcess(), handle, GetCurrentProcess(), &copy, 0, TRUE, DUPLICATE_SAME_ACCESS);
  return own(copy);
}

Handle start_process(Launch launch) {
  SECURITY_ATTRIBUTES inherited{sizeof inherited, nullptr, TRUE};
  const Handle nothing = own(CreateFileW(L"NUL", GENERIC_READ | GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_WRITE,
                                         &inherited, OPEN_EXISTING, 0, nullptr));
  std::vector<HANDLE>& handles = launch.others;
  handles.push_back(native(nothing));
  if (launch.input != nullptr) handles.push_back(launch.input);

  SIZE_T size = 0;
  InitializeProcThreadAttributeList(nullptr, 1, 0, &size);
  std::vector<std::byte> attributes(size);
  STARTUPINFOEXW startup{.StartupInfo = {.cb = sizeof startup,
                                         .dwFlags = STARTF_USESTDHANDLES,
                                         .hStdInput = handles.back(),
                                         .hStdOutput = native(nothing),
                                         .hStdError = native(nothing)},
                         .lpAttributeList = reinterpret_cast<LPPROC_THREAD_ATTRIBUTE_LIST>(attributes.data())};
  if (!InitializeProcThreadAttributeList(startup.lpAttributeList, 1, 0, &size)) return {};
  PROCESS_INFORMATION process{};
  if (UpdateProcThreadAttribute(startup.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST,
                                static_cast<void*>(handles.data()), handles.size() * sizeof(HANDLE), nullptr,
                                nullptr) &&
      CreateProcessW(launch.program.c_str(), launch.command_line.data(), nullptr, nullptr, TRUE,
                     launch.flags | EXTENDED_STARTUPINFO_PRESENT | CREATE_UNICODE_ENVIRONMENT,
                     launch.environment.data(), launch.folder.empty() ? nullptr : launch.folder.c_str(),
                     &startup.StartupInfo, &process)) {
    CloseHandle(process.hThread);
  }
  DeleteProcThreadAttributeList(startup.lpAttributeList);
  return own(process.hProcess);
}

void tie_to_this_process(const Handle& process) {
  // The system closes it when this process ends.
  static HANDLE job = [] {
    HANDLE made = CreateJobObjectW(nullptr, nullptr);
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
    limits.BasicLimitInformation.LimitFlags =
        JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_BREAKAWAY_OK | JOB_OBJECT_LIMIT_SILENT_BREAKAWAY_OK;
    SetInformationJobObject(made, JobObjectExtendedLimitInformation, &limits, sizeof limits);
    return made;
  }();
  AssignProcessToJobObject(job, native(process));
}

DWORD exit_code_of(const Handle& process) {
  DWORD code = 0;
  WaitForSingleObject(native(process), INFINITE);
  GetExitCodeProcess(native(process), &code);
  return code;
}

bool is_fault(DWORD exit_code) {
  constexpr DWORD aborted = 3, severity_of_errors = 0xc;
  return exit_code == aborted || (exit_code >> 28 == severity_of_errors && exit_code != STATUS_CONTROL_C_EXIT);
}

}  // namespace hone::base
