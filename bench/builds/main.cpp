// Whole builds of GLSL shaders, with glslc and then with Hone in its place.

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <filesystem>

#include "base/files.hpp"
#include "bench/compile/process.hpp"
#include "hone/hone.hpp"
#include "spirv/stage.hpp"
#include "tools/cli/arguments.hpp"

namespace hone::bench {
namespace {

namespace fs = std::filesystem;

constexpr const char* help = R"(Usage: ./dev bench builds [options] [FOLDER]
       ./dev bench builds [options] --command 'SHELL COMMAND'

Compiles small shaders from FOLDER (by default the examples) with one `glslc -O` for each, and then under `ninja -j2`,
where Hone's side uses hone_add_shaders. Every round starts without a resident helper; CPU time counts the helper's.

  --count N             The number of shaders (64), spread over those below 4 KiB
  --rounds N            Alternate the two sides N times, and add up (1)
  --command TEXT        Measure this build instead. It finds its compiler in $GLSLC, or in $GLSLANG
  --glslc PROGRAM       The peer, in place of the one that CMake found; also --glslang
)";

constexpr std::uintmax_t max_small_bytes = 4096;
constexpr const char* target = "--target-env=vulkan1.3";

struct Request {
  std::string folder = HONE_SOURCE_DIR "/shaders/examples";
  std::string glslc = HONE_GLSLC;
  std::string glslang = HONE_GLSLANG;
  std::string command;
  std::size_t count = 64;
  std::size_t rounds = 1;
  bool wants_help = false;
};

Request parse(tools::Arguments arguments) {
  Request request;
  while (!arguments.empty()) {
    if (const auto count = arguments.value("--count")) {
      request.count = std::max(1U, tools::parse_number(*count, "--count"));
    } else if (const auto rounds = arguments.value("--rounds")) {
      request.rounds = std::max(1U, tools::parse_number(*rounds, "--rounds"));
    } else if (const auto command = arguments.value("--command")) {
      request.command = *command;
    } else if (const auto glslc = arguments.value("--glslc")) {
      request.glslc = *glslc;
    } else if (const auto glslang = arguments.value("--glslang")) {
      request.glslang = *glslang;
    } else if (!arguments.flag("--help", request.wants_help)) {
      request.folder = arguments.operand();
    }
  }
  return request;
}

// A folder with too few gives each several times.
std::vector<std::string> choose_shaders(const Request& request) {
  CompileOptions options;
  options.vulkan_minor = 3;
  options.translate_only = true;
  std::vector<std::string> small;
  for (const std::string& name : base::list_files(request.folder)) {
    const std::string path = fs::absolute(fs::path(request.folder) / name).string();
    if (spirv::stage_from_file_name(path) && fs::file_size(path) < max_small_bytes &&
        compile(base::read_file(path), path, options).ok()) {
      small.push_back(path);
    }
  }
  if (small.empty()) throw std::runtime_error("found no small GLSL shaders in '" + request.folder + "'");
  std::vector<std::string> chosen(request.count);
  for (std::size_t i = 0; i < chosen.size(); ++i) chosen[i] = small[i * small.size() / chosen.size()];
  return chosen;
}

// `prepare` gets the compiler and an empty folder, and gives the commands to measure.
using Commands = std::vector<std::vector<std::string>>;
using Prepare = std::function<Commands(const std::string& compiler, const ScratchFolder&)>;

void compare(const char* title, std::size_t shaders, const Request& request, const Prepare& prepare) {
  std::printf("%s\n", title);
  const auto measure = [&](const std::string& compiler) {
    const ScratchFolder scratch;
    const Commands commands = prepare(compiler, scratch);
    const Cost cost = cost_with_helpers([&] {
      return std::ranges::all_of(commands,
                                 [&](const auto& command) { return run_command(command, scratch / "log").succeeded; });
    });
    if (!cost.succeeded)
      throw std::runtime_error("the build with " + compiler + " failed:\n" + base::read_file(scratch / "log"));
    return cost;
  };
  Cost hone;
  Cost peer;
  for (std::size_t round = 0; round < request.rounds; ++round) {
    peer += measure(request.glslc);
    hone += measure(HONE_GLSLC_PROGRAM);
  }
  print_comparison(request.command.find("GLSLANG") != std::string::npos ? "glslang" : "glslc", shaders * request.rounds,
                   hone, peer);
}

std::string cmake_project(const std::vector<std::string>& shaders, const std::string& compiler) {
  const auto quoted = [](const std::string& text) { return " [==[" + text + "]==] "; };
  std::string text = "cmake_minimum_required(VERSION 3.25)\nproject(shaders NONE)\n";
  text += "add_executable(hone::cli IMPORTED)\nset_target_properties(hone::cli PROPERTIES IMPORTED_LOCATION" +
          quoted(HONE_PROGRAM) + ")\ninclude(" + quoted(HONE_SOURCE_DIR "/cmake/hone-add-shaders.cmake") + ")\n";
  for (std::size_t i = 0; i < shaders.size(); ++i) {
    const std::string name = "shader" + std::to_string(i);
    if (compiler == HONE_GLSLC_PROGRAM) {
      text +=
          "hone_add_shaders(shaders" + quoted(shaders[i]) + "OUTPUT_DIRECTORY " + name + " OPTIONS " + target + ")\n";
    } else {
      text += "add_custom_command(OUTPUT " + name + ".spv COMMAND" + quoted(compiler) + "-O " + target +
              quoted(shaders[i]) + "-o " + name + ".spv)\nadd_custom_target(" + name + " ALL DEPENDS " + name +
              ".spv)\n";
    }
  }
  return text;
}

int run(const Request& request) {
  if (request.wants_help) return std::fputs(help, stdout) < 0;
  if (request.glslc.empty()) throw tools::UsageError("CMake found no glslc; name one with --glslc");
  if (!request.command.empty()) {
    compare("The build", 0, request, [&](const std::string& compiler, const ScratchFolder&) {
      const std::string glslang = compiler == HONE_GLSLC_PROGRAM ? HONE_GLSLANG_PROGRAM : request.glslang;
      return Commands{{"env", "GLSLC=" + compiler, "GLSLANG=" + glslang, "sh", "-ec", request.command}};
    });
    return 0;
  }
  const std::vector<std::string> shaders = choose_shaders(request);
  compare("One command for each file", shaders.size(), request,
          [&](const std::string& compiler, const ScratchFolder& scratch) {
            Commands commands;
            for (const std::string& shader : shaders) {
              commands.push_back(
                  {compiler, "-O", target, shader, "-o", scratch / (std::to_string(commands.size()) + ".spv")});
            }
            return commands;
          });
  compare("ninja -j2", shaders.size(), request, [&](const std::string& compiler, const ScratchFolder& scratch) {
    base::write_output(scratch / "CMakeLists.txt", cmake_project(shaders, compiler));
    if (!run_command({HONE_CMAKE, "-G", "Ninja", "-S", scratch / "", "-B", scratch / "build"}, scratch / "log")
             .succeeded) {
      throw std::runtime_error("CMake failed:\n" + base::read_file(scratch / "log"));
    }
    return Commands{{"ninja", "-j2", "-C", scratch / "build"}};
  });
  return 0;
}

}  // namespace
}  // namespace hone::bench

int main(int argc, char** argv) {
  using namespace hone;
  return tools::run_program("hone-bench-builds", [&] {
    return bench::run(bench::parse(tools::Arguments(std::vector<std::string>(argv + 1, argv + argc))));
  });
}
