// Windows' header, and what lies between its types and Hone's.
#pragma once

#include <windows.h>

#include <string>
#include <string_view>
#include <system_error>

#include "base/handle.hpp"

namespace hone::base {

inline HANDLE native(int number) { return LongToHandle(number); }
inline HANDLE native(const Handle& handle) { return native(handle.number()); }
// Empty for either of the values that stand for failure.
inline Handle own(HANDLE handle) { return Handle(handle != nullptr ? HandleToLong(handle) : -1); }

inline std::error_code last_error() { return {static_cast<int>(GetLastError()), std::system_category()}; }
inline std::error_code error_unless(BOOL succeeded) { return succeeded ? std::error_code() : last_error(); }

// Text that is not UTF-8 is taken to be in the system's code page.
std::wstring wide(std::string_view text);
std::string narrow(std::wstring_view text);

// For the many functions that fill a buffer and return the length, or else at least the buffer's size. Empty on
// failure.
template <typename Fill>
std::wstring text_from(Fill fill) {
  for (std::wstring text(MAX_PATH, L'\0');; text.resize(text.size() * 2)) {
    const DWORD length = fill(text.data(), static_cast<DWORD>(text.size()));
    if (length < text.size()) return text.substr(0, length);
  }
}

// With links and short names resolved. As it is where there is no such file.
std::wstring final_path(const std::wstring& path);
std::wstring path_of_this_program();

// To a file, pipe or console. A console takes the bytes for UTF-8.
std::error_code write_all(HANDLE destination, std::string_view bytes);

// A fault then ends the process with its code, and waits for no one to close a window.
void crash_without_dialogs();

}  // namespace hone::base
