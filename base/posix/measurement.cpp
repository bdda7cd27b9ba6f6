#include "base/measurement.hpp"

#include <fcntl.h>
#include <malloc.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <filesystem>
#include <system_error>

namespace hone::base {
namespace {

double seconds(const timeval& time) { return static_cast<double>(time.tv_sec) + time.tv_usec * 1e-6; }

double cpu_clock() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return static_cast<double>(time.tv_sec) + time.tv_nsec * 1e-9;
}

double peak_megabytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss * 1024e-6;
}

Cost wait_for(pid_t child) {
  int status = 0;
  rusage usage{};
  if (wait4(child, &status, 0, &usage) < 0) throw std::system_error(errno, std::generic_category(), "wait4");
  return {status == 0, seconds(usage.ru_utime) + seconds(usage.ru_stime)};
}

}  // namespace

double cpu_seconds_of(const std::function<void()>& work) {
  const double start = cpu_clock();
  work();
  return cpu_clock() - start;
}

Cost run_command(const std::vector<std::string>& command, const std::string& log) {
  std::vector<char*> arguments(command.size() + 1);
  for (std::size_t i = 0; i < command.size(); ++i) arguments[i] = const_cast<char*>(command[i].c_str());
  posix_spawn_file_actions_t streams;
  posix_spawn_file_actions_init(&streams);
  posix_spawn_file_actions_addopen(&streams, STDOUT_FILENO, log.c_str(), O_WRONLY | O_CREAT | O_TRUNC, 0666);
  posix_spawn_file_actions_adddup2(&streams, STDOUT_FILENO, STDERR_FILENO);
  const auto start = std::chrono::steady_clock::now();
  pid_t child = 0;
  const int error = posix_spawnp(&child, arguments[0], &streams, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&streams);
  if (error != 0) throw std::system_error(error, std::generic_category(), "cannot run '" + command[0] + "'");
  Cost cost = wait_for(child);
  cost.wall_seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  return cost;
}

Cost cost_of_descendants(const std::function<bool()>& work) {
  const SharedArray<Cost> cost(1);
  run_in_child([&] {
    // This process then becomes the parent of each orphan, and can wait for it.
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    const auto start = std::chrono::steady_clock::now();
    cost[0].succeeded = work();
    cost[0].wall_seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    while (wait(nullptr) > 0) {
    }
    rusage usage{};
    getrusage(RUSAGE_CHILDREN, &usage);
    cost[0].cpu_seconds = seconds(usage.ru_utime) + seconds(usage.ru_stime);
  });
  return cost[0];
}

bool run_in_child(const std::function<void()>& work) {
  std::fflush(nullptr);
  const pid_t child = fork();
  if (child < 0) throw std::system_error(errno, std::generic_category(), "fork");
  if (child != 0) return wait_for(child).succeeded;
  int status = 0;
  try {
    work();
  } catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    status = 1;
  }
  std::fflush(nullptr);
  _exit(status);
}

IsolatedRun run_isolated(const std::function<bool()>& work, unsigned cpu_limit) {
  const SharedArray<IsolatedRun> result(1);
  malloc_trim(0);  // the child could otherwise fill freed pages without growing
  run_in_child([&] {
    const rlimit limit{cpu_limit, cpu_limit};
    setrlimit(RLIMIT_CPU, &limit);
    const double before = peak_megabytes();
    result[0].cpu_seconds = cpu_seconds_of([&] { result[0].succeeded = work(); });
    result[0].megabytes = peak_megabytes() - before;
  });
  return result[0];
}

void* map_shared_memory(std::size_t bytes) {
  void* memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) throw std::bad_alloc();
  return memory;
}

void unmap_shared_memory(void* memory, std::size_t bytes) { munmap(memory, bytes); }

ScratchFolder::ScratchFolder() : path_((std::filesystem::temp_directory_path() / "hone-XXXXXX").string()) {
  if (mkdtemp(path_.data()) == nullptr) throw std::system_error(errno, std::generic_category(), path_);
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace hone::base
