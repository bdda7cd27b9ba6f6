// hone-resident: glslang for Hone's programs, which start it with a socket.
//
//   hone-resident                                answers the one caller at the socket's other end
//   hone-resident PATH TABLES IDLE_SECONDS       listens, with those tables of built-ins

#include <cstdio>

#include "base/machine.hpp"
#include "base/meeting_point.hpp"
#include "base/service.hpp"
#include "frontend/glsl/glsl.hpp"
#include "tools/resident/conversation.hpp"
#include "tools/resident/tables.hpp"

namespace hone::resident {
namespace {

// A process that has grown by more ends after its caller, so that neither a leak nor one large shader stays.
constexpr double max_growth = 64 << 20;
// A caller that is silent for longer may be suspended. If it wakes, it compiles by itself.
constexpr std::chrono::seconds max_wait_for_caller{10};

bool answer_caller(base::Channel& caller) {
  static const double max_bytes = base::current_usage().peak_bytes + max_growth;
  caller.set_timeout(max_wait_for_caller);
  answer(caller, frontend::run_glslang);
  return base::current_usage().peak_bytes <= max_bytes;
}

void run(std::span<char*> arguments) {
  const bool listens = arguments.size() == 3;
  base::Handle socket = base::become_service(listens ? base::Lifetime::beyond_caller : base::Lifetime::within_caller);
  base::enlarge_stacks();
  base::keep_freed_memory();
  if (!listens) {
    for (base::Channel caller(std::move(socket));;) answer(caller, frontend::run_glslang);
  }
  base::Listener listener(std::move(socket), arguments[0]);
  build_tables(arguments[1], frontend::run_glslang);
  listener.serve(std::chrono::seconds(std::stoul(arguments[2])), answer_caller);
}

}  // namespace
}  // namespace hone::resident

int main(int argc, char** argv) {
  try {
    hone::resident::run({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    // Only someone who starts it by hand sees this.
    std::fprintf(stderr, "hone-resident: %s. This program is for Hone's own use.\n", error.what());
  }
  hone::base::end_service();
}
