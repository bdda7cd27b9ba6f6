#include "base/files.hpp"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>

#include "base/paths.hpp"
#include "base/platform.hpp"

namespace hone::base {
namespace {

namespace fs = std::filesystem;

constexpr int max_links_followed = 40;

std::error_code error_unless(bool succeeded) { return {succeeded ? 0 : errno, std::generic_category()}; }

Handle open_file(const std::string& path, int flags, std::error_code& error) {
  Handle file(open(path.c_str(), flags | O_CLOEXEC, 0666));
  error = error_unless(static_cast<bool>(file));
  return file;
}

std::error_code write_all(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = write(descriptor, bytes.data(), bytes.size());
    if (count < 0 && errno != EINTR) return error_unless(false);
    if (count > 0) bytes.remove_prefix(count);
  }
  return {};
}

// A link such as /dev/fd/3 stands for an open file, which may have no name.
bool is_descriptor(const struct stat& link) {
  struct stat proc{};
  return stat("/proc/self", &proc) == 0 && link.st_dev == proc.st_dev;
}

}  // namespace

std::string follow_links(std::string path) {
  struct stat status{};
  for (int count = 0; count < max_links_followed; ++count) {
    if (lstat(path.c_str(), &status) != 0 || !S_ISLNK(status.st_mode) || is_descriptor(status)) break;
    path = (fs::path(path).parent_path() / fs::read_symlink(path)).string();
  }
  return path;
}

std::string file_identity(const std::string& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) return {};
  return std::to_string(status.st_dev) + " " + std::to_string(status.st_ino) + " " + std::to_string(status.st_size) +
         " " + std::to_string(status.st_ctim.tv_sec) + "." + std::to_string(status.st_ctim.tv_nsec);
}

fs::path to_path(std::string_view text) { return text; }
std::string from_path(const fs::path& path) { return path.string(); }

bool is_device(const std::string& path) {
  std::error_code error;
  return fs::is_character_file(path, error);
}

std::string comparable_path(const fs::path& path) { return path.string(); }

namespace platform {

Handle open_to_read(const std::string& path, std::error_code& error) { return open_file(path, O_RDONLY, error); }

int standard_input() { return STDIN_FILENO; }

std::uintmax_t size_of(int file) {
  struct stat status{};
  return fstat(file, &status) == 0 && S_ISREG(status.st_mode) ? status.st_size : 0;
}

std::size_t read_some(int file, std::span<char> bytes, std::error_code& error) {
  const ssize_t count = TEMP_FAILURE_RETRY(read(file, bytes.data(), bytes.size()));
  error = error_unless(count >= 0);
  return error ? 0 : count;
}

Place examine(const std::string& path, std::error_code& error) {
  struct stat status{};
  if (lstat(path.c_str(), &status) != 0) {
    error = error_unless(errno == ENOENT);
    return {};
  }
  if (!S_ISREG(status.st_mode)) return {Place::Kind::other};
  return {Place::Kind::file, status.st_mode & 0777, (status.st_mode & 0222) == 0 || access(path.c_str(), W_OK) != 0};
}

std::error_code write_standard_output(std::string_view bytes) { return write_all(STDOUT_FILENO, bytes); }

std::error_code write_device(const std::string& path, std::string_view bytes) {
  std::error_code error;
  Handle file = open_file(path, O_WRONLY | O_TRUNC, error);
  return error ? error : write_and_close(std::move(file), bytes);
}

Handle create_file(const std::string& path, std::optional<Permissions> permissions, std::error_code& error) {
  Handle file = open_file(path, O_WRONLY | O_CREAT | O_EXCL, error);
  if (file && permissions) fchmod(file.number(), *permissions);
  return file;
}

std::error_code write_and_close(Handle file, std::string_view bytes) {
  const std::error_code error = write_all(file.number(), bytes);
  return error ? error : error_unless(close(file.release()) == 0);
}

std::error_code rename_over(const std::string& from, const std::string& to) {
  return error_unless(std::rename(from.c_str(), to.c_str()) == 0);
}

void remove_file(const std::string& path) { unlink(path.c_str()); }

bool is_refusal(std::error_code error) {
  const int number = error.value();
  return number == EACCES || number == EPERM || number == EROFS || number == EBUSY;
}

Handle open_to_overwrite(const std::string& path) { return Handle(open(path.c_str(), O_WRONLY | O_CLOEXEC)); }

std::error_code overwrite(const Handle& file, std::string_view bytes) {
  const auto size = static_cast<off_t>(bytes.size());
  rlimit limit{};
  if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && bytes.size() > limit.rlim_cur) {
    return std::make_error_code(std::errc::file_too_large);
  }
  const bool has_room = size == 0 || fallocate(file.number(), FALLOC_FL_KEEP_SIZE, 0, size) == 0;
  if (!has_room && (errno == ENOSPC || errno == EDQUOT)) return error_unless(false);
  if (const std::error_code error = write_all(file.number(), bytes)) return error;
  return error_unless(ftruncate(file.number(), size) == 0);
}

}  // namespace platform
}  // namespace hone::base
