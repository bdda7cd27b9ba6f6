#include "runtime/layer/settings.hpp"

#include <algorithm>
#include <array>
#include <initializer_list>
#include <utility>

namespace hone::layer {
namespace {

using Refusal = std::optional<std::string>;

std::string unknown(std::string_view value, std::span<const std::string> known) {
  return "'" + std::string(value) + "' is not one of: " + join_list(known, ", ");
}

// By hand, because std::toupper follows the application's locale.
std::string upper_case(std::string_view text) {
  std::string upper(text);
  for (char& c : upper) c = c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
  return upper;
}

template <typename T>
Refusal choose(T& setting, std::string_view value, std::initializer_list<std::pair<std::string_view, T>> choices) {
  std::vector<std::string> known;
  for (const auto& [name, choice] : choices) {
    if (upper_case(name) == upper_case(value)) {
      setting = choice;
      return {};
    }
    known.emplace_back(name);
  }
  return unknown(value, known);
}

Refusal choose_several(std::vector<std::string>& setting, std::string_view list,
                       const std::vector<std::string_view>& choices) {
  std::vector<std::string> items = split_list(list, ',');
  const std::vector<std::string> known(choices.begin(), choices.end());
  for (const std::string& item : items) {
    if (std::ranges::find(known, item) == known.end()) return unknown(item, known);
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

Refusal set_disable_passes(Settings& settings, std::string_view value) {
  return choose_several(settings.disable_passes, value, pass_names());
}

struct Definition {
  std::string_view key;
  Refusal (*set)(Settings&, std::string_view);
};

constexpr std::array definitions{
    Definition{"optimization", set_optimization},
    Definition{"lower", set_lower},
    Definition{"disable_passes", set_disable_passes},
    Definition{"strict_float", set_switch<&Settings::strict_float>},
    Definition{"log_level", set_log_level},
    Definition{"log_file", set_path<&Settings::log_file>},
    Definition{"dump_dir", set_path<&Settings::dump_dir>},
    Definition{"replace_dir", set_path<&Settings::replace_dir>},
    Definition{"summary", set_switch<&Settings::summary>},
};

}  // namespace

std::optional<std::string> Settings::set(std::string_view key, std::string_view value) {
  const auto found = std::ranges::find(definitions, key, &Definition::key);
  if (found != definitions.end()) return found->set(*this, value);
  const std::vector<std::string_view> keys = setting_keys();
  return unknown(key, std::vector<std::string>(keys.begin(), keys.end()));
}

std::vector<std::string_view> setting_keys() {
  std::vector<std::string_view> keys(definitions.size());
  std::ranges::transform(definitions, keys.begin(), &Definition::key);
  return keys;
}

std::string environment_variable(std::string_view key) { return "VK_HONE_" + upper_case(key); }

std::string_view trim(std::string_view text) {
  constexpr std::string_view spaces = " \t\r";
  text.remove_prefix(std::min(text.find_first_not_of(spaces), text.size()));
  return text.substr(0, text.find_last_not_of(spaces) + 1);
}

std::vector<std::string> split_list(std::string_view list, char separator) {
  std::vector<std::string> items;
  for (std::size_t start = 0; start < list.size();) {
    const std::size_t end = std::min(list.find(separator, start), list.size());
    if (const std::string_view item = trim(list.substr(start, end - start)); !item.empty()) items.emplace_back(item);
    start = end + 1;
  }
  return items;
}

std::string join_list(std::span<const std::string> items, std::string_view separator) {
  std::string list;
  for (const std::string& item : items) list.append(list.empty() ? "" : separator).append(item);
  return list;
}

}  // namespace hone::layer
