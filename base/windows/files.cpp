#include "base/files.hpp"

#include "base/paths.hpp"
#include "base/platform.hpp"
#include "base/windows/system.hpp"

namespace hone::base {
namespace {

namespace fs = std::filesystem;

// A virus scanner or an indexer opens each new file for a moment.
constexpr int rename_attempts = 7;

// Others may go on using the file, as on any other system.
Handle open_file(const std::string& path, DWORD access, DWORD disposition, std::error_code& error,
                 DWORD attributes = FILE_ATTRIBUTE_NORMAL) {
  constexpr DWORD sharing = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
  Handle file = own(CreateFileW(wide(path).c_str(), access, sharing, nullptr, disposition, attributes, nullptr));
  error = error_unless(static_cast<bool>(file));
  return file;
}

bool has_attribute(const std::wstring& path, DWORD attribute) {
  const DWORD attributes = GetFileAttributesW(path.c_str());
  return attributes != INVALID_FILE_ATTRIBUTES && (attributes & attribute) != 0;
}

// Windows calls it a lack of rights.
void tell_if_folder(const std::string& path, std::error_code& error) {
  if (error && has_attribute(wide(path), FILE_ATTRIBUTE_DIRECTORY))
    error = std::make_error_code(std::errc::is_a_directory);
}

void set_read_only(const std::wstring& path, bool is_read_only) {
  const DWORD others = GetFileAttributesW(path.c_str()) & ~DWORD{FILE_ATTRIBUTE_READONLY};
  SetFileAttributesW(path.c_str(), others | (is_read_only ? FILE_ATTRIBUTE_READONLY : 0));
}

std::wstring full_path(const std::wstring& path) {
  return text_from([&](wchar_t* text, DWORD size) { return GetFullPathNameW(path.c_str(), size, text, nullptr); });
}

}  // namespace

fs::path to_path(std::string_view text) { return wide(text); }
std::string from_path(const fs::path& path) { return narrow(path.native()); }

bool is_device(const std::string& path) { return full_path(wide(path)).starts_with(LR"(\\.\)"); }

std::string comparable_path(const fs::path& path) {
  std::wstring text = final_path(full_path(path.native()));
  const auto size = static_cast<int>(text.size());
  LCMapStringEx(LOCALE_NAME_INVARIANT, LCMAP_UPPERCASE, text.data(), size, text.data(), size, nullptr, nullptr, 0);
  return narrow(text);
}

std::string follow_links(std::string path) {
  if (!is_device(path) && has_attribute(wide(path), FILE_ATTRIBUTE_REPARSE_POINT))
    path = narrow(final_path(wide(path)));
  return path;
}

std::string file_identity(const std::string& path) {
  std::error_code error;
  BY_HANDLE_FILE_INFORMATION file{};
  if (!GetFileInformationByHandle(native(open_file(path, 0, OPEN_EXISTING, error)), &file)) return {};
  std::string text;
  for (const DWORD part : {file.dwVolumeSerialNumber, file.nFileIndexHigh, file.nFileIndexLow, file.nFileSizeLow,
                           file.ftLastWriteTime.dwHighDateTime, file.ftLastWriteTime.dwLowDateTime}) {
    text += std::to_string(part) + " ";
  }
  return text;
}

namespace platform {

Handle open_to_read(const std::string& path, std::error_code& error) {
  Handle file = open_file(path, GENERIC_READ, OPEN_EXISTING, error);
  tell_if_folder(path, error);
  return file;
}

int standard_input() { return HandleToLong(GetStdHandle(STD_INPUT_HANDLE)); }

std::uintmax_t size_of(int file) {
  LARGE_INTEGER size{};
  return GetFileType(native(file)) == FILE_TYPE_DISK && GetFileSizeEx(native(file), &size) ? size.QuadPart : 0;
}

std::size_t read_some(int file, std::span<char> bytes, std::error_code& error) {
  DWORD count = 0;
  const BOOL is_read = ReadFile(native(file), bytes.data(), static_cast<DWORD>(bytes.size()), &count, nullptr);
  error = error_unless(is_read || GetLastError() == ERROR_BROKEN_PIPE || GetLastError() == ERROR_HANDLE_EOF);
  return count;
}

Place examine(const std::string& path, std::error_code& error) {
  if (is_device(path)) return {Place::Kind::other};
  const DWORD attributes = GetFileAttributesW(wide(path).c_str());
  if (attributes == INVALID_FILE_ATTRIBUTES) {
    error = error_unless(GetLastError() == ERROR_FILE_NOT_FOUND);
    return {};
  }
  if ((attributes & FILE_ATTRIBUTE_DIRECTORY) != 0) return {Place::Kind::other};
  constexpr DWORD kept = FILE_ATTRIBUTE_READONLY | FILE_ATTRIBUTE_HIDDEN | FILE_ATTRIBUTE_SYSTEM;
  return {Place::Kind::file, attributes & kept, (attributes & FILE_ATTRIBUTE_READONLY) != 0};
}

std::error_code write_standard_output(std::string_view bytes) {
  return write_all(GetStdHandle(STD_OUTPUT_HANDLE), bytes);
}

std::error_code write_device(const std::string& path, std::string_view bytes) {
  std::error_code error;
  const Handle file = open_file(path, GENERIC_WRITE, OPEN_EXISTING, error);
  tell_if_folder(path, error);
  return error ? error : write_all(native(file), bytes);
}

Handle create_file(const std::string& path, std::optional<Permissions> permissions, std::error_code& error) {
  return open_file(path, GENERIC_WRITE, CREATE_NEW, error, permissions.value_or(0));
}

std::error_code write_and_close(Handle file, std::string_view bytes) {
  const std::error_code error = write_all(native(file), bytes);
  return error ? error : error_unless(CloseHandle(native(file.release())));
}

std::error_code rename_over(const std::string& from, const std::string& to) {
  const std::wstring source = wide(from), target = wide(to);
  const bool is_read_only = has_attribute(target, FILE_ATTRIBUTE_READONLY);
  if (is_read_only) set_read_only(target, false);
  std::error_code error;
  for (int attempt = 0; attempt < rename_attempts; ++attempt) {
    if (attempt != 0) Sleep(1U << attempt);
    error = error_unless(MoveFileExW(source.c_str(), target.c_str(), MOVEFILE_REPLACE_EXISTING));
    if (!is_refusal(error)) break;
  }
  if (error && is_read_only) set_read_only(target, true);
  return error;
}

void remove_file(const std::string& path) {
  set_read_only(wide(path), false);
  DeleteFileW(wide(path).c_str());
}

bool is_refusal(std::error_code error) {
  return error.value() == ERROR_ACCESS_DENIED || error.value() == ERROR_SHARING_VIOLATION;
}

Handle open_to_overwrite(const std::string& path) {
  std::error_code ignored;
  return open_file(path, GENERIC_WRITE, OPEN_EXISTING, ignored);
}

std::error_code overwrite(const Handle& file, std::string_view bytes) {
  FILE_END_OF_FILE_INFO end{};
  end.EndOfFile.QuadPart = static_cast<LONGLONG>(bytes.size());
  if (!SetFileInformationByHandle(native(file), FileEndOfFileInfo, &end, sizeof end)) return last_error();
  return write_all(native(file), bytes);
}

}  // namespace platform
}  // namespace hone::base
