#include "tests/random/check.hpp"

#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <random>
#include <set>

#include "base/files.hpp"
#include "base/text.hpp"
#include "hone/core.hpp"
#include "tests/random/interpreter.hpp"
#include "tests/random/run_shader.hpp"
#include "tools/cli/optimizer_flags.hpp"

namespace hone::random {
namespace {

using base::Message;
using Words = std::vector<std::uint32_t>;
using Note = std::function<void(const Message&)>;

constexpr std::chrono::seconds timeout{60};
constexpr int random_orders = 2;
constexpr std::uint32_t max_passes = 300;

// Replies are {kind, flags, detail, last pass}, with an empty kind where all is well.
enum Field { kind, flags, detail, last_pass };

Options options_from(const std::string& line) {
  Options options;
  options.verify_each_pass = options.passthrough_is_error = options.record_passes = true;
  const std::vector<std::string> words = base::split(line, ' ');
  for (tools::Arguments arguments(words); !arguments.empty();) {
    if (const auto limit = arguments.value("--pass-limit"))
      options.pass_limit = tools::parse_number(*limit, "--pass-limit");
    else if (const auto setting = arguments.value("--specialize"))
      options.specializations.push_back(tools::parse_specialization(*setting));
    else if (!tools::parse_optimizer_flag(arguments, options) &&
             !tools::parse_pass_debugging_flag(arguments, options) &&
             !arguments.flag("--specialize-all", options.specialize_all))
      throw tools::UsageError("unknown flag " + arguments.peek());
  }
  return options;
}

std::string describe_difference(const Words& actual, const Words& expected) {
  const auto [wrong, right] = std::ranges::mismatch(actual, expected);
  if (wrong == actual.end() || right == expected.end()) return "an output is missing";
  return "word " + std::to_string(wrong - actual.begin()) + " is " + std::to_string(*wrong) + " instead of " +
         std::to_string(*right);
}

Message examine(const Message& request, const Note& note, Judge judge) {
  const std::string program = base::read_input(request[0]);
  const bool is_fragment = program.find("shader_stage(fragment)") != std::string::npos;
  note({"bad program"});
  const Words original = translate(program);
  if (const auto fault = find_invalid(original)) {
    if (program.find("#version") == std::string::npos) return {"bad program", "", *fault};
    return {"unsupported", "", "glslang wrote invalid SPIR-V: " + *fault};
  }
  std::optional<Words> expected = interpret(original);
  if (judge == Judge::device) {
    note({"bad driver"});
    if (const auto missing = missing_for(original)) return {"unsupported", "", *missing};
    const Words native = run_shader(original, is_fragment);
    if (expected && native != *expected) return {"bad driver", "", describe_difference(native, *expected)};
    expected = native;
  }

  std::set<Words> seen{original};
  std::string pass;
  for (const std::string& variant : std::span(request).subspan(1)) {
    note({"crash", variant});
    const Result result = optimize(original, options_from(variant));
    for (const PassRecord& record : result.passes)
      if (record.name != "legalize") pass = record.name;
    if (!result.ok()) return {"refusal", variant, result.diagnostics.back().message, pass};
    if (!seen.insert(result.spirv).second) continue;
    if (const auto fault = find_invalid(result.spirv)) return {"refusal", variant, "invalid output: " + *fault, pass};
    note({"accident", variant, "", pass});
    if (!expected) continue;
    const Words actual = judge == Judge::device ? run_shader(result.spirv, is_fragment) : *interpret(result.spirv);
    if (actual == *expected) continue;
    const char* const verdict = interpret(result.spirv) == expected ? "bad driver" : "mismatch";
    return {verdict, variant, describe_difference(actual, *expected), pass};
  }
  return {"", "", "", pass};
}

Message answer(const Message& request, const Note& note, Judge judge) {
  Message stage;
  try {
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

std::vector<std::string> variants_for(const std::string& program, std::uint64_t seed) {
  std::mt19937_64 engine(~seed);
  const auto has = [&](std::string_view part) { return program.find(part) != std::string::npos; };
  std::vector<std::string> variants{"-O", has("constant_id") || has("SpecId") ? "-Os --specialize-all" : "-Os"};
  std::vector<std::string_view> lowerings;
  if (has("int64_t") || has("64vec") || has("Int64")) lowerings.emplace_back("int64");
  if (has("int16_t") || has("16vec")) lowerings.emplace_back("int16");
  if (has("int8_t") || has("8vec")) lowerings.emplace_back("int8");
  const std::string lower_all = lowerings.empty() ? "" : " --lower=" + base::join(lowerings, ",");
  if (!lowerings.empty()) variants.push_back(variants[engine() % 2] + lower_all);
  // One type alone, while the others stay.
  if (lowerings.size() > 1) variants.push_back("-O0 --lower=" + std::string(lowerings[seed % lowerings.size()]));
  if (has("int64_t") && has(" / ")) variants.emplace_back("-O --tune=radv");
  const std::vector<std::string_view> names = pass_names();
  for (int order = 0; order < random_orders; ++order) {
    // Most passes find little to do before variables are promoted.
    std::vector<std::string_view> passes;
    if (order != 0) passes = {"opt_split_aggregates", "lower_vars_to_ssa"};
    for (std::uint64_t left = 4 + engine() % 20; left > 0; --left) passes.push_back(names[engine() % names.size()]);
    variants.push_back("--passes=" + base::join(passes, ","));
    if (order == 0) variants.back() += lower_all;
  }
  return variants;
}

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
  return finding_in(ask(program, variants));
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
