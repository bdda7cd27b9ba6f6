#include "base/windows/system.hpp"

#include <algorithm>

namespace hone::base {

Handle::Handle(int number) : number_(number) {}

Handle::~Handle() {
  if (number_ >= 0) CloseHandle(native(number_));
}

std::wstring wide(std::string_view text) {
  const char* const start = text.data();
  const auto size = static_cast<int>(text.size());
  std::wstring result(text.size(), L'\0');
  int length = MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, start, size, result.data(), size);
  if (length == 0) length = MultiByteToWideChar(CP_ACP, 0, start, size, result.data(), size);
  result.resize(length);
  return result;
}

std::string narrow(std::wstring_view text) {
  const wchar_t* const start = text.data();
  constexpr int most_bytes_per_unit = 3;
  const auto size = static_cast<int>(text.size());
  std::string result(text.size() * most_bytes_per_unit, '\0');
  result.resize(
      WideCharToMultiByte(CP_UTF8, 0, start, size, result.data(), size * most_bytes_per_unit, nullptr, nullptr));
  return result;
}

std::wstring final_path(const std::wstring& path) {
  const Handle file = own(CreateFileW(path.c_str(), 0, 0, nullptr, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, nullptr));
  const std::wstring found =
      text_from([&](wchar_t* text, DWORD size) { return GetFinalPathNameByHandleW(native(file), text, size, 0); });
  constexpr std::wstring_view raw = LR"(\\?\)", raw_share = LR"(\\?\UNC\)";
  if (found.starts_with(raw_share)) return LR"(\\)" + found.substr(raw_share.size());
  return found.starts_with(raw) ? found.substr(raw.size()) : path;
}

std::wstring path_of_this_program() {
  return final_path(text_from([](wchar_t* text, DWORD size) { return GetModuleFileNameW(nullptr, text, size); }));
}

std::error_code write_all(HANDLE destination, std::string_view bytes) {
  DWORD count = 0;
  if (DWORD mode = 0; GetConsoleMode(destination, &mode)) {
    const std::wstring text = wide(bytes);
    return error_unless(WriteConsoleW(destination, text.data(), static_cast<DWORD>(text.size()), &count, nullptr));
  }
  constexpr std::size_t most_at_once = 1 << 24;
  for (; !bytes.empty(); bytes.remove_prefix(count)) {
    const auto size = static_cast<DWORD>(std::min(bytes.size(), most_at_once));
    if (!WriteFile(destination, bytes.data(), size, &count, nullptr)) return last_error();
  }
  return {};
}

void crash_without_dialogs() {
  SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
  SetUnhandledExceptionFilter([](EXCEPTION_POINTERS*) -> LONG { return EXCEPTION_EXECUTE_HANDLER; });
}

}  // namespace hone::base
