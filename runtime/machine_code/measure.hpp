// Has a driver compile modules, and collects its statistics of the machine code. No Vulkan header is included.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "hone/core.hpp"

namespace hone::machine_code {

struct Executable {
  std::string name;
  std::uint32_t subgroup_size = 0;
  std::map<std::string, double> statistics;  // by the driver's own names
};

// What became of one entry point.
struct Pipeline {
  std::string stage;
  std::string entry_point;
  double seconds = 0;                   // of CPU time, in the driver
  std::vector<Executable> executables;  // at least one
};

struct Module {
  std::vector<Pipeline> pipelines;
  std::string failure;  // why there are none
};

struct Settings {
  std::string device;                           // see DeviceOptions::selector
  std::vector<Specialization> specializations;  // a module ignores the ids that it lacks
  std::uint32_t workers = 1;
  std::chrono::duration<double> timeout{60};  // for each pipeline
};

struct Measurements {
  std::string device;           // its name and driver
  std::vector<Module> modules;  // in the order of the paths
};

// Compiles the compute, fragment and vertex entry points of each SPIR-V file, and calls `on_done` with the file's
// position. Throws std::runtime_error if the device cannot be opened or reports no statistics. It forks, so the calling
// process must have no other threads and no open device.
Measurements measure(std::span<const std::string> paths, const Settings& settings,
                     const std::function<void(std::size_t)>& on_done);

// A pipeline as one line of text, and back.
std::string to_line(const Pipeline& pipeline);
Pipeline pipeline_from_line(const std::string& line);

}  // namespace hone::machine_code
