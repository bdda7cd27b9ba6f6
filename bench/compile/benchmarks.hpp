// The compile-time benchmarks. Each prints its figures and returns whether Hone handled every shader.
#pragma once

#include <string>
#include <vector>

#include "bench/compile/shaders.hpp"

namespace hone::bench {

struct Settings {
  std::size_t worst_shown = 5;
  std::string keep_folder;
  std::string spirv_opt;
  std::string glslc;
  unsigned peer_cpu_limit = 10;
};

bool bench_speed(const std::vector<Shader>& shaders, const Settings& settings);
bool bench_size(const std::vector<Shader>& shaders, const Settings& settings);
bool bench_commands(const std::vector<Shader>& shaders, const Settings& settings);
bool bench_batch(const std::vector<Shader>& shaders, const Settings& settings);
bool bench_scaling(const std::string& generator, const Settings& settings);

bool bench_variants(const std::string& generator);

}  // namespace hone::bench
