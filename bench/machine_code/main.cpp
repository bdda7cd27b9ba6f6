// What a GPU's compiler makes of the original shaders, of spirv-opt's output and of Hone's.
#include <algorithm>
#include <cstdio>
#include <filesystem>

#include "base/files.hpp"
#include "base/text.hpp"
#include "bench/compile/contestants.hpp"
#include "bench/compile/process.hpp"
#include "bench/compile/shaders.hpp"
#include "tools/cli/optimizer_flags.hpp"
#include "tools/cli/terminal.hpp"
#include "tools/cli/worker_flags.hpp"
#include "tools/report/device_formats.hpp"
#include "tools/report/text.hpp"

namespace hone::bench {
namespace {

namespace fs = std::filesystem;
using tools::DeviceComparison;

constexpr std::string_view help = R"(Usage: ./dev bench machine-code [options] FILE|FOLDER...

Has a driver compile each shader as it is, after spirv-opt -O, and after Hone at -O and -Os, and compares the driver's
statistics. Nothing is run. The driver is RADV, for the chip in RADV_FORCE_FAMILY (navi21), unless --device is given.

  --device NAME|INDEX       Use this device of the drivers that are already selected
  --specialize ID=VALUE     Have the driver set this constant, in each shader that has it; may be repeated
  --disable-pass=NAME,...   Leave passes of Hone's out; --lower and --strict-float work too
  --without-size            Leave -Os out
  --every N                 Take every Nth shader of each folder
  --worst N                 List the N shaders that Hone hurts most in each measure (5)
  --keep FOLDER             Keep the modules and their statistics there. A later run then compiles only the modules
                            that have changed, so its compile times come from several runs
  -jN, --timeout SECONDS    As for `hone report --device`
)";

struct Request {
  machine_code::Settings settings{.workers = tools::default_workers()};
  Options options;
  std::vector<std::string> folders;
  std::string keep;
  std::size_t step = 1;
  std::size_t worst = 5;
  bool without_size = false;
};

Request parse(tools::Arguments arguments) {
  Request request;
  while (!arguments.empty()) {
    if (const auto device = arguments.value("--device")) {
      request.settings.device = *device;
    } else if (const auto constant = arguments.value("--specialize")) {
      request.settings.specializations.push_back(tools::parse_specialization(*constant));
    } else if (const auto step = arguments.value("--every")) {
      request.step = std::max(tools::parse_number(*step, "--every"), 1U);
    } else if (const auto worst = arguments.value("--worst")) {
      request.worst = tools::parse_number(*worst, "--worst");
    } else if (const auto folder = arguments.value("--keep")) {
      request.keep = *folder;
    } else if (arguments.peek().starts_with("-O")) {
      throw tools::UsageError("this benchmark chooses the levels itself");
    } else if (!arguments.flag("--without-size", request.without_size) &&
               !tools::parse_optimizer_flag(arguments, request.options) &&
               !tools::parse_worker_flag(arguments, request.settings.workers, request.settings.timeout)) {
      request.folders.push_back(arguments.operand());
    }
  }
  if (request.folders.empty()) throw tools::UsageError("give a folder of shaders; see --help");
  return request;
}

// The folders under --keep.
enum Version { original, peer, for_speed, for_size };
constexpr const char* version_names[] = {"original", "spirv-opt-O", "hone-O", "hone-Os"};

std::string statistics_path(const std::string& module_path) { return module_path + ".statistics"; }

// Returns whether the file has changed. No words remove it.
bool put_module(const std::string& path, const Words& words) {
  if (base::read_if_regular(path) == spirv::as_bytes(words)) return false;
  fs::remove(statistics_path(path));
  fs::remove(path);
  fs::create_directories(fs::path(path).parent_path());
  if (!words.empty()) base::write_output(path, spirv::as_bytes(words));
  return true;
}

void write_versions(const Shader& shader, std::span<const std::string> paths, Options options) {
  if (put_module(paths[original], shader.spirv)) put_module(paths[peer], {});
  if (!fs::exists(paths[peer])) {
    run_in_child([&] {  // spirv-opt crashes on a few shaders
      const Attempt attempt = optimize_with(peer_tool, shader.spirv, OptimizationLevel::performance);
      put_module(paths[peer], attempt.output.value_or(Words()));
    });
  }
  options.passthrough_is_error = true;
  for (std::size_t version = for_speed; version < paths.size(); ++version) {
    options.level = version == for_speed ? OptimizationLevel::performance : OptimizationLevel::size;
    put_module(paths[version], optimize(shader.spirv, options).spirv);
  }
}

// A file of statistics has the conditions that they hold for, and then a line for each pipeline.
std::optional<machine_code::Module> kept_statistics(const std::string& path, const std::string& conditions) {
  const std::vector<std::string> lines = base::split(base::read_if_regular(statistics_path(path)).value_or(""), '\n');
  if (lines.size() < 2 || lines[0] != conditions) return std::nullopt;
  machine_code::Module module;
  for (const std::string& line : std::span(lines).subspan(1)) {
    module.pipelines.push_back(machine_code::pipeline_from_line(line));
  }
  return module;
}

std::vector<machine_code::Module> measure_changed(std::span<const std::string> paths, std::size_t versions,
                                                  const std::string& device, const machine_code::Settings& settings) {
  std::string conditions = device;
  for (const Specialization& constant : settings.specializations) {
    conditions += " " + std::to_string(constant.id) + "=" + std::get<std::string>(constant.value);
  }
  std::vector<machine_code::Module> modules(paths.size());
  std::vector<std::size_t> positions;
  for (std::size_t i = 0; i < paths.size(); ++i) {
    if (!fs::exists(paths[i])) {
      modules[i].failure = "the optimizer failed";
    } else if (auto kept = kept_statistics(paths[i], conditions)) {
      modules[i] = std::move(*kept);
    } else {
      positions.push_back(i);
    }
  }
  // A shader's versions take turns to go first, since the later ones find the processor's caches warm.
  std::ranges::sort(positions, {},
                    [&](std::size_t i) { return std::pair(i / versions, (i + i / versions) % versions); });
  std::vector<std::string> changed(positions.size());
  std::ranges::transform(positions, changed.begin(), [&](std::size_t i) { return paths[i]; });
  tools::ProgressLine progress(changed.size());
  machine_code::Measurements measured =
      machine_code::measure(changed, settings, [&](std::size_t done) { progress.advance(changed[done]); });
  for (std::size_t i = 0; i < changed.size(); ++i) {
    std::string text = conditions + "\n";
    for (const machine_code::Pipeline& pipeline : measured.modules[i].pipelines) text += to_line(pipeline) + "\n";
    base::write_output(statistics_path(changed[i]), text);
    modules[positions[i]] = std::move(measured.modules[i]);
  }
  return modules;
}

void print_table(std::span<const DeviceComparison> columns) {
  std::printf("\nGeometric means against the originals, with shaders helped / hurt\n%-22s%12s", "", "in all");
  for (std::size_t i = 0; i < columns.size(); ++i) std::printf("%24s", version_names[peer + i]);
  for (std::size_t row = 0; row < columns[0].summaries.size(); ++row) {
    const tools::MeasureSummary& first = columns[0].summaries[row];
    const tools::Measure& measure = tools::measures[first.measure];
    std::printf("\n%-22s%12.0f", title_of(first).c_str(), first.total.before);
    for (const DeviceComparison& column : columns) {
      const tools::MeasureSummary& summary = column.summaries.at(row);
      // Few shaders spill on both sides, so a mean of ratios would say little.
      const std::string figure = measure.name == "spills" ? tools::formatted("%.0f in all", summary.total.after)
                                                          : tools::formatted("%.4f", summary.mean_ratio);
      const std::string counts = std::to_string(summary.helped) + " / " + std::to_string(summary.hurt);
      std::printf("%13s%11s", figure.c_str(), measure.is_timed ? "" : counts.c_str());
    }
  }
  std::printf("\n");
}

void print_worst(const DeviceComparison& comparison) {
  for (const tools::MeasureSummary& summary : comparison.summaries) {
    if (summary.worst.empty()) continue;
    std::printf("\nHurt most by hone -O in %s (%.1f%% of the shaders are hurt)\n%s", title_of(summary).c_str(),
                100.0 * summary.hurt / summary.compared, format_worst(comparison, summary).c_str());
  }
}

int run(const Request& request) {
  const std::string device = machine_code::measure({}, request.settings, {}).device;
  const std::vector<Shader> shaders = load_shaders(request.folders, request.step);
  const ScratchFolder scratch;
  const fs::path folder = request.keep.empty() ? scratch / "modules" : request.keep;
  const std::size_t versions = request.without_size ? for_size : for_size + 1;
  std::vector<std::string> paths;
  tools::ProgressLine progress(shaders.size());
  for (const Shader& shader : shaders) {
    const std::string name = shader.name.ends_with(".spv") ? shader.name : shader.name + ".spv";
    for (std::size_t version = 0; version < versions; ++version)
      paths.push_back(folder / version_names[version] / name);
    write_versions(shader, std::span(paths).last(versions), request.options);
    progress.advance(shader.name);
  }
  progress.clear();
  const std::vector<machine_code::Module> modules = measure_changed(paths, versions, device, request.settings);

  // Every column has the same shaders.
  std::vector<DeviceComparison> columns(versions - 1);
  std::vector<std::string> left_out;
  for (std::size_t i = 0; i < shaders.size(); ++i) {
    const std::span row = std::span(modules).subspan(i * versions, versions);
    const auto failed = std::ranges::find_if(row, [](const auto& module) { return !module.failure.empty(); });
    if (failed != row.end()) {
      left_out.push_back(shaders[i].name + " (" + version_names[failed - row.begin()] + "): " + failed->failure);
      continue;
    }
    for (std::size_t version = peer; version < versions; ++version) {
      columns[version - peer].add(shaders[i].name, row[original], row[version]);
    }
  }
  for (DeviceComparison& column : columns) column.summarize(request.worst);
  std::printf("Compiled, not run, for %s: %zu shaders. spirv-opt is %s\n", device.c_str(), columns[0].shaders.size(),
              peer_version().c_str());
  print_table(columns);
  print_worst(columns[for_speed - peer]);
  std::printf("%s", tools::format_names("Left out", left_out).c_str());
  return columns[0].shaders.empty() ? tools::exit_failure : 0;
}

}  // namespace
}  // namespace hone::bench

int main(int argc, char** argv) {
  using namespace hone;
  return tools::run_program("hone-bench-machine-code", [&] {
    const std::vector<std::string> arguments(argv + 1, argv + argc);
    if (std::ranges::count(arguments, "--help") == 0) return bench::run(bench::parse(tools::Arguments(arguments)));
    base::write_output("-", bench::help);
    return 0;
  });
}
