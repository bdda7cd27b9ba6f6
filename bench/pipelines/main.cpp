// Times creating compute pipelines and using each once: without the layer, at a first launch with it, and at a second.

#include <algorithm>
#include <cstdio>
#include <optional>
#include <random>
#include <set>

#include "base/files.hpp"
#include "bench/pipelines/launch.hpp"
#include "bench/sources.hpp"
#include "hone/hone.hpp"
#include "tools/cli/arguments.hpp"

namespace hone::bench {
namespace {

namespace fs = std::filesystem;

constexpr std::uint32_t most_variants = 1000;
constexpr double wanted_share = 0.2;  // of the first launch's time in the layer, at the second

class TemporaryFolder {
 public:
  TemporaryFolder() {
    do {
      path = fs::temp_directory_path() / ("hone-bench-" + std::to_string(std::random_device()()));
    } while (!fs::create_directory(path));
  }
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder() {
    std::error_code error;
    fs::remove_all(path, error);
  }

  fs::path path;
};

std::vector<std::uint32_t> load(const fs::path& path) {
  CompileOptions options;
  options.level = OptimizationLevel::none;
  options.vulkan_minor = 1;
  CompileResult result = compile(base::read_file(path.string()), path.string(), options);
  if (!result.ok()) throw std::runtime_error(path.string() + ": " + result.diagnostics.front().message);
  return std::move(result.spirv);
}

std::vector<Workload> workloads(std::uint32_t variants) {
  const fs::path folder = source_folder() / "bench/pipelines";
  Workload uber{"ubershader", {load(folder / "ubershader.comp")}, {}};
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): every run times the same pipelines
  constexpr Material choices{8, 8, 8, 6, 5, 4};
  for (std::set<Material> seen; seen.size() < variants;) {
    Material material;
    std::ranges::transform(choices, material.begin(), [&](std::uint32_t count) { return random() % count; });
    if (seen.insert(material).second) uber.materials.push_back(material);
  }

  Workload ordinary{"ordinary shaders", {}, {Material{}}};
  for (const std::string& name : base::list_files((folder / "ordinary").string())) {
    ordinary.shaders.push_back(load(folder / "ordinary" / name));
  }
  return {uber, ordinary};
}

void keep_best(std::optional<Launch>& best, const Launch& latest) {
  if (!best) best = latest;
  for (const auto time : {&Launch::cpu, &Launch::wall, &Launch::in_layer, &Launch::on_device}) {
    (*best).*time = std::min((*best).*time, latest.*time);
  }
}

void measure(const Workload& workload, bool has_driver_cache, std::uint32_t rounds) {
  const TemporaryFolder caches;
  const Conditions plain{caches.path, has_driver_cache, false};
  const Conditions layered{caches.path, has_driver_cache, true};
  if (has_driver_cache) {
    launch(workload, plain);
    launch(workload, layered);
  }
  std::optional<Launch> without, first, second;
  for (std::uint32_t round = 0; round < rounds; ++round) {
    fs::remove_all(caches.path / "layer");
    keep_best(without, launch(workload, plain));
    keep_best(first, launch(workload, layered));
    keep_best(second, launch(workload, layered));
  }

  std::printf("\n%s, %zu pipelines, driver's cache %s, on %s\n", workload.name,
              workload.shaders.size() * workload.materials.size(), has_driver_cache ? "filled" : "off",
              without->device.c_str());
  std::printf("  %-17s %9s %6s %9s %6s %9s %10s  %s\n", "", "CPU", "ratio", "wall", "ratio", "in layer", "on device",
              "results");
  for (const auto& [name, times] :
       {std::pair("without the layer", *without), {"first launch", *first}, {"second launch", *second}}) {
    std::printf("  %-17s %9.1f %6.2f %9.1f %6.2f %9.0f %10.3f  %s\n", name, times.cpu, times.cpu / without->cpu,
                times.wall, times.wall / without->wall, times.in_layer, times.on_device,
                times.results == without->results ? "identical" : "different");
  }
  std::printf("  Target: the second launch spends at most %.1f of the first's time in the layer (%s).\n", wanted_share,
              second->in_layer <= wanted_share * first->in_layer ? "met" : "MISSED");
  std::fflush(stdout);
}

int run(tools::Arguments arguments) {
  std::uint32_t rounds = 3;
  std::uint32_t variants = 100;
  while (!arguments.empty()) {
    if (const auto count = arguments.value("--rounds")) {
      rounds = std::max(1U, tools::parse_number(*count, "--rounds"));
    } else if (const auto number = arguments.value("--variants")) {
      variants = std::clamp(tools::parse_number(*number, "--variants"), 1U, most_variants);
    } else {
      throw tools::UsageError("the options are --rounds N and --variants N");
    }
  }
  std::printf("Pipeline creation and first use: milliseconds, best of %u\n", rounds);
  for (const Workload& workload : workloads(variants)) {
    for (const bool has_driver_cache : {false, true}) measure(workload, has_driver_cache, rounds);
  }
  return 0;
}

}  // namespace
}  // namespace hone::bench

int main(int argc, char** argv) {
  using namespace hone;
  return tools::run_program("hone-bench-pipelines", [&] {
    return bench::run(tools::Arguments(std::vector<std::string>(argv + 1, argv + argc)));
  });
}
