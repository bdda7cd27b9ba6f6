#include "base/json.hpp"
#include "tools/report/comparison.hpp"
#include "tools/report/device_formats.hpp"
#include "tools/report/page.hpp"
#include "tools/report/text.hpp"

namespace hone::tools {
namespace {

std::string format_summary(const Summary& summary, std::size_t shader_count) {
  const std::string name(summary.metric.name);
  std::string text = "\ntotal " + name + ": " + change(summary.before, summary.after) + "\n";
  if (summary.compared != shader_count) {
    text += "  left out, as their loops differ: " + std::to_string(shader_count - summary.compared) + "\n";
  }
  if (summary.helped + summary.hurt != 0) {
    text += "  in affected shaders: " + change(summary.affected_before, summary.affected_after) + "\n";
    text += formatted("  geometric mean of after / before: %.4f\n", summary.mean_ratio);
  }
  text += "  helped: " + std::to_string(summary.helped) + "\n  hurt: " + std::to_string(summary.hurt) + "\n";
  for (const ShaderPair& shader : summary.worst) {
    text += "    " + on_one_line(shader.name) + ": " +
            change(shader.before.*summary.metric.member, shader.after.*summary.metric.member) + "\n";
  }
  return text;
}

base::Json to_json(const Summary& summary) {
  base::Json worst = base::Json::array();
  for (const ShaderPair& shader : summary.worst) worst.push_back(shader.name);
  return {{"shaders", summary.compared},
          {"before", summary.before},
          {"after", summary.after},
          {"geometric_mean", summary.mean_ratio},
          {"helped", summary.helped},
          {"hurt", summary.hurt},
          {"worst", worst}};
}

base::Json to_json(const ShaderPair& shader) {
  base::Json json = {{"name", shader.name}};
  for (const Metric& metric : metrics) {
    json[std::string(metric.name)] = {{"before", shader.before.*metric.member}, {"after", shader.after.*metric.member}};
  }
  return json;
}

}  // namespace

std::string format_text(const Comparison& comparison) {
  std::string text = "shaders compared: " + std::to_string(comparison.shaders.size()) + "\n";
  for (const Summary& summary : comparison.summaries) text += format_summary(summary, comparison.shaders.size());
  if (comparison.device) text += format_text(*comparison.device);
  return text + format_names("only in " + comparison.before_path, comparison.only_before) +
         format_names("only in " + comparison.after_path, comparison.only_after);
}

std::string format_json(const Comparison& comparison) {
  base::Json totals = base::Json::object();
  for (const Summary& summary : comparison.summaries) totals[std::string(summary.metric.name)] = to_json(summary);
  base::Json shaders = base::Json::array();
  for (const ShaderPair& shader : comparison.shaders) shaders.push_back(to_json(shader));
  base::Json json = {{"before", comparison.before_path},
                     {"after", comparison.after_path},
                     {"totals", totals},
                     {"shaders", shaders},
                     {"only_before", comparison.only_before},
                     {"only_after", comparison.only_after},
                     {"errors", comparison.errors}};
  if (comparison.device) json["device"] = to_json(*comparison.device);
  return base::to_text(json);
}

std::string format_html(const Comparison& comparison) {
  // The page draws itself from the JSON. With these written as escapes, no name can end its script element.
  std::string data;
  for (const char c : format_json(comparison)) {
    data += c == '<' ? "\\u003c" : c == '>' ? "\\u003e" : c == '&' ? "\\u0026" : std::string(1, c);
  }
  constexpr std::string_view placeholder = "REPORT_DATA";
  std::string page(report_page);
  return page.replace(page.find(placeholder), placeholder.size(), data);
}

}  // namespace hone::tools
