// hone-soak: checks random programs until told to stop.
#include <chrono>
#include <filesystem>
#include <iostream>
#include <map>
#include <random>

#include "base/files.hpp"
#include "tests/random/soak.hpp"
#include "tools/cli/arguments.hpp"

namespace hone::random {
namespace {

constexpr std::string_view usage = R"(Usage: hone-soak [OPTION...] [SHADER...]

Runs random programs on the device before and after optimizing them, or else the shaders that an earlier run saved.

  --seed N        The first seed; by default a random one
  --count N       Stop after this many programs; by default, never
  --step N        From one seed to the next; with 20, all programs are of one kind
  --minutes N     Stop after this long
  --out FOLDER    Where reduced shaders go; by default, soak-failures
  --no-device     Run them in the interpreter alone, which is several times faster
  --no-reduce     Only name the failing seeds
  --stop-at-first Stop at the first finding that blames Hone
  --print         Print the programs in place of running them
)";

constexpr std::uint32_t progress_interval = 500;

struct Settings {
  std::uint32_t seed = std::random_device()() / 2;
  std::uint32_t count = ~0U;
  std::uint64_t step = 1;
  std::optional<std::chrono::minutes> duration;
  std::string out = "soak-failures";
  bool no_device = false;
  bool no_reduce = false;
  bool stops_at_first = false;
  bool prints = false;
  bool wants_help = false;
  std::vector<std::string> shaders;
};

Settings parse(tools::Arguments arguments) {
  Settings settings;
  while (!arguments.empty()) {
    if (const auto seed = arguments.value("--seed"))
      settings.seed = tools::parse_number(*seed, "--seed");
    else if (const auto count = arguments.value("--count"))
      settings.count = tools::parse_number(*count, "--count");
    else if (const auto step = arguments.value("--step"))
      settings.step = tools::parse_number(*step, "--step");
    else if (const auto minutes = arguments.value("--minutes"))
      settings.duration.emplace(tools::parse_number(*minutes, "--minutes"));
    else if (const auto out = arguments.value("--out"))
      settings.out = *out;
    else if (!arguments.flag("--no-device", settings.no_device) && !arguments.flag("--no-reduce", settings.no_reduce) &&
             !arguments.flag("--stop-at-first", settings.stops_at_first) &&
             !arguments.flag("--print", settings.prints) && !arguments.flag("--help", settings.wants_help))
      settings.shaders.push_back(arguments.operand());
  }
  return settings;
}

void report(const std::string& name, const Finding& finding) {
  std::cout << name << ": " << finding.kind << ": " << finding.detail << " [" << finding.flags << "]\n";
}

void save(const std::string& folder, const std::string& name, const std::string& shader) {
  std::filesystem::create_directories(folder);
  base::write_output(folder + "/" + name, shader);
  std::cout << shader << '\n';
}

bool check_saved(const Settings& settings, Checker& checker) {
  bool passed = true;
  for (const std::string& path : settings.shaders) {
    const std::string shader = base::read_input(path);
    const auto finding = checker.check(shader, variants_for_saved(shader));
    if (finding) report(path, *finding);
    passed &= !finding;
  }
  return passed;
}

bool soak(const Settings& settings, Checker& checker) {
  const auto start = std::chrono::steady_clock::now();
  std::map<std::string, std::uint32_t> findings;
  std::uint64_t done = 0;
  const auto summarize = [&] {
    std::cout << done << " programs from seed " << settings.seed;
    for (const auto& [kind, count] : findings) std::cout << ", " << kind << ": " << count;
    std::cout << (findings.empty() ? ", no findings\n" : "\n");
  };
  while (done < settings.count &&
         !(settings.duration && std::chrono::steady_clock::now() - start > settings.duration)) {
    if (done != 0 && done % progress_interval == 0) summarize();
    const Program program(settings.seed + settings.step * done++, checker);
    const auto finding = program.check();
    if (!finding) continue;
    ++findings[finding->kind];
    report(program.file_name(), *finding);
    if (!finding->follows_optimization() && settings.count != 1) continue;
    if (!settings.no_reduce) save(settings.out, program.file_name(), program.explain(*finding));
    if (settings.stops_at_first && finding->blames_hone()) break;
  }
  summarize();
  return findings.empty();
}

int run(const Settings& settings) {
  std::cout << std::unitbuf;
  if (settings.wants_help) {
    std::cout << usage;
  } else if (settings.prints) {
    Checker checker(Judge::interpreter);
    for (std::uint64_t i = 0; i < settings.count; ++i)
      std::cout << Program(settings.seed + settings.step * i, checker).text();
  } else {
    Checker checker(settings.no_device ? Judge::interpreter : Judge::device);
    if (!(settings.shaders.empty() ? soak(settings, checker) : check_saved(settings, checker)))
      return tools::exit_failure;
  }
  return 0;
}

}  // namespace
}  // namespace hone::random

int main(int argc, char** argv) {
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  return hone::tools::run_program(
      "hone-soak", [&] { return hone::random::run(hone::random::parse(hone::tools::Arguments(arguments))); });
}
