#include "tools/report/device_formats.hpp"

#include <algorithm>
#include <cmath>

#include "tools/report/text.hpp"

namespace hone::tools {
namespace {

std::string format_summary(const DeviceComparison& comparison, const MeasureSummary& summary) {
  std::string text =
      "\ntotal machine " + title_of(summary) + ": " + change(summary.total.before, summary.total.after) + "\n";
  const bool is_timed = measures[summary.measure].is_timed;
  if (is_timed || summary.helped + summary.hurt != 0) {
    text += formatted("  geometric mean of after / before: %.4f\n", summary.mean_ratio);
  }
  if (is_timed) return text;
  return text + "  helped: " + std::to_string(summary.helped) + "\n  hurt: " + std::to_string(summary.hurt) + "\n" +
         format_worst(comparison, summary);
}

base::Json to_json(const Change& change) {
  constexpr double exact_integers = 0x1p53;
  const auto number = [](double value) {
    const bool is_whole = value == std::floor(value) && std::abs(value) <= exact_integers;
    return is_whole ? base::Json(static_cast<std::int64_t>(value)) : base::Json(value);
  };
  return {{"before", number(change.before)}, {"after", number(change.after)}};
}

base::Json to_json(const DeviceComparison& comparison, const MeasureSummary& summary) {
  base::Json json = {{"shaders", summary.compared}};
  json.update(to_json(summary.total));
  json["geometric_mean"] = summary.mean_ratio;
  json["more_is_better"] = measures[summary.measure].more_is_better;
  if (measures[summary.measure].is_timed) return json;
  json["helped"] = summary.helped;
  json["hurt"] = summary.hurt;
  json["worst"] = base::Json::array();
  for (const std::size_t shader : summary.worst) json["worst"].push_back(comparison.shaders[shader].name);
  return json;
}

base::Json to_json(const CompiledPair& shader) {
  base::Json json = {{"name", shader.name}, {"stage", shader.stage}};
  for (std::size_t i = 0; i < measures.size(); ++i) {
    if (shader.values[i]) json[std::string(measures[i].name)] = to_json(*shader.values[i]);
  }
  json["statistics"] = base::Json::object();
  for (const auto& [name, change] : shader.statistics) json["statistics"][name] = to_json(change);
  return json;
}

}  // namespace

std::string title_of(const MeasureSummary& summary) {
  std::string title(measures[summary.measure].name);
  std::ranges::replace(title, '_', ' ');
  return title;
}

std::string format_worst(const DeviceComparison& comparison, const MeasureSummary& summary) {
  std::string text;
  for (const std::size_t position : summary.worst) {
    const CompiledPair& shader = comparison.shaders[position];
    const auto [before, after] = *shader.values[summary.measure];
    text += "    " + on_one_line(shader.name) + ": " + change(before, after) + "\n";
  }
  return text;
}

std::string format_text(const DeviceComparison& comparison) {
  std::string text = "\nmachine code, compiled and not run, for " + on_one_line(comparison.device) +
                     "\nshaders compiled: " + std::to_string(comparison.shaders.size()) + "\n";
  for (const MeasureSummary& summary : comparison.summaries) text += format_summary(comparison, summary);
  std::vector<std::string> reasons;
  reasons.reserve(comparison.not_measured.size());
  for (const auto& [name, reason] : comparison.not_measured) reasons.push_back(name + ": " + reason);
  return text + format_names("not compiled", reasons);
}

base::Json to_json(const DeviceComparison& comparison) {
  base::Json json = {{"name", comparison.device},
                     {"totals", base::Json::object()},
                     {"shaders", base::Json::array()},
                     {"not_measured", base::Json::array()}};
  for (const MeasureSummary& summary : comparison.summaries) {
    json["totals"][std::string(measures[summary.measure].name)] = to_json(comparison, summary);
  }
  for (const CompiledPair& shader : comparison.shaders) json["shaders"].push_back(to_json(shader));
  for (const auto& [name, reason] : comparison.not_measured) {
    json["not_measured"].push_back({{"name", name}, {"reason", reason}});
  }
  return json;
}

}  // namespace hone::tools
