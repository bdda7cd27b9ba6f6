// The programs against each other, as a build runs them.

#include <algorithm>
#include <cstdio>

#include "base/files.hpp"
#include "bench/compile/benchmarks.hpp"
#include "bench/compile/contestants.hpp"
#include "bench/compile/process.hpp"
#include "tools/cli/terminal.hpp"

namespace hone::bench {
namespace {

constexpr int command_rounds = 3;

std::string quote(const std::string& word) {
  std::string quoted;
  for (const char c : word) quoted.append("\\") += c;
  return quoted;
}

void keep_best(Cost& best, const Cost& cost) {
  best = !best.succeeded ? cost
                         : Cost{cost.succeeded, std::min(best.cpu_seconds, cost.cpu_seconds),
                                std::min(best.wall_seconds, cost.wall_seconds)};
}

}  // namespace

bool bench_commands(const std::vector<Shader>& shaders, const Settings& settings) {
  std::printf("\n`hone-opt -O` and `%s -O`, validation on, one process per shader, the best of %d\n",
              settings.spirv_opt.c_str(), command_rounds);
  const ScratchFolder scratch;
  const std::string input = scratch / "in.spv";
  const std::string output = scratch / "out.spv";
  Cost hone_total;
  Cost peer_total;
  std::vector<std::pair<double, std::string>> ratios;
  bool succeeded = true;
  tools::ProgressLine progress(shaders.size());
  for (const Shader& shader : shaders) {
    progress.advance(shader.name);
    base::write_output(input, spirv::as_bytes(shader.spirv));
    Cost hone;
    Cost peer;
    for (int round = 0; round < command_rounds; ++round) {
      keep_best(hone, run_command({HONE_OPT_PROGRAM, "-O", "-Werror=passthrough", input, "-o", output}));
      keep_best(peer, run_command({settings.spirv_opt, "-O", "--scalar-block-layout",
                                   "--target-env=" + target_environment(shader.spirv), input, "-o", output}));
    }
    if (!hone.succeeded) std::printf("  HONE FAILED on %s\n", shader.name.c_str());
    succeeded &= hone.succeeded;
    if (!hone.succeeded || !peer.succeeded) continue;
    hone_total += hone;
    peer_total += peer;
    ratios.emplace_back(peer.wall_seconds / hone.wall_seconds, shader.name);
  }
  progress.clear();
  print_comparison("spirv-opt", ratios.size(), hone_total, peer_total);
  std::ranges::sort(ratios);
  ratios.resize(std::min(ratios.size(), settings.worst_shown));
  for (const auto& [ratio, name] : ratios)
    std::printf("    %.2f times as fast by the clock: %s\n", ratio, name.c_str());
  return succeeded;
}

bool bench_batch(const std::vector<Shader>& shaders, const Settings& settings) {
  if (settings.glslc.empty() || std::ranges::none_of(shaders, &Shader::is_glsl)) return true;
  std::printf("\nOne `hone compile --batch`, and one `%s -O` per GLSL file\n", settings.glslc.c_str());
  const ScratchFolder scratch;
  std::string batch;
  Cost peer_total;
  std::size_t count = 0;
  for (const Shader& shader : shaders) {
    if (!shader.is_glsl) continue;
    const std::string output = scratch / (std::to_string(count) + ".spv");
    const Cost peer = run_command({settings.glslc, "-O", "--target-env=vulkan1.3", shader.path, "-o", output});
    if (!peer.succeeded) continue;
    batch += "-O --target-env=vulkan1.3 " + quote(shader.path) + " -o " + quote(output) + "\n";
    peer_total += peer;
    ++count;
  }
  base::write_output(scratch / "batch", batch);
  const Cost hone = cost_with_helpers([&] {
    return run_command({HONE_PROGRAM, "compile", "-Werror=passthrough", "--batch", scratch / "batch"}).succeeded;
  });
  if (!hone.succeeded) std::printf("  HONE FAILED\n");
  print_comparison("glslc", count, hone, peer_total);
  return hone.succeeded;
}

}  // namespace hone::bench
