#include "tools/cli/optimizer_flags.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "tools/cli/profile.hpp"

namespace hone::tools {
namespace {

void append_names(std::vector<std::string>& names, std::string_view list, std::string_view kind,
                  const std::vector<std::string_view>& known) {
  for (std::string& name : base::split(list, ',')) {
    if (std::ranges::count(known, name) == 0) {
      throw UsageError("unknown " + std::string(kind) + " '" + name + "'; choose from " + base::join(known, ", "));
    }
    names.push_back(std::move(name));
  }
}

}  // namespace

bool parse_level_flag(Arguments& arguments, Options& options) {
  if (arguments.flag("-O")) {
    options.level = OptimizationLevel::performance;
  } else if (arguments.flag("-Os")) {
    options.level = OptimizationLevel::size;
  } else if (arguments.flag("-O0")) {
    options.level = OptimizationLevel::none;
  } else {
    return false;
  }
  return true;
}

bool parse_optimizer_flag(Arguments& arguments, Options& options) {
  if (const auto lowerings = arguments.value("--lower")) {
    if (lowerings->empty()) throw UsageError("--lower needs one of " + base::join(lowering_names(), ", "));
    append_names(options.lower, *lowerings, "lowering", lowering_names());
  } else if (const auto profile = arguments.value("--profile")) {
    options.device_features = read_profile(*profile);
  } else if (const auto driver = arguments.value("--tune")) {
    std::vector<std::string> named;
    append_names(named, *driver, "driver", tuning_names());
    if (named.size() != 1) throw UsageError("--tune needs one of " + base::join(tuning_names(), ", "));
    options.tune = named[0];
  } else if (const auto passes = arguments.value("--disable-pass")) {
    append_names(options.disabled_passes, *passes, "pass", pass_names());
  } else {
    return parse_level_flag(arguments, options) || arguments.flag("--strict-float", options.strict_float);
  }
  return true;
}

bool parse_pass_debugging_flag(Arguments& arguments, Options& options) {
  if (const auto passes = arguments.value("--passes")) {
    if (!options.passes) options.passes.emplace();
    append_names(*options.passes, *passes, "pass", pass_names());
  } else if (const auto printed = arguments.value("--print-after")) {
    std::vector<std::string_view> known = step_names();
    known.emplace_back("all");
    append_names(options.print_after, *printed, "pass", known);
  } else {
    return arguments.flag("--time-passes", options.record_passes) ||
           arguments.flag("--verify-each", options.verify_each_pass);
  }
  return true;
}

spirv::TypeFeatures parse_emulation(const std::string& list) {
  if (list.empty()) throw UsageError("--emulate needs all, none, or a list such as int64,float64");
  try {
    return spirv::parse_emulation(list);
  } catch (const std::invalid_argument& error) {
    throw UsageError(std::string("--emulate: ") + error.what());
  }
}

Specialization parse_specialization(const std::string& text) {
  const std::size_t equals = text.find('=');
  if (equals == std::string::npos || equals + 1 == text.size()) {
    throw UsageError("--specialize needs ID=VALUE, not '" + text + "'");
  }
  return {parse_number(text.substr(0, equals), "the ID of --specialize"), text.substr(equals + 1)};
}

}  // namespace hone::tools
