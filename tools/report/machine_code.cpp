#include "tools/report/machine_code.hpp"

#include <algorithm>
#include <cmath>

#include "base/text.hpp"

namespace hone::tools {
namespace {

using machine_code::Executable;
using machine_code::Pipeline;

// Intel compiles a shader for several subgroup sizes, and drops those that would spill. A sum would count that loss as
// a gain, so one executable stands for each side: the widest that both have, or else the widest of each.
std::pair<const Executable*, const Executable*> comparable_executables(const Pipeline& before, const Pipeline& after) {
  const auto widest = [](const Pipeline& pipeline, const Pipeline& other) {
    return &*std::ranges::max_element(pipeline.executables, {}, [&](const Executable& executable) {
      return std::pair(std::ranges::count(other.executables, executable.name, &Executable::name) != 0,
                       executable.subgroup_size);
    });
  };
  return {widest(before, after), widest(after, before)};
}

double widest_subgroup(const Pipeline& pipeline) {
  return std::ranges::max_element(pipeline.executables, {}, &Executable::subgroup_size)->subgroup_size;
}

CompiledPair pair_up(std::string name, const Pipeline& before, const Pipeline& after) {
  CompiledPair pair{std::move(name), before.stage};
  const auto [old_code, new_code] = comparable_executables(before, after);
  for (const auto& [statistic, value] : old_code->statistics) {
    const auto partner = new_code->statistics.find(statistic);
    if (partner != new_code->statistics.end()) pair.statistics[statistic] = {value, partner->second};
  }
  std::map<std::string, Change> known = {{"widest subgroup", {widest_subgroup(before), widest_subgroup(after)}},
                                         {"compile milliseconds", {before.seconds * 1000, after.seconds * 1000}}};
  for (const auto& [statistic, change] : pair.statistics) known[base::lower_case(statistic)] = change;
  for (std::size_t i = 0; i < measures.size(); ++i) {
    for (const std::string& statistic : base::split(measures[i].statistics, ',')) {
      if (!known.contains(statistic)) continue;
      const Change sum = pair.values[i].value_or(Change());
      pair.values[i] = {sum.before + known[statistic].before, sum.after + known[statistic].after};
    }
  }
  return pair;
}

}  // namespace

void DeviceComparison::add(const std::string& name, const machine_code::Module& before,
                           const machine_code::Module& after) {
  if (!before.failure.empty() || !after.failure.empty()) {
    not_measured.push_back({name, before.failure == after.failure ? before.failure
                                  : before.failure.empty()        ? "after: " + after.failure
                                                                  : "before: " + before.failure});
    return;
  }
  const std::size_t earlier = shaders.size();
  // An only entry point may have been renamed.
  const bool are_single = before.pipelines.size() == 1 && after.pipelines.size() == 1;
  for (const Pipeline& old_pipeline : before.pipelines) {
    for (const Pipeline& new_pipeline : after.pipelines) {
      if (old_pipeline.stage != new_pipeline.stage) continue;
      if (!are_single && old_pipeline.entry_point != new_pipeline.entry_point) continue;
      const std::string label = " (" + old_pipeline.stage + " " + old_pipeline.entry_point + ")";
      shaders.push_back(pair_up(before.pipelines.size() == 1 ? name : name + label, old_pipeline, new_pipeline));
    }
  }
  if (shaders.size() == earlier) not_measured.push_back({name, "the two modules share no entry point"});
}

void DeviceComparison::summarize(std::size_t worst_kept) {
  for (std::size_t measure = 0; measure < measures.size(); ++measure) {
    // Above 1 where the shader is hurt.
    const auto harm = [&](std::size_t shader) {
      const auto [before, after] = *shaders[shader].values[measure];
      return before == after ? 1 : measures[measure].more_is_better ? before / after : after / before;
    };
    MeasureSummary summary{measure};
    double logarithms = 0;
    double ratios = 0;
    for (std::size_t shader = 0; shader < shaders.size(); ++shader) {
      if (!shaders[shader].values[measure]) continue;
      const auto [before, after] = *shaders[shader].values[measure];
      ++summary.compared;
      summary.total = {summary.total.before + before, summary.total.after + after};
      if (before > 0 && after > 0) {
        logarithms += std::log(after / before);
        ++ratios;
      }
      if (measures[measure].is_timed) continue;
      summary.helped += harm(shader) < 1;
      if (harm(shader) > 1) summary.worst.push_back(shader);
    }
    if (ratios != 0) summary.mean_ratio = std::exp(logarithms / ratios);
    summary.hurt = summary.worst.size();
    std::ranges::stable_sort(summary.worst, std::greater(), [&](std::size_t shader) {
      return std::pair(harm(shader), shaders[shader].values[measure]->after);
    });
    summary.worst.resize(std::min(summary.hurt, worst_kept));
    if (summary.compared != 0) summaries.push_back(std::move(summary));
  }
}

}  // namespace hone::tools
