#include "base/shared_files.hpp"

#include "base/paths.hpp"
#include "base/windows/security.hpp"

namespace hone::base {
namespace {

constexpr DWORD with_anyone = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;

}  // namespace

void make_private_folder(const std::filesystem::path& folder) {
  const std::string name = "'" + from_path(folder) + "'";
  std::error_code ignored;  // the next step then fails too
  std::filesystem::create_directories(folder.parent_path(), ignored);
  if (!CreateDirectoryW(folder.c_str(), for_this_user_alone()) && GetLastError() != ERROR_ALREADY_EXISTS) {
    throw std::system_error(last_error(), "cannot create " + name);
  }
  if (!std::filesystem::is_directory(folder, ignored)) {
    throw std::system_error(std::make_error_code(std::errc::not_a_directory), "cannot use " + name);
  }
  if (others_can_write(own(CreateFileW(folder.c_str(), READ_CONTROL, with_anyone, nullptr, OPEN_EXISTING,
                                       FILE_FLAG_BACKUP_SEMANTICS, nullptr)))) {
    throw std::system_error(std::make_error_code(std::errc::operation_not_permitted),
                            "other users can write to " + name);
  }
}

std::uintmax_t file_size_limit() { return UINTMAX_MAX; }

AppendedFile::AppendedFile(const std::filesystem::path& path)
    : descriptor_(
          HandleToLong(CreateFileW(path.c_str(), FILE_APPEND_DATA, with_anyone, nullptr, OPEN_ALWAYS, 0, nullptr))) {
  if (descriptor_ >= 0) return;
  const std::error_code error = last_error();
  throw std::system_error(error, "cannot open '" + from_path(path) + "'");
}

AppendedFile::~AppendedFile() { CloseHandle(native(descriptor_)); }

bool AppendedFile::append(std::string_view bytes) const { return !write_all(native(descriptor_), bytes); }

}  // namespace hone::base
