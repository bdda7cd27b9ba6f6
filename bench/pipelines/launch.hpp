// One launch of a program that creates compute pipelines and uses each once.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace hone::bench {

// The constants of ubershader.comp, in the order of their ids.
using Material = std::array<std::uint32_t, 6>;

struct Workload {
  const char* name;
  std::vector<std::vector<std::uint32_t>> shaders;
  std::vector<Material> materials;  // a pipeline for each, of each shader
};

struct Conditions {
  std::filesystem::path folder;  // holds the caches
  bool has_driver_cache = false;
  bool has_layer = false;
};

// In milliseconds.
struct Launch {
  double cpu = 0;
  double wall = 0;
  double in_layer = 0;   // as its summary reports
  double on_device = 0;  // of dispatching each pipeline once more, by the device's timestamps
  std::string results;   // a hash of what the shaders wrote
  std::string device;
};

// It runs in a new process, so that neither the layer nor the driver remembers anything but their files.
Launch launch(const Workload& workload, const Conditions& conditions);

}  // namespace hone::bench
