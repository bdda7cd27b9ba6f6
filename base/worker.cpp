#include "base/worker.hpp"

#include <poll.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <system_error>
#include <utility>

namespace hone::base {
namespace {

// A packet is one of these letters, then each field with a zero byte after it.
enum Kind : char { request = 'r', note = 'n', answer = 'a' };

constexpr std::size_t max_field = 4096;
constexpr std::size_t max_packet = 16 * max_field;

void send_packet(int socket, Kind kind, const Message& message) {
  std::string packet(1, kind);
  for (const std::string& field : message) packet.append(field.c_str(), strnlen(field.c_str(), max_field)) += '\0';
  // If the other side is gone, the next read shows it.
  ::send(socket, packet.data(), packet.size(), MSG_NOSIGNAL);
}

// Nothing once the other side is gone.
std::optional<Kind> receive_packet(int socket, Message& message) {
  std::string packet(max_packet, '\0');
  const ssize_t size = TEMP_FAILURE_RETRY(recv(socket, packet.data(), packet.size() - 1, 0));
  if (size <= 0) return std::nullopt;
  message.clear();
  for (std::size_t at = 1; at < static_cast<std::size_t>(size);) at += message.emplace_back(&packet[at]).size() + 1;
  return static_cast<Kind>(packet[0]);
}

}  // namespace

void Worker::start() {
  int sockets[2];
  if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, sockets) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot connect to a worker");
  }
  std::fflush(nullptr);
  const pid_t parent = getpid();
  process_ = fork();
  const int fork_error = errno;
  const bool is_child = process_ == 0;
  socket_ = sockets[is_child];
  close(sockets[!is_child]);
  if (is_child) serve(parent);
  if (process_ < 0) {
    close(socket_);
    throw std::system_error(fork_error, std::generic_category(), "cannot start a worker");
  }
}

void Worker::serve(pid_t parent) {
  // However the parent ends, the worker ends too, also if that was before this call.
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) _exit(0);
  // Drivers and layers print, and standard output belongs to the report.
  dup2(STDERR_FILENO, STDOUT_FILENO);
  try {
    for (Message message; receive_packet(socket_, message);) {
      send_packet(socket_, answer,
                  handler_(message, [&](const Message& progress) { send_packet(socket_, note, progress); }));
    }
  } catch (...) {
    std::terminate();  // unwinding would go on into the parent's code
  }
  _exit(0);
}

void Worker::send(const Message& message, std::chrono::duration<double> timeout) {
  if (process_ < 0) start();
  send_packet(socket_, request, message);
  is_busy_ = true;
  sent_ = std::chrono::steady_clock::now();
  timeout_ = timeout;
  earlier_steps_ = {};
}

int Worker::stop() {
  if (process_ < 0) return 0;
  kill(process_, SIGKILL);
  int status = 0;
  TEMP_FAILURE_RETRY(waitpid(process_, &status, 0));
  process_ = -1;
  close(socket_);
  return status;
}

void Worker::wait_for_any(std::span<Worker* const> workers) {
  std::vector<pollfd> sockets;
  double seconds = 60;
  for (const Worker* worker : workers) {
    if (!worker->is_busy_) continue;
    sockets.push_back({worker->socket_, POLLIN});
    seconds = std::clamp((worker->earlier_steps_ + worker->timeout_ - worker->elapsed()).count(), 0.0, seconds);
  }
  if (!sockets.empty()) poll(sockets.data(), sockets.size(), static_cast<int>(seconds * 1000) + 1);
}

std::optional<Worker::Reply> Worker::take_reply() {
  if (!is_busy_) return std::nullopt;
  for (pollfd readable{socket_, POLLIN}; poll(&readable, 1, 0) > 0;) {
    const std::optional<Kind> kind = receive_packet(socket_, latest_);
    if (kind == answer) return finish({});
    if (kind && times_each_step_) earlier_steps_ = elapsed();
    if (kind) continue;
    const int status = stop();
    return finish(WIFSIGNALED(status) ? std::string("crashed: ") + strsignal(WTERMSIG(status))
                                      : "crashed with exit status " + std::to_string(WEXITSTATUS(status)));
  }
  if (elapsed() < earlier_steps_ + timeout_) return std::nullopt;
  stop();
  char seconds[32];
  std::snprintf(seconds, sizeof seconds, "%g", timeout_.count());
  Reply reply = finish(std::string("timed out after ") + seconds + " s");
  reply.timed_out = true;
  return reply;
}

Worker::Reply Worker::ask(const Message& message, std::chrono::duration<double> timeout) {
  send(message, timeout);
  Worker* const self[] = {this};
  std::optional<Reply> reply;
  while (!(reply = take_reply())) wait_for_any(self);
  return std::move(*reply);
}

Worker::Reply Worker::finish(std::string accident) {
  is_busy_ = false;
  return {std::exchange(latest_, {}), std::move(accident), elapsed().count()};
}

}  // namespace hone::base
