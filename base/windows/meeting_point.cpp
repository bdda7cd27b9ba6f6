// Each listener is one instance of a named pipe. A caller that finds them all busy adds another.

#include "base/meeting_point.hpp"

#include <algorithm>

#include "base/windows/pipe.hpp"
#include "base/windows/process.hpp"
#include "base/windows/security.hpp"

namespace hone::base {
namespace {

// Long enough for a listener to turn from one caller to the next, and short beside starting another.
constexpr DWORD milliseconds_for_busy_listeners = 30;

}  // namespace

Channel connect_or_start(const std::string& name, const StartListener& start) {
  const std::string path = pipe_path(name);
  Handle pipe = open_pipe(path);
  if (!pipe && WaitNamedPipeW(wide(path).c_str(), milliseconds_for_busy_listeners)) pipe = open_pipe(path);
  // A caller that races may take the new instance first. Its listener must start all the same.
  constexpr int max_attempts = 4;
  for (int attempt = 0; !pipe && attempt < max_attempts; ++attempt) {
    const Handle listening = create_pipe(path);
    if (!listening || !is_owned_by_this_user(listening)) break;
    pipe = open_pipe(path);
    start(listening, path);
  }
  if (!pipe) throw ChannelError("cannot listen on '" + path + "'");
  return Channel(std::move(pipe));
}

Listener::Listener(Handle socket, std::string path) : socket_(std::move(socket)), path_(std::move(path)) {}

Listener::~Listener() = default;

void Listener::serve(std::chrono::seconds idle_time, const Answer& answer) {
  for (;; DisconnectNamedPipe(native(socket_))) {
    Operation call(socket_);
    call.accept();
    if (!call.finish(std::min<std::chrono::milliseconds>(idle_time, Operation::forever))) return;
    Channel caller(inheritable(native(socket_)));
    try {
      if (!answer(caller)) return;
      // Disconnecting drops what the caller has not read, so the caller closes first.
      caller.receive();
    } catch (const ChannelError&) {
      continue;
    }
  }
}

}  // namespace hone::base
