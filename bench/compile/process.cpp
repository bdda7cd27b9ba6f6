#include "bench/compile/process.hpp"

#include <fcntl.h>
#include <malloc.h>
#include <spawn.h>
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

#include "tools/cli/arguments.hpp"

namespace hone::bench {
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

void print_comparison(const char* peer_name, std::size_t shaders, const Cost& hone, const Cost& peer) {
  if (hone.wall_seconds == 0 || peer.wall_seconds == 0) return;
  const std::string count = shaders == 0 ? "" : std::to_string(shaders) + " shaders, ";
  for (const auto& [name, time] : {std::pair("CPU", &Cost::cpu_seconds), std::pair("wall", &Cost::wall_seconds)}) {
    std::printf("  %s%s s: Hone %.3f, %s %.3f: %.1f times as fast\n", count.c_str(), name, hone.*time, peer_name,
                peer.*time, peer.*time / hone.*time);
  }
}

Cost cost_with_helpers(const std::function<bool()>& work) {
  const SharedArray<Cost> cost(1);
  const ScratchFolder sockets;
  run_in_child([&] {
    // A helper outlives its command. This process then becomes its parent, and can wait for it.
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    setenv("XDG_RUNTIME_DIR", (sockets / "").c_str(), 1);
    setenv("HONE_RESIDENT", "2s", 0);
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
  _exit(tools::run_program("hone-bench", [&] {
    work();
    return 0;
  }));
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

ScratchFolder::ScratchFolder() : path_((std::filesystem::temp_directory_path() / "hone-bench-XXXXXX").string()) {
  if (mkdtemp(path_.data()) == nullptr) throw std::system_error(errno, std::generic_category(), path_);
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace hone::bench
