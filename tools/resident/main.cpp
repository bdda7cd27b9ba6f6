// hone-resident: glslang for Hone's programs, which start it with a socket.
//
//   hone-resident                                answers the one caller at the socket's other end
//   hone-resident PATH TABLES IDLE_SECONDS       listens, with those tables of built-ins

#include <cstdio>

#include "base/machine.hpp"
#include "base/service.hpp"
#include "frontend/glsl/glsl.hpp"
#include "tools/resident/conversation.hpp"
#include "tools/resident/server.hpp"
#include "tools/resident/tables.hpp"

namespace hone::resident {
namespace {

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
  serve(listener, std::chrono::seconds(std::stoul(arguments[2])), frontend::run_glslang);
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
