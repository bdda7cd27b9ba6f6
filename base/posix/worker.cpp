#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>

#include "base/platform.hpp"

namespace hone::base::platform {

unsigned long process_number() { return getpid(); }

WorkerProcess start_worker(const std::function<void(Channel&)>& serve) {
  std::pair<Channel, Channel> ends = Channel::make_pair();
  std::fflush(nullptr);
  const pid_t parent = getpid();
  const pid_t child = fork();
  if (child < 0) throw std::system_error(errno, std::generic_category(), "cannot start a worker");
  if (child > 0) return {child, std::move(ends.first)};

  close(ends.first.handle().number());
  // However the parent ends, the worker ends too, also if that was before this call.
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) _exit(0);
  // Drivers and layers print, and standard output belongs to the report.
  dup2(STDERR_FILENO, STDOUT_FILENO);
  // No exception may lead back into the parent's code.
  [&]() noexcept { serve(ends.second); }();
  _exit(0);
}

std::string end_worker(ProcessId worker) {
  kill(worker, SIGKILL);
  int status = 0;
  TEMP_FAILURE_RETRY(waitpid(worker, &status, 0));
  return WIFSIGNALED(status) ? std::string("crashed: ") + strsignal(WTERMSIG(status))
                             : "crashed with exit status " + std::to_string(WEXITSTATUS(status));
}

}  // namespace hone::base::platform
