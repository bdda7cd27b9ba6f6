// What a driver made of two sets of modules, compared as Mesa's fossil-db compares two runs.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/machine_code/measure.hpp"

namespace hone::tools {

// Something that drivers report under several names.
struct Measure {
  std::string_view name;
  std::string_view statistics;  // the drivers' names in lower case, with commas between; those present are added up
  bool more_is_better = false;
  bool is_timed = false;  // it varies from run to run, so no single shader counts as helped or hurt
};

inline constexpr std::array<Measure, 9> measures = {{
    {"instructions", "instructions,instruction count"},
    {"registers", "vgprs,max live registers,number of gprs,register count"},
    {"waves", "subgroups per simd,max warps/sm", true},
    {"subgroup_size", "widest subgroup", true},
    {"spills", "spilled vgprs,spilled sgprs,spill count,spills,spills to memory"},
    {"cycles", "inverse throughput,cycle count,cycles,static cycle count"},
    {"latency", "latency"},
    {"code_bytes", "code size,binary size"},
    {"compile_milliseconds", "compile milliseconds", false, true},
}};

struct Change {
  double before = 0;
  double after = 0;
};

// One entry point.
struct CompiledPair {
  std::string name;
  std::string stage;
  std::array<std::optional<Change>, measures.size()> values;
  std::map<std::string, Change> statistics;  // all of them, by the driver's own names
};

struct MeasureSummary {
  std::size_t measure = 0;  // a position in `measures`
  std::size_t compared = 0;
  Change total;
  std::size_t helped = 0;
  std::size_t hurt = 0;
  double mean_ratio = 1;           // geometric, over the shaders that have some on both sides
  std::vector<std::size_t> worst;  // positions of hurt shaders, the largest change first
};

struct NotMeasured {
  std::string name;
  std::string reason;
};

struct DeviceComparison {
  std::string device;
  std::vector<CompiledPair> shaders;
  std::vector<NotMeasured> not_measured;
  std::vector<MeasureSummary> summaries;  // of the measures that the driver reports

  // Adds each entry point that both modules have.
  void add(const std::string& name, const machine_code::Module& before, const machine_code::Module& after);
  // Call once, after the last add().
  void summarize(std::size_t worst_kept);
};

}  // namespace hone::tools
