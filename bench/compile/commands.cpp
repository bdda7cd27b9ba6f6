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

std::string quote(const std::string& word) {
  std::string quoted;
  for (const char c : word) quoted.append("\\") += c;
  return quoted;
}

void print_comparison(const char* peer_name, std::size_t count, double hone, double peer) {
  if (count == 0) return;
  std::printf("  %zu shaders, CPU s: Hone %.3f, %s %.3f: %.1f times as fast\n", count, hone, peer_name, peer,
              peer / hone);
}

}  // namespace

bool bench_commands(const std::vector<Shader>& shaders, const Settings& settings) {
  std::printf("\n`hone compile` and `%s -O`, validation on, one process per shader\n", settings.spirv_opt.c_str());
  const ScratchFolder scratch;
  const std::string input = scratch / "in.spv";
  const std::string output = scratch / "out.spv";
  double hone_seconds = 0;
  double peer_seconds = 0;
  std::size_t count = 0;
  bool succeeded = true;
  tools::ProgressLine progress(shaders.size());
  for (const Shader& shader : shaders) {
    progress.advance(shader.name);
    base::write_output(input, spirv::as_bytes(shader.spirv));
    const Cost hone = run_command({HONE_PROGRAM, "compile", "-Werror=passthrough", input, "-o", output});
    const Cost peer = run_command({settings.spirv_opt, "-O", "--scalar-block-layout",
                                   "--target-env=" + target_environment(shader.spirv), input, "-o", output});
    if (!hone.succeeded) std::printf("  HONE FAILED on %s\n", shader.name.c_str());
    succeeded &= hone.succeeded;
    if (!hone.succeeded || !peer.succeeded) continue;
    hone_seconds += hone.cpu_seconds;
    peer_seconds += peer.cpu_seconds;
    ++count;
  }
  progress.clear();
  print_comparison("spirv-opt", count, hone_seconds, peer_seconds);
  return succeeded;
}

bool bench_batch(const std::vector<Shader>& shaders, const Settings& settings) {
  if (settings.glslc.empty() || std::ranges::none_of(shaders, &Shader::is_glsl)) return true;
  std::printf("\nOne `hone compile --batch`, and one `%s -O` per GLSL file\n", settings.glslc.c_str());
  const ScratchFolder scratch;
  std::string batch;
  double peer_seconds = 0;
  std::size_t count = 0;
  for (const Shader& shader : shaders) {
    if (!shader.is_glsl) continue;
    const std::string output = scratch / (std::to_string(count) + ".spv");
    const Cost peer = run_command({settings.glslc, "-O", "--target-env=vulkan1.3", shader.path, "-o", output});
    if (!peer.succeeded) continue;
    batch += "-O --target-env=vulkan1.3 " + quote(shader.path) + " -o " + quote(output) + "\n";
    peer_seconds += peer.cpu_seconds;
    ++count;
  }
  base::write_output(scratch / "batch", batch);
  const Cost hone = run_command({HONE_PROGRAM, "compile", "-Werror=passthrough", "--batch", scratch / "batch"});
  if (!hone.succeeded) std::printf("  HONE FAILED\n");
  print_comparison("glslc", count, hone.cpu_seconds, peer_seconds);
  return hone.succeeded;
}

}  // namespace hone::bench
