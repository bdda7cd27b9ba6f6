#include "base/posix/service.hpp"

#include <fcntl.h>
#include <sched.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <string_view>
#include <vector>

namespace hone::base {
namespace {

constexpr int passed_handle = STDERR_FILENO + 1;

// The dynamic loader's settings, and the sanitizers'.
std::vector<char*> service_environment() {
  std::vector<char*> kept;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view name = std::string_view(*entry).substr(0, std::string_view(*entry).find('='));
    if (name.starts_with("LD_") || name.ends_with("SAN_OPTIONS")) kept.push_back(*entry);
  }
  return kept;
}

// A build tool waits until all who hold its pipes have closed them.
void close_handles_but(int kept) {
  std::vector<int> numbers;
  std::error_code error;
  for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd", error)) {
    numbers.push_back(std::stoi(entry.path().filename().string()));
  }
  for (const int number : numbers) {
    if (number > STDERR_FILENO && number != kept) close(number);
  }
}

template <typename T>
void append_bytes(std::string& text, const T& value) {
  text.append(reinterpret_cast<const char*>(&value), sizeof value);
}

}  // namespace

std::optional<ProcessId> start_service(std::span<const std::string> command, const Handle& handle) {
  std::vector<char*> arguments;
  for (const std::string& word : command) arguments.push_back(const_cast<char*>(word.c_str()));
  arguments.push_back(nullptr);
  std::vector<char*> environment = service_environment();
  environment.push_back(nullptr);
  // Older C libraries do not pass a handle on under the number that it already has.
  const Handle copy(fcntl(handle.number(), F_DUPFD_CLOEXEC, passed_handle + 1));
  if (!copy) return std::nullopt;

  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, copy.number(), passed_handle);
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    posix_spawn_file_actions_addopen(&files, stream, "/dev/null", O_RDWR, 0);
  }
  posix_spawnattr_t settings;
  posix_spawnattr_init(&settings);
  sigset_t signals;
  sigfillset(&signals);
  posix_spawnattr_setsigdefault(&settings, &signals);
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&settings, &signals);
  posix_spawnattr_setflags(&settings, POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK);

  pid_t process = 0;
  const int error = posix_spawn(&process, arguments[0], &files, &settings, arguments.data(), environment.data());
  posix_spawnattr_destroy(&settings);
  posix_spawn_file_actions_destroy(&files);
  return error == 0 ? std::optional(process) : std::nullopt;
}

std::string service_conditions() {
  std::string text;
  for (const auto resource : {RLIMIT_AS, RLIMIT_CPU, RLIMIT_DATA, RLIMIT_STACK}) {
    rlimit limit{};
    getrlimit(resource, &limit);
    append_bytes(text, limit);
  }
  append_bytes(text, getpriority(PRIO_PROCESS, 0));
  cpu_set_t cores{};
  sched_getaffinity(0, sizeof cores, &cores);
  append_bytes(text, cores);
  for (const char* entry : service_environment()) text.append(entry) += '\0';
  return text;
}

Handle become_service(Lifetime lifetime) {
  if (lifetime == Lifetime::beyond_caller) setsid();
  close_handles_but(passed_handle);
  if (chdir("/") != 0) end_service();
  return Handle(passed_handle);
}

std::optional<ProcessId> fork_service(const Handle& kept, const std::function<void()>& work) {
  const pid_t process = fork();
  if (process != 0) return process > 0 ? std::optional(process) : std::nullopt;
  // No exception may lead back into the parent's code.
  [&]() noexcept {
    close_handles_but(kept.number());
    work();
  }();
  end_service();
}

bool ended_in_crash(ProcessId service) {
  int status = 0;
  while (waitpid(service, &status, 0) < 0 && errno == EINTR) {
  }
  constexpr int faults[] = {SIGSEGV, SIGBUS, SIGABRT, SIGFPE, SIGILL, SIGTRAP};
  return WIFSIGNALED(status) && std::ranges::count(faults, WTERMSIG(status)) != 0;
}

void end_service() { std::exit(EXIT_SUCCESS); }

}  // namespace hone::base
