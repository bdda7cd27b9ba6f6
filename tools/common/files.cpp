#include "tools/common/files.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <filesystem>
#include <system_error>

#include "frontend/source/text.hpp"

namespace hone::tools {
namespace {

namespace fs = std::filesystem;

std::atomic<int> live_temporaries = 0;
std::atomic<int> pending_signal = 0;

void die_of(int signal) {
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

void on_interrupt(int signal) {
  pending_signal = signal;
  if (live_temporaries == 0) die_of(signal);
}

void handle_if_default(int signal, void (*handler)(int)) {
  struct sigaction action{};
  if (sigaction(signal, nullptr, &action) != 0 || action.sa_handler != SIG_DFL) return;
  action.sa_handler = handler;
  action.sa_flags = SA_RESTART;
  sigaction(signal, &action, nullptr);
}

void install_signal_handlers() {
  [[maybe_unused]] static const bool installed = [] {
    for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT}) handle_if_default(signal, on_interrupt);
    // These become errors of write(). Unlike SIG_IGN, a handler is not inherited by programs that Hone starts.
    for (const int signal : {SIGPIPE, SIGXFSZ}) handle_if_default(signal, [](int) {});
    return true;
  }();
}

// Holds an interrupt back until no thread has a temporary file.
class InterruptGuard {
 public:
  InterruptGuard() { ++live_temporaries; }
  InterruptGuard(const InterruptGuard&) = delete;
  InterruptGuard& operator=(const InterruptGuard&) = delete;
  ~InterruptGuard() {
    if (--live_temporaries == 0 && pending_signal != 0) die_of(pending_signal);
  }
};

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

int replace(const std::string& path, std::string_view bytes, const struct stat* old) {
  static std::atomic<unsigned> serial = 0;
  const InterruptGuard guard;
  if (pending_signal != 0) return EINTR;
  const std::string prefix = path.substr(0, path.rfind('/') + 1) + ".hone-" + std::to_string(getpid()) + "-";
  std::string temporary;
  int descriptor = -1;
  do {
    temporary = prefix + std::to_string(serial++);
    descriptor = open(temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  } while (descriptor < 0 && errno == EEXIST);
  if (descriptor < 0) return errno;
  if (old != nullptr) fchmod(descriptor, old->st_mode & 0777);
  int error = write_and_close(descriptor, bytes);
  if (error == 0 && std::rename(temporary.c_str(), path.c_str()) != 0) error = errno;
  if (error != 0) unlink(temporary.c_str());
  return error;
}

int write_file(const std::string& path, std::string_view bytes) {
  struct stat status{};
  if (lstat(path.c_str(), &status) != 0) return replace(path, bytes, nullptr);
  if (S_ISREG(status.st_mode)) return replace(path, bytes, &status);
  const bool exists = stat(path.c_str(), &status) == 0;
  if (!exists && errno != ENOENT) return errno;
  if (exists && !S_ISREG(status.st_mode)) return write_and_close(open(path.c_str(), O_WRONLY | O_CLOEXEC), bytes);
  // A symbolic link stays, and what it points to is replaced.
  return write_file((fs::path(path).parent_path() / fs::read_symlink(path)).string(), bytes);
}

}  // namespace

std::string read_input(const std::string& path) {
  return path == "-" ? source::read_standard_input() : source::read_file(path);
}

void write_output(const std::string& path, std::string_view bytes) {
  install_signal_handlers();
  const bool is_stream = path == "-" || path == "/dev/stdout";
  if (is_stream) std::fflush(stdout);
  const int error = is_stream ? write_all(STDOUT_FILENO, bytes) : write_file(path, bytes);
  if (error == 0) return;
  throw std::system_error(error, std::generic_category(),
                          is_stream ? "cannot write to standard output" : "cannot write '" + path + "'");
}

std::vector<std::string> list_files(const std::string& folder) {
  std::vector<std::string> paths;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    if (entry.is_regular_file()) paths.push_back(entry.path().lexically_relative(folder).string());
  }
  std::ranges::sort(paths);
  return paths;
}

}  // namespace hone::tools
