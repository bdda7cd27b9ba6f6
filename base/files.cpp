#include "base/files.hpp"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <cstdio>
#include <deque>
#include <filesystem>
#include <optional>
#include <system_error>

#include "base/handle.hpp"
#include "base/signals.hpp"
#include "base/stray_characters.hpp"

namespace hone::base {
namespace {

namespace fs = std::filesystem;

constexpr int max_links_followed = 40;

[[noreturn]] void throw_read_error(int code, const std::string& path) {
  const std::string limit = code == EFBIG ? " (the limit is " + std::to_string(max_file_size >> 20) + " MiB)" : "";
  // A pasted command line has its flags taken for files.
  const bool is_pasted = path.find("\u00a0") != std::string::npos || path.starts_with("\u2013");
  const std::string stray = code == ENOENT && is_pasted ? mention_stray_character(path) : "";
  throw std::system_error(code, std::generic_category(), "cannot read '" + path + "'" + limit + stray);
}

std::string read_to_end(int descriptor, const std::string& path) {
  struct stat status{};
  const std::size_t expected = fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode) ? status.st_size : 0;
  if (expected > max_file_size) throw_read_error(EFBIG, path);
  std::string bytes(expected + 1, '\0');  // the spare byte finds the end without growing
  for (std::size_t size = 0;;) {
    const ssize_t count = read(descriptor, bytes.data() + size, bytes.size() - size);
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) throw_read_error(errno, path);
    if (count == 0) {
      bytes.resize(size);
      return bytes;
    }
    size += count;
    if (size > max_file_size) throw_read_error(EFBIG, path);
    if (size == bytes.size()) bytes.resize(size >= max_file_size / 2 ? max_file_size + 1 : size * 2);
  }
}

// These return an errno value, or 0.

int write_all(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = write(descriptor, bytes.data(), bytes.size());
    if (count < 0 && errno != EINTR) return errno;
    if (count > 0) bytes.remove_prefix(count);
  }
  return 0;
}

int write_and_close(int descriptor, std::string_view bytes) {
  if (descriptor < 0) return errno;
  const int error = write_all(descriptor, bytes);
  return close(descriptor) != 0 && error == 0 ? errno : error;
}

bool is_standard_output(const std::string& path) { return path == "-" || path == "/dev/stdout"; }

void check_written(const std::string& path, int error) {
  if (error == 0) return;
  throw std::system_error(error, std::generic_category(),
                          is_standard_output(path) ? "cannot write to standard output" : "cannot write '" + path + "'");
}

// A link such as /dev/fd/3 stands for an open file, which may have no name.
bool is_descriptor(const struct stat& link) {
  struct stat proc{};
  return stat("/proc/self", &proc) == 0 && link.st_dev == proc.st_dev;
}

// A regular file that is to be replaced.
struct Target {
  const Output* output = nullptr;
  std::string path;  // links followed
  std::optional<mode_t> mode;
};

// Whether the folder or its file system forbids what the file's own permissions may allow.
bool is_refusal(int error) { return error == EACCES || error == EPERM || error == EROFS || error == EBUSY; }

// The room is claimed first, so that a full disk leaves the old bytes whole.
int overwrite(const Handle& file, std::string_view bytes) {
  const auto size = static_cast<off_t>(bytes.size());
  rlimit limit{};
  if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && bytes.size() > limit.rlim_cur) return EFBIG;
  const bool has_room = size == 0 || fallocate(file.number(), FALLOC_FL_KEEP_SIZE, 0, size) == 0;
  if (!has_room && (errno == ENOSPC || errno == EDQUOT)) return errno;
  if (const int error = write_all(file.number(), bytes)) return error;
  return ftruncate(file.number(), size) == 0 ? 0 : errno;
}

// A new file beside its target. It is removed unless it takes the target's place. Where the folder takes no new file,
// or will not part with the old one, a target that exists is written in place.
class Temporary {
 public:
  explicit Temporary(const Target& target) : target_(target) {}
  Temporary(const Temporary&) = delete;
  Temporary& operator=(const Temporary&) = delete;
  ~Temporary() {
    if (!path_.empty()) unlink(path_.c_str());
  }

  void fill() {
    static std::atomic<unsigned> serial = 0;
    const std::string folder = target_.path.substr(0, target_.path.rfind('/') + 1);
    std::string path;
    int descriptor = -1;
    do {
      path = folder + std::string(temporary_prefix) + std::to_string(getpid()) + "-" + std::to_string(serial++);
      descriptor = open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    } while (descriptor < 0 && errno == EEXIST);
    if (descriptor < 0) return open_target(errno);
    path_ = std::move(path);
    if (target_.mode) fchmod(descriptor, *target_.mode);
    check_written(target_.output->path, write_and_close(descriptor, target_.output->bytes));
  }

  void replace_target() {
    if (!target_file_ && std::rename(path_.c_str(), target_.path.c_str()) == 0) return path_.clear();
    if (!target_file_) open_target(errno);
    check_written(target_.output->path, overwrite(target_file_, target_.output->bytes));
  }

 private:
  // Throws `error` where that is no way out.
  void open_target(int error) {
    if (target_.mode && is_refusal(error)) target_file_ = Handle(open(target_.path.c_str(), O_WRONLY | O_CLOEXEC));
    if (!target_file_) check_written(target_.output->path, error);
  }

  const Target& target_;
  std::string path_;
  Handle target_file_;
};

void replace_all(std::span<const Target> targets) {
  const InterruptGuard guard;
  std::deque<Temporary> temporaries;
  for (const Target& target : targets) temporaries.emplace_back(target).fill();
  for (Temporary& temporary : temporaries) temporary.replace_target();
}

}  // namespace

std::string read_file(const std::string& path) {
  const Handle file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file) throw_read_error(errno, path);
  return read_to_end(file.number(), path);
}

std::string read_standard_input() { return read_to_end(STDIN_FILENO, "<stdin>"); }

std::optional<std::string> read_if_regular(const fs::path& path) try {
  return fs::is_regular_file(path) ? std::optional(read_file(path.string())) : std::nullopt;
} catch (const std::system_error&) {
  return std::nullopt;
}

void replace_file(const std::string& path, std::string_view bytes) {
  const Output output{path, bytes};
  const Target target{&output, path};
  Temporary temporary(target);
  temporary.fill();
  temporary.replace_target();
}

std::string read_input(const std::string& path) { return path == "-" ? read_standard_input() : read_file(path); }

std::string follow_links(std::string path) {
  struct stat status{};
  for (int count = 0; count < max_links_followed; ++count) {
    if (lstat(path.c_str(), &status) != 0 || !S_ISLNK(status.st_mode) || is_descriptor(status)) break;
    path = (fs::path(path).parent_path() / fs::read_symlink(path)).string();
  }
  return path;
}

std::vector<std::string> write_outputs(std::span<const Output> outputs) {
  install_signal_handlers();
  // What is written in place comes first: it may block, and an interrupt must not have to wait for that.
  std::vector<Target> targets;
  std::vector<std::string> read_only;
  for (const Output& output : outputs) {
    if (is_standard_output(output.path)) {
      std::fflush(stdout);
      check_written(output.path, write_all(STDOUT_FILENO, output.bytes));
      continue;
    }
    const std::string path = follow_links(output.path);
    struct stat status{};
    if (lstat(path.c_str(), &status) != 0) {
      check_written(output.path, errno == ENOENT ? 0 : errno);
      targets.push_back({&output, path});
    } else if (S_ISREG(status.st_mode)) {
      targets.push_back({&output, path, status.st_mode & 0777});
      if ((status.st_mode & 0222) == 0 || access(path.c_str(), W_OK) != 0) read_only.push_back(output.path);
    } else {
      check_written(output.path, write_and_close(open(path.c_str(), O_WRONLY | O_TRUNC | O_CLOEXEC), output.bytes));
    }
  }
  if (!targets.empty()) replace_all(targets);
  return read_only;
}

void write_output(const std::string& path, std::string_view bytes) {
  const Output output{path, bytes};
  write_outputs({&output, 1});
}

std::string file_identity(const std::string& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) return {};
  return std::to_string(status.st_dev) + " " + std::to_string(status.st_ino) + " " + std::to_string(status.st_size) +
         " " + std::to_string(status.st_ctim.tv_sec) + "." + std::to_string(status.st_ctim.tv_nsec);
}

std::vector<std::string> list_files(const std::string& folder) {
  std::vector<std::string> paths;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    if (entry.is_regular_file()) paths.push_back(entry.path().lexically_relative(folder).string());
  }
  std::ranges::sort(paths);
  return paths;
}

}  // namespace hone::base
