// Times creating compute pipelines and using each once, with and without the layer.

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <filesystem>
#include <random>

#include "base/files.hpp"
#include "runtime/device/calls.hpp"
#include "tests/layer/application.hpp"
#include "tools/cli/arguments.hpp"

namespace hone::testing {
namespace {

namespace fs = std::filesystem;

// The constants of ubershader.comp, in the order of their ids.
using Material = std::array<std::uint32_t, 6>;

struct Workload {
  const char* name;
  const char* target;
  std::vector<Words> shaders;
  std::vector<Material> materials;  // a pipeline for each, of each shader
};

struct Measurement {
  double cpu_seconds = 1e9;
  double wall_seconds = 1e9;
  std::vector<std::uint64_t> results;
};

Words load(const fs::path& path) { return compile_shader(base::read_input(path), path.string()); }

std::vector<Workload> workloads() {
  const fs::path folder = HONE_SOURCE_DIR "/bench/pipelines";
  Workload uber{"ubershader", "below 1", {load(folder / "ubershader.comp")}, {}};
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): every run times the same pipelines
  constexpr Material choices{8, 8, 8, 6, 5, 4};
  for (std::set<Material> seen; seen.size() < 100;) {
    Material material;
    std::ranges::transform(choices, material.begin(), [&](std::uint32_t count) { return random() % count; });
    if (seen.insert(material).second) uber.materials.push_back(material);
  }

  Workload ordinary{"ordinary shaders", "at most 1.05", {}, {Material{}}};
  for (const fs::path& path : std::set<fs::path>(fs::directory_iterator(folder / "ordinary"), {})) {
    ordinary.shaders.push_back(load(path));
  }
  return {uber, ordinary};
}

void fill_with_inputs(Application& app) {
  std::vector<float> values(Application::buffer_size / sizeof(float));
  for (std::size_t index = 0; index < values.size(); ++index)
    values[index] = static_cast<float>(index * 37 % 101) / 101;
  std::memcpy(app.memory.data(), values.data(), Application::buffer_size);
}

// A new instance each time, so that neither the layer nor the driver remembers anything. The best time is kept.
void measure(const Workload& workload, bool with_layer, Measurement& best) {
  ApplicationOptions options{.prefers_software = false};
  if (with_layer) options.layers = {"VK_LAYER_HONE_compiler"};
  Application app(options);
  fill_with_inputs(app);
  std::array<VkSpecializationMapEntry, std::tuple_size_v<Material>> entries{};
  for (std::uint32_t id = 0; id < entries.size(); ++id) entries[id] = {id, 4 * id, 4};

  const std::clock_t cpu_start = std::clock();
  const auto wall_start = std::chrono::steady_clock::now();
  for (const Words& code : workload.shaders) {
    VkShaderModule module = app.make_module(code);
    for (const Material& material : workload.materials) {
      const VkSpecializationInfo constants{runtime::count_of(entries), entries.data(), sizeof material, &material};
      app.dispatch(app.make_compute_pipeline(stage_info(VK_SHADER_STAGE_COMPUTE_BIT, module, &constants)));
    }
  }
  const std::chrono::duration<double> wall = std::chrono::steady_clock::now() - wall_start;
  best.cpu_seconds = std::min(best.cpu_seconds, static_cast<double>(std::clock() - cpu_start) / CLOCKS_PER_SEC);
  best.wall_seconds = std::min(best.wall_seconds, wall.count());
  best.results.assign(app.memory.begin(), app.memory.end());
}

int run(tools::Arguments arguments) {
  std::uint32_t rounds = 5;
  while (!arguments.empty()) {
    const auto count = arguments.value("--rounds");
    if (!count) throw tools::UsageError("the only option is --rounds N");
    rounds = std::max(1U, tools::parse_number(*count, "--rounds"));
  }
  setenv("VK_LAYER_PATH", HONE_LAYER_PATH, 1);
  setenv("MESA_SHADER_CACHE_DISABLE", "true", 1);
  setenv("__GL_SHADER_DISK_CACHE", "0", 1);

  // This also keeps the driver loaded between measurements.
  const Application first({.prefers_software = false});
  VkPhysicalDeviceProperties device;
  vkGetPhysicalDeviceProperties(first.physical_device, &device);
  std::printf("Pipeline creation and first use on %s, driver cache off, best of %u\n", device.deviceName, rounds);
  std::printf("%-17s %9s %12s %12s %9s %10s  %-13s %s\n", "", "pipelines", "CPU without", "CPU with", "CPU ratio",
              "wall ratio", "target", "results");
  for (const Workload& workload : workloads()) {
    Measurement without, with;
    for (std::uint32_t round = 0; round < rounds; ++round) {
      measure(workload, false, without);
      measure(workload, true, with);
    }
    std::printf("%-17s %9zu %9.0f ms %9.0f ms %9.3f %10.3f  %-13s %s\n", workload.name,
                workload.shaders.size() * workload.materials.size(), 1000 * without.cpu_seconds,
                1000 * with.cpu_seconds, with.cpu_seconds / without.cpu_seconds,
                with.wall_seconds / without.wall_seconds, workload.target,
                with.results == without.results ? "identical" : "different");
  }
  return 0;
}

}  // namespace
}  // namespace hone::testing

int main(int argc, char** argv) {
  using namespace hone;
  return tools::run_program("hone-bench-pipelines", [&] {
    return testing::run(tools::Arguments(std::vector<std::string>(argv + 1, argv + argc)));
  });
}
