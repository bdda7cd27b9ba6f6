#include "runtime/layer/settings.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <initializer_list>
#include <stdexcept>
#include <utility>

#include "base/text.hpp"

namespace hone::layer {
namespace {

using Refusal = std::optional<std::string>;

std::string unknown(std::string_view value, std::span<const std::string_view> known) {
  return "'" + std::string(value) + "' is not one of: " + base::join(known, ", ");
}

template <typename T>
Refusal choose(T& setting, std::string_view value, std::initializer_list<std::pair<std::string_view, T>> choices) {
  std::vector<std::string_view> known;
  for (const auto& [name, choice] : choices) {
    if (name == base::lower_case(value)) {
      setting = choice;
      return {};
    }
    known.emplace_back(name);
  }
  return unknown(value, known);
}

Refusal choose_several(std::vector<std::string>& setting, std::string_view list,
                       const std::vector<std::string_view>& choices) {
  std::vector<std::string> items;
  for (const std::string& spaced : base::split(list, ',')) {
    const std::string_view item = base::trim(spaced);
    if (item.empty()) continue;
    if (std::ranges::find(choices, item) == choices.end()) return unknown(item, choices);
    items.emplace_back(item);
  }
  setting = std::move(items);
  return {};
}

template <bool Settings::* member>
Refusal set_switch(Settings& settings, std::string_view value) {
  return choose(settings.*member, value, {{"true", true}, {"false", false}, {"1", true}, {"0", false}});
}

template <std::string Settings::* member>
Refusal set_path(Settings& settings, std::string_view value) {
  settings.*member = value;
  return {};
}

Refusal set_optimization(Settings& settings, std::string_view value) {
  using enum OptimizationLevel;
  return choose(settings.optimization, value, {{"none", none}, {"performance", performance}, {"size", size}});
}

Refusal set_log_level(Settings& settings, std::string_view value) {
  using enum LogLevel;
  return choose(settings.log_level, value, {{"off", off}, {"error", error}, {"warning", warning}, {"info", info}});
}

Refusal set_lower(Settings& settings, std::string_view value) {
  return choose_several(settings.lower, value, lowering_names());
}

Refusal set_emulate(Settings& settings, std::string_view value) {
  try {
    settings.emulate = spirv::parse_emulation(value);
    return {};
  } catch (const std::invalid_argument& error) {
    return error.what();
  }
}

Refusal set_disable_passes(Settings& settings, std::string_view value) {
  return choose_several(settings.disable_passes, value, pass_names());
}

Refusal set_tune(Settings& settings, std::string_view value) {
  std::vector<std::string_view> names = tuning_names();
  names.insert(names.begin(), "auto");
  if (!std::ranges::count(names, base::lower_case(value))) return unknown(value, names);
  settings.tune = base::lower_case(value);
  return {};
}

Refusal set_cache_size(Settings& settings, std::string_view value) {
  std::uint32_t mebibytes = 0;
  const auto [end, error] = std::from_chars(value.data(), value.data() + value.size(), mebibytes);
  if (error != std::errc() || end != value.data() + value.size()) {
    return "'" + std::string(value) + "' is not a whole number of MiB";
  }
  settings.cache_mebibytes = mebibytes;
  return {};
}

struct Definition {
  std::string_view key;
  Refusal (*set)(Settings&, std::string_view);
};

constexpr std::array definitions{
    Definition{"optimization", set_optimization},
    Definition{"lower", set_lower},
    Definition{"emulate", set_emulate},
    Definition{"disable_passes", set_disable_passes},
    Definition{"tune", set_tune},
    Definition{"strict_float", set_switch<&Settings::strict_float>},
    Definition{"log_level", set_log_level},
    Definition{"log_file", set_path<&Settings::log_file>},
    Definition{"dump_dir", set_path<&Settings::dump_dir>},
    Definition{"replace_dir", set_path<&Settings::replace_dir>},
    Definition{"summary", set_switch<&Settings::summary>},
    Definition{"cache_dir", set_path<&Settings::cache_dir>},
    Definition{"cache_size", set_cache_size},
};

}  // namespace

std::optional<std::string> Settings::set(std::string_view key, std::string_view value) {
  const auto found = std::ranges::find(definitions, base::lower_case(key), &Definition::key);
  if (found != definitions.end()) return found->set(*this, value);
  return unknown(key, setting_keys());
}

std::vector<std::string_view> setting_keys() {
  std::vector<std::string_view> keys(definitions.size());
  std::ranges::transform(definitions, keys.begin(), &Definition::key);
  return keys;
}

std::string environment_variable(std::string_view key) { return "VK_HONE_" + base::upper_case(key); }

}  // namespace hone::layer
