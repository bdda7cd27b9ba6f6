#include "tools/hone/test_report.hpp"

#include <algorithm>
#include <cstdio>

#include "base/json.hpp"

namespace hone::tools {
namespace {

using script::TestResult;
using script::Verdict;

// By the order of the enumerations.
constexpr std::string_view verdict_names[] = {"passed", "failed", "skipped"};
constexpr std::string_view fault_names[] = {"unknown", "script", "hone", "driver", "input", "other"};
constexpr std::string_view fault_labels[] = {
    "Fault unknown: the device cannot run the script without Hone",
    "The script is malformed or invalid",
    "Hone's fault",
    "The driver's fault, or a wrong expectation: it fails without Hone",
    "The shader cannot be read, or is invalid",
    "The module given with --against does not do what this one does",
};

std::string format_seconds(double seconds, int decimals) {
  char text[32];
  std::snprintf(text, sizeof text, "%.*f", decimals, seconds);
  return text;
}

std::string failure_details(const TestResult& result) {
  std::string text =
      result.path + (result.line ? ":" + std::to_string(result.line) : "") + ": " + result.message + "\n";
  text.append(fault_labels[static_cast<int>(result.fault)]) += '\n';
  if (!result.guilty_pass.empty()) {
    text += "First pass that changes the result: " + result.guilty_pass +
            (result.guilty_shader.empty() ? "" : ", in shader " + result.guilty_shader) + "\n";
  }
  if (!result.bisect_note.empty()) text += "Bisection: " + result.bisect_note + "\n";
  if (!result.actual_image.empty()) text += "Images: " + result.actual_image + " " + result.difference_image + "\n";
  if (!result.reproducer.empty()) text += "Script: " + result.reproducer + "\n";
  return text;
}

std::string skip_reason(const TestResult& result) { return (result.is_unjudged ? "" : "needs ") + result.message; }

std::string to_valid_utf8(std::string_view bytes) { return base::Json::parse(base::to_text(bytes)); }

// XML has no way to write most control characters, nor bytes that are not UTF-8.
std::string escape_xml(std::string_view text) {
  std::string escaped;
  for (const char character : to_valid_utf8(text)) {
    if (std::string_view("&<>\"'\n\r\t").find(character) != std::string_view::npos) {
      escaped += "&#" + std::to_string(character) + ";";
    } else {
      escaped += static_cast<unsigned char>(character) < ' ' ? '?' : character;
    }
    if (escaped.ends_with("\uFFFE") || escaped.ends_with("\uFFFF")) escaped.replace(escaped.size() - 3, 3, "?");
  }
  return escaped;
}

std::string attribute(std::string_view name, std::string_view value) {
  return " " + std::string(name) + "=\"" + escape_xml(value) + "\"";
}

std::vector<std::pair<const char*, std::string>> conditions(const script::DeviceDescription& device,
                                                            const std::string& command) {
  return {{"device", device.summary},
          {"pci_id", device.pci_id},
          {"driver", device.driver},
          {"driver_version", device.driver_version},
          {"vulkan_version", device.vulkan_version},
          {"hone_version", std::string(version())},
          {"command", command}};
}

}  // namespace

std::size_t count_results(const script::Report& report, Verdict verdict) {
  return std::ranges::count(report.results, verdict, &TestResult::verdict);
}

std::string format_header(const script::DeviceDescription& device, const std::string& command) {
  return "Hone " + std::string(version()) + ": " + command + "\nDevice: " + device.summary + "\nPCI id " +
         device.pci_id + ", driver version " + device.driver_version + ", Vulkan " + device.vulkan_version + "\n";
}

std::string format_result(const TestResult& result) {
  if (result.verdict == Verdict::passed) return {};
  const bool is_failure = result.verdict == Verdict::failed;
  std::string details = is_failure ? failure_details(result)
                                   : result.path + (result.is_unjudged ? ": not judged, " : ": unsupported, ") +
                                         skip_reason(result) + "\n";
  details.pop_back();
  std::string text = is_failure ? "FAIL " : "SKIP ";
  for (const unsigned char character : details) {
    text += character == '\n' ? "\n     " : std::string(1, character < ' ' ? '?' : static_cast<char>(character));
  }
  return text + '\n';
}

std::string format_summary(const script::Report& report, double seconds) {
  std::uint64_t blocks = 0, blocks_run = 0;
  for (const TestResult& result : report.results) {
    if (result.verdict != Verdict::passed) continue;
    blocks += result.blocks;
    blocks_run += result.blocks_run;
  }
  std::string text;
  if (blocks != 0) {
    text = "In the shaders that passed, " + std::to_string(blocks_run) + " of " + std::to_string(blocks) +
           " blocks ran (" + std::to_string(100 * blocks_run / blocks) + "%)\n";
  }
  text += format_seconds(seconds, 1) + " s on " + report.device.summary + "\n";
  for (const Verdict verdict : {Verdict::passed, Verdict::failed, Verdict::unsupported}) {
    text.append(std::to_string(count_results(report, verdict)))
        .append(" ")
        .append(verdict_names[static_cast<int>(verdict)]);
    text += verdict == Verdict::unsupported ? "\n" : ", ";
  }
  return text;
}

std::string format_json(const script::Report& report, const std::string& command, double seconds) {
  base::Json json;
  for (const auto& [name, value] : conditions(report.device, command)) json[name] = value;
  json["seconds"] = seconds;
  for (const Verdict verdict : {Verdict::passed, Verdict::failed, Verdict::unsupported}) {
    json[std::string(verdict_names[static_cast<int>(verdict)])] = count_results(report, verdict);
  }
  base::Json& tests = json["tests"] = base::Json::array();
  for (const TestResult& result : report.results) {
    base::Json test = {{"path", result.path},
                       {"result", verdict_names[static_cast<int>(result.verdict)]},
                       {"seconds", result.seconds}};
    if (result.verdict == Verdict::failed) test["fault"] = fault_names[static_cast<int>(result.fault)];
    if (result.line) test["line"] = result.line;
    const auto optional_field = [&](const char* name, const std::string& value) {
      if (!value.empty()) test[name] = value;
    };
    optional_field("message", result.message);
    optional_field("pass", result.guilty_pass);
    optional_field("shader", result.guilty_shader);
    optional_field("actual_image", result.actual_image);
    optional_field("difference_image", result.difference_image);
    optional_field("script", result.reproducer);
    if (result.verdict == Verdict::passed && result.blocks != 0) {
      test["blocks"] = result.blocks;
      test["blocks_run"] = result.blocks_run;
    }
    tests.push_back(std::move(test));
  }
  return base::to_text(json);
}

std::string format_junit(const script::Report& report, const std::string& command, double seconds) {
  std::string xml = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n  <testsuite name=\"hone\"" +
                    attribute("tests", std::to_string(report.results.size())) +
                    attribute("failures", std::to_string(count_results(report, Verdict::failed))) + " errors=\"0\"" +
                    attribute("skipped", std::to_string(count_results(report, Verdict::unsupported))) +
                    attribute("time", format_seconds(seconds, 3)) + ">\n    <properties>";
  for (const auto& [name, value] : conditions(report.device, command)) {
    xml += "<property" + attribute("name", name) + attribute("value", value) + "/>";
  }
  xml += "</properties>\n";
  for (const TestResult& result : report.results) {
    xml += "    <testcase classname=\"hone\"" + attribute("name", result.path) +
           attribute("time", format_seconds(result.seconds, 3)) + ">";
    if (result.verdict == Verdict::unsupported) xml += "<skipped" + attribute("message", skip_reason(result)) + "/>";
    if (result.verdict == Verdict::failed) {
      xml += "<failure" + attribute("type", fault_names[static_cast<int>(result.fault)]) +
             attribute("message", result.message) + ">" + escape_xml(failure_details(result)) + "</failure>";
    }
    xml += "</testcase>\n";
  }
  return xml + "  </testsuite>\n</testsuites>\n";
}

}  // namespace hone::tools
