#include "base/shared_files.hpp"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

namespace hone::base {
namespace {

[[noreturn]] void fail(int error, const std::string& what) {
  throw std::system_error(error, std::generic_category(), what);
}

void make_missing_folders(const std::filesystem::path& folder) {
  if (mkdir(folder.c_str(), S_IRWXU) == 0 || errno == EEXIST) return;
  if (errno == ENOENT && folder.has_relative_path() && folder.has_parent_path()) {
    make_missing_folders(folder.parent_path());
    if (mkdir(folder.c_str(), S_IRWXU) == 0 || errno == EEXIST) return;
  }
  fail(errno, "cannot create '" + folder.string() + "'");
}

}  // namespace

void make_private_folder(const std::filesystem::path& folder) {
  make_missing_folders(folder);
  const std::string name = "'" + folder.string() + "'";
  struct stat status{};
  if (stat(folder.c_str(), &status) != 0) fail(errno, "cannot use " + name);
  if (!S_ISDIR(status.st_mode)) fail(ENOTDIR, "cannot use " + name);
  if (status.st_uid != geteuid() || (status.st_mode & (S_IWGRP | S_IWOTH))) {
    fail(EPERM, "other users can write to " + name);
  }
  if ((status.st_mode & (S_IRWXG | S_IRWXO)) && chmod(folder.c_str(), status.st_mode & S_IRWXU) != 0) {
    fail(errno, "other users can read " + name);
  }
}

std::uintmax_t file_size_limit() {
  rlimit limit{};
  return getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY ? limit.rlim_cur : UINTMAX_MAX;
}

AppendedFile::AppendedFile(const std::filesystem::path& path)
    : descriptor_(open(path.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666)) {
  if (descriptor_ < 0) fail(errno, "cannot open '" + path.string() + "'");
}

AppendedFile::~AppendedFile() { close(descriptor_); }

bool AppendedFile::append(std::string_view bytes) const {
  return TEMP_FAILURE_RETRY(write(descriptor_, bytes.data(), bytes.size())) == static_cast<ssize_t>(bytes.size());
}

}  // namespace hone::base
