#include "tests/random/check.hpp"

#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <set>

#include "base/files.hpp"
#include "base/text.hpp"
#include "hone/core.hpp"
#include "tests/random/interpreter/interpreter.hpp"
#include "tests/random/run_shader.hpp"
#include "tests/random/translate.hpp"
#include "tests/random/variants.hpp"

namespace hone::random {
namespace {

using base::Message;
using Words = std::vector<std::uint32_t>;
using Note = std::function<void(const Message&)>;

constexpr std::chrono::seconds timeout{60};
constexpr std::uint32_t max_passes = 300;
constexpr const char* feature_question = "?";

// Replies are {kind, flags, detail, last pass}, with an empty kind where all is well.
enum Field { kind, flags, detail, last_pass };

// Of a float's estimates, and of a half's.
constexpr float tolerances[] = {0x1p-9F, 0x1p-5F};

std::optional<std::string> find_difference(const Outcome& actual, const Outcome& expected, bool has_estimates) {
  for (std::size_t i = 0; i < expected.size(); ++i) {
    if (actual.at(i) == expected[i]) continue;
    const auto differs = [&](auto wrong, auto right) {
      return "word " + std::to_string(i) + " is " + std::to_string(wrong) + " instead of " + std::to_string(right);
    };
    if (!has_estimates || i % slot_words < first_estimate) return differs(actual[i], expected[i]);
    const auto wrong = std::bit_cast<float>(actual[i]);
    const auto right = std::bit_cast<float>(expected[i]);
    if (!(std::abs(wrong - right) <= right * tolerances[(i % slot_words - first_estimate) / 4]))
      return differs(wrong, right);
  }
  return {};
}

std::vector<Launch> launches_for(const std::string& program, Judge judge) {
  Launch launch{.is_interpreted = judge == Judge::interpreter};
  if (judge == Judge::device) launch.subgroup_size = device().info().subgroup_size;
  for (const std::string& setting : noted(program, "Constants"))
    launch.constants[std::stoul(setting)] = std::stoul(setting.substr(setting.find('=') + 1));
  std::vector<Launch> launches{launch};
  for (const std::string& name : noted(program, "Entry points"))
    if (name != launch.entry_point) launches.emplace_back(launch).entry_point = name;
  return launches;
}

// The flag that lets the device run a module with types that it lacks.
std::string lowering_for_device() {
  constexpr std::pair<const char*, const char*> features[] = {{"int64", "shaderInt64"},
                                                              {"int16", "shaderInt16"},
                                                              {"int8", "shaderInt8"},
                                                              {"float16", "shaderFloat16"},
                                                              {"float64", "shaderFloat64"},
                                                              {"storage16", "storageBuffer16BitAccess"},
                                                              {"storage8", "storageBuffer8BitAccess"}};
  std::vector<std::string_view> names;
  for (const auto& [name, feature] : features)
    if (!device().has(feature)) names.emplace_back(name);
  return names.empty() ? "" : " --lower=" + base::join(names, ",");
}

// A request is a program's path and its variants. Without any, it asks whether the input itself runs.
Message examine(const Message& request, const Note& note, Judge judge) {
  const std::string program = base::read_input(request[0]);
  const bool has_estimates = program.find("Estimates") != std::string::npos;
  note({"bad program"});
  const Words original = translate(program);
  if (const auto fault = find_invalid(original)) {
    if (program.find("#version") == std::string::npos) return {"bad program", "", *fault};
    return {"unsupported", "", "glslang wrote invalid SPIR-V: " + *fault};
  }
  const std::vector<Launch> launches = launches_for(program, judge);
  std::vector<Outcome> expected(launches.size());
  for (std::size_t i = 0; i < launches.size(); ++i) expected[i] = interpret(original, launches[i]);

  const auto compare = [&](std::size_t i, const Outcome& actual) {
    return find_difference(actual, expected[i], has_estimates);
  };

  // A rounding mode is offered for each width apart, and so the capability says too little.
  const bool device_takes_it = judge == Judge::device && !device().missing_for(original) &&
                               program.find("spirv_execution_mode") == std::string::npos;
  const std::string lowering = judge == Judge::device && !device_takes_it ? lowering_for_device() : "";
  // The device is spared the input, which is the largest module, unless it is asked about that alone.
  note({"bad driver"});
  for (std::size_t i = 0; device_takes_it && request.size() == 1 && i < launches.size(); ++i) {
    if (const auto difference = compare(i, run_shader(original, launches[i]))) return {"bad driver", "", *difference};
  }

  std::set<Words> seen{original};
  std::string pass;
  Message driver_fault;  // after one, the interpreter goes on alone
  for (std::string variant : std::span(request).subspan(1)) {
    if (variant.find(lowering) == std::string::npos) variant += lowering;
    note({"crash", variant});
    const Options options = options_from(variant, stage_of(original));
    const Result result = optimize(original, options);
    for (const PassRecord& record : result.passes)
      if (record.name != "legalize") pass = record.name;
    if (!result.ok()) return {"refusal", variant, result.diagnostics.back().message, pass};
    if (!seen.insert(result.spirv).second) continue;
    if (const auto fault = find_invalid(result.spirv)) return {"refusal", variant, "invalid output: " + *fault, pass};
    if (const auto missing = judge == Judge::device ? device().missing_for(result.spirv) : std::nullopt)
      return device().missing_for(original) ? Message{"unsupported", "", *missing}
                                            : Message{"refusal", variant, "the output needs " + *missing, pass};
    for (std::size_t i = 0; i < launches.size(); ++i) {
      if (options.entry_point && options.entry_point->name != launches[i].entry_point) continue;
      note({"accident", variant, "", pass});
      if (const auto difference = compare(i, interpret(result.spirv, launches[i])))
        return {"mismatch", variant, *difference, pass};
      if (judge == Judge::interpreter || !driver_fault.empty()) continue;
      note({"bad driver", variant, "", pass});
      if (const auto difference = compare(i, run_shader(result.spirv, launches[i])))
        driver_fault = {"bad driver", variant, *difference, pass};
    }
  }
  return driver_fault.empty() ? Message{"", "", "", pass} : driver_fault;
}

Message answer(const Message& request, const Note& note, Judge judge) {
  Message stage;
  try {
    if (request[0] == feature_question) return {judge == Judge::interpreter || device().has(request[1]) ? "" : "no"};
    return examine(request, [&](const Message& now) { note(stage = now); }, judge);
  } catch (const std::exception& error) {
    stage.resize(detail);
    stage.emplace_back(error.what());
    return stage;
  }
}

std::optional<Finding> finding_in(const base::Worker::Reply& reply) {
  const Message& fields = reply.message;
  if (fields[kind].empty() && reply.accident.empty()) return {};
  const bool hangs = fields[kind] == "crash" && reply.accident.starts_with("timed out");
  return Finding{hangs ? "hang" : fields[kind], fields[flags], fields[detail] + reply.accident};
}

}  // namespace

Checker::Checker(Judge judge)
    : scratch_path_(std::filesystem::temp_directory_path() / ("hone-soak-" + std::to_string(getpid()))),
      worker_([judge](const Message& request, const Note& note) { return answer(request, note, judge); }) {}

Checker::~Checker() { unlink(scratch_path_.c_str()); }

base::Worker::Reply Checker::ask(const std::string& program, const std::vector<std::string>& variants) {
  std::ofstream(scratch_path_) << program;  // too long for a message
  Message request{scratch_path_};
  request.insert(request.end(), variants.begin(), variants.end());
  base::Worker::Reply reply = worker_.ask(request, timeout);
  reply.message.resize(last_pass + 1);
  return reply;
}

std::optional<Finding> Checker::check(const std::string& program, const std::vector<std::string>& variants) {
  std::optional<Finding> finding = finding_in(ask(program, variants));
  if (!finding || finding->kind != "bad driver") return finding;
  // The device may fail on the input as well.
  return finding_in(ask(program, {})).value_or(*finding);
}

bool Checker::has(const std::string& feature) {
  if (!features_.contains(feature))
    features_[feature] = worker_.ask({feature_question, feature}, timeout).message != Message{"no"};
  return features_[feature];
}

std::string Checker::guilty_pass(const std::string& program, const Finding& finding) {
  std::string previous = "reading";
  for (std::uint32_t limit = 0; limit < max_passes; ++limit) {
    const auto reply = ask(program, {finding.flags + " --pass-limit=" + std::to_string(limit)});
    const std::string& pass = reply.message[last_pass];
    if (const auto found = finding_in(reply); found && found->kind == finding.kind) {
      if (limit == 0) return "none: reading, lowering or writing";
      const bool has_finished = found->kind != "crash" && found->kind != "hang" &&
                                (found->kind != "refusal" || found->detail.starts_with("invalid output"));
      return "pass " + std::to_string(limit) + (has_finished ? ", " + pass : ", the one after " + previous);
    }
    previous = pass;
  }
  return "unknown: the fault comes and goes";
}

}  // namespace hone::random
