#include <algorithm>
#include <cstdio>

#include "base/text.hpp"
#include "bench/compile/benchmarks.hpp"
#include "bench/compile/contestants.hpp"
#include "tools/cli/arguments.hpp"

namespace hone::bench {
namespace {

using tools::UsageError;

constexpr const char* help = R"(Usage: ./dev bench [options] FOLDER...
       ./dev bench --scaling bench/scaled_shader.py
       ./dev bench --variants bench/scaled_shader.py

Measures Hone beside spirv-opt on the SPIR-V, assembly and GLSL files in the folders.

  --only=PART,...       speed (-O: time, memory, instructions), size (-Os: bytes), commands (hone-opt, with
                        validation), batch (the GLSL files: --batch against one glslc each); by default all
  --sample N            Take every Nth shader of each folder
  --worst N             List Hone's N worst shaders for each measure (5)
  --keep DIR            Keep both tools' outputs, for `hone report`
  --spirv-opt PROGRAM   The peer in the commands part, in place of the one that CMake found
  --glslc PROGRAM       Likewise in the batch part
  --scaling GENERATOR   `GENERATOR SHAPE N` prints a compute shader; alone, it lists its shapes, indented
  --variants GENERATOR  Specialize its shape `ubershader`
  --peer-limit SECONDS  In --scaling, end spirv-opt after this long (10); 0 leaves it out
)";

struct Part {
  std::string_view name;
  bool (*run)(const std::vector<Shader>&, const Settings&);
};

constexpr Part parts[] = {
    {"speed", bench_speed}, {"size", bench_size}, {"commands", bench_commands}, {"batch", bench_batch}};

struct Request {
  Settings settings{.spirv_opt = HONE_SPIRV_OPT, .glslc = HONE_GLSLC};
  std::vector<std::string> folders;
  std::vector<std::string> parts;
  std::string generator;
  std::string variant_generator;
  std::size_t step = 1;
  bool wants_help = false;
};

Request parse(tools::Arguments arguments) {
  Request request;
  while (!arguments.empty()) {
    if (const auto list = arguments.value("--only")) {
      request.parts = base::split(*list, ',');
    } else if (const auto step = arguments.value("--sample")) {
      request.step = std::max(1U, tools::parse_number(*step, "--sample"));
    } else if (const auto count = arguments.value("--worst")) {
      request.settings.worst_shown = tools::parse_number(*count, "--worst");
    } else if (const auto folder = arguments.value("--keep")) {
      request.settings.keep_folder = *folder;
    } else if (const auto spirv_opt = arguments.value("--spirv-opt")) {
      request.settings.spirv_opt = *spirv_opt;
    } else if (const auto glslc = arguments.value("--glslc")) {
      request.settings.glslc = *glslc;
    } else if (const auto generator = arguments.value("--scaling")) {
      request.generator = *generator;
    } else if (const auto ubershaders = arguments.value("--variants")) {
      request.variant_generator = *ubershaders;
    } else if (const auto limit = arguments.value("--peer-limit")) {
      request.settings.peer_cpu_limit = tools::parse_number(*limit, "--peer-limit");
    } else if (!arguments.flag("--help", request.wants_help)) {
      request.folders.push_back(arguments.operand());
    }
  }
  for (const std::string& name : request.parts) {
    if (std::ranges::count(parts, name, &Part::name) == 0) throw UsageError("unknown part '" + name + "'");
  }
  return request;
}

int run(const Request& request) {
  if (request.wants_help) return std::fputs(help, stdout) < 0;
  if (request.folders.empty() && request.generator.empty() && request.variant_generator.empty())
    throw UsageError("name a folder of shaders; see --help");
  std::printf("Hone %s beside spirv-opt %s\n", std::string(version()).c_str(), peer_version().c_str());
  bool succeeded = request.generator.empty() || bench_scaling(request.generator, request.settings);
  if (!request.variant_generator.empty()) succeeded &= bench_variants(request.variant_generator);
  if (!request.folders.empty()) {
    const std::vector<Shader> shaders = load_shaders(request.folders, request.step);
    std::size_t bytes = 0;
    for (const Shader& shader : shaders) bytes += spirv::as_bytes(shader.spirv).size();
    std::printf("%zu shaders, %zu bytes of unoptimized SPIR-V\n", shaders.size(), bytes);
    for (const Part& part : parts) {
      if (request.parts.empty() || std::ranges::count(request.parts, part.name) != 0) {
        succeeded &= part.run(shaders, request.settings);
      }
    }
  }
  return succeeded ? 0 : tools::exit_failure;
}

}  // namespace
}  // namespace hone::bench

int main(int argc, char** argv) {
  using namespace hone;
  return tools::run_program("hone-bench", [&] {
    return bench::run(bench::parse(tools::Arguments(std::vector<std::string>(argv + 1, argv + argc))));
  });
}
