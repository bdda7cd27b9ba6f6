#include "bench/compile/process.hpp"

#include <cstdio>

#include "base/environment.hpp"

namespace hone::bench {

void print_comparison(const char* peer_name, std::size_t shaders, const Cost& hone, const Cost& peer) {
  if (hone.wall_seconds == 0 || peer.wall_seconds == 0) return;
  const std::string count = shaders == 0 ? "" : std::to_string(shaders) + " shaders, ";
  for (const auto& [name, time] : {std::pair("CPU", &Cost::cpu_seconds), std::pair("wall", &Cost::wall_seconds)}) {
    std::printf("  %s%s s: Hone %.3f, %s %.3f: %.1f times as fast\n", count.c_str(), name, hone.*time, peer_name,
                peer.*time, peer.*time / hone.*time);
  }
}

Cost cost_with_helpers(const std::function<bool()>& work) {
  const ScratchFolder sockets;
  return base::cost_of_descendants([&] {
    base::set_variable("XDG_RUNTIME_DIR", sockets / "");
    if (base::variable("HONE_RESIDENT").empty()) base::set_variable("HONE_RESIDENT", "2s");
    return work();
  });
}

}  // namespace hone::bench
