#include "tests/random/variants.hpp"

#include <random>

#include "base/text.hpp"
#include "tests/random/translate.hpp"
#include "tools/cli/optimizer_flags.hpp"

namespace hone::random {
namespace {

constexpr int random_orders = 2;

std::vector<std::string_view> lowerings_for(const std::string& program) {
  // Each with the signs of a use.
  constexpr std::pair<std::string_view, std::string_view> lowerings[] = {{"int64", "int64_t i64vec u64vec Int64"},
                                                                         {"int16", "int16_t i16vec u16vec"},
                                                                         {"int8", "int8_t 8vec"},
                                                                         {"float16", "float16_t"},
                                                                         {"float64", "double"},
                                                                         {"storage16", "Narrow"},
                                                                         {"storage8", "Narrow Bytes"}};
  std::vector<std::string_view> names;
  for (const auto& [name, signs] : lowerings) {
    const auto is_there = [&](const std::string& sign) { return program.find(sign) != std::string::npos; };
    if (std::ranges::any_of(base::split(signs, ' '), is_there)) names.push_back(name);
  }
  return names;
}

}  // namespace

std::vector<std::string> variants_for(const std::string& program, std::uint64_t seed) {
  std::mt19937_64 engine(~seed);
  const auto has = [&](std::string_view part) { return program.find(part) != std::string::npos; };
  std::string all_constants = has("_id = ") || has("SpecId") ? " --specialize-all" : "";
  std::string some_constants;
  for (const std::string& setting : noted(program, "Constants")) {
    if (!has("_id = " + setting.substr(0, setting.find('=')) + ")")) continue;
    all_constants += " --specialize=" + setting;
    if (engine() % 2) some_constants += " --specialize=" + setting;
  }
  std::vector<std::string> variants{"-O", "-Os" + all_constants};
  if (!some_constants.empty()) variants.push_back("-O" + some_constants);
  if (const auto names = noted(program, "Entry points"); !names.empty())
    variants.push_back("-O --strip-debug --entry-point=" + names[engine() % names.size()]);

  const std::vector<std::string_view> lowerings = lowerings_for(program);
  const std::string lower_all = lowerings.empty() ? "" : " --lower=" + base::join(lowerings, ",");
  if (!lowerings.empty()) variants.push_back(variants[engine() % 2] + lower_all);
  // One type alone, while the others stay.
  if (lowerings.size() > 1) variants.push_back("-O0 --lower=" + std::string(lowerings[engine() % lowerings.size()]));
  if (has("int64_t") && has(" / ")) variants.emplace_back("-O --tune=radv");
  // In a whole pipeline the verifier takes longer than the passes, and the output is validated and run in any case.
  variants[engine() % variants.size()] += " --verify-each";

  const std::vector<std::string_view> names = pass_names();
  for (int order = 0; order < random_orders; ++order) {
    // Most passes find little to do before variables are promoted.
    std::vector<std::string_view> passes;
    if (order != 0) passes = {"opt_split_aggregates", "lower_vars_to_ssa"};
    for (std::uint64_t left = 4 + engine() % 20; left > 0; --left) passes.push_back(names[engine() % names.size()]);
    variants.push_back("--passes=" + base::join(passes, ",") + " --verify-each" + (order == 0 ? lower_all : ""));
  }
  for (const std::string& flag : noted(program, "Needs"))
    for (std::string& variant : variants) variant += " " + flag;
  return variants;
}

Options options_from(const std::string& flags, std::uint32_t stage) {
  Options options;
  options.passthrough_is_error = options.record_passes = true;
  const std::vector<std::string> words = base::split(flags, ' ');
  for (tools::Arguments arguments(words); !arguments.empty();) {
    if (const auto limit = arguments.value("--pass-limit"))
      options.pass_limit = tools::parse_number(*limit, "--pass-limit");
    else if (const auto setting = arguments.value("--specialize"))
      options.specializations.push_back(tools::parse_specialization(*setting));
    else if (const auto name = arguments.value("--entry-point"))
      options.entry_point = EntryPoint{*name, stage};
    else if (!tools::parse_optimizer_flag(arguments, options) &&
             !tools::parse_pass_debugging_flag(arguments, options) &&
             !arguments.flag("--specialize-all", options.specialize_all) &&
             !arguments.flag("--strip-debug", options.strip_debug))
      throw tools::UsageError("unknown flag " + arguments.peek());
  }
  return options;
}

}  // namespace hone::random
