#include "tools/cli/arguments.hpp"

#include <charconv>
#include <utility>

#include "base/paths.hpp"
#include "base/stray_characters.hpp"
#include "tools/cli/terminal.hpp"

namespace hone::tools {

const std::string& Arguments::take() {
  const std::string& argument = rest_.front();
  rest_ = rest_.subspan(1);
  return argument;
}

bool Arguments::flag(std::string_view name) {
  if (empty() || peek() != name) return false;
  take();
  return true;
}

bool Arguments::flag(std::string_view name, bool& setting) {
  if (!flag(name)) return false;
  setting = true;
  return true;
}

std::optional<std::string> Arguments::value(std::string_view name) {
  if (flag(name)) return take_value_of(name);
  if (empty() || !peek().starts_with(name) || peek()[name.size()] != '=') return std::nullopt;
  return take().substr(name.size() + 1);
}

std::optional<std::string> Arguments::joined_value(std::string_view name) {
  if (flag(name)) return take_value_of(name);
  if (empty() || !peek().starts_with(name)) return std::nullopt;
  return take().substr(name.size());
}

const std::string& Arguments::operand() {
  if (peek().size() > 1 && peek()[0] == '-')
    throw UsageError("unknown argument: '" + peek() + "'" + base::mention_stray_character(peek()));
  return take();
}

const std::string& Arguments::take_value_of(std::string_view name) {
  if (empty()) throw UsageError("argument to '" + std::string(name) + "' is missing");
  return take();
}

std::uint32_t parse_number(std::string_view text, std::string_view what) {
  std::uint32_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size()) {
    throw UsageError(std::string(what) + " needs a whole number, not '" + std::string(text) + "'");
  }
  return number;
}

std::vector<std::string> split_shell_words(std::string_view line) {
  std::vector<std::string> words;
  bool in_word = false;
  char quote = 0;
  for (std::size_t i = 0; i < line.size(); ++i) {
    const char c = line[i];
    if (quote == 0 && (c == ' ' || c == '\t')) {
      in_word = false;
      continue;
    }
    if (!in_word && c == '#') break;
    if (!std::exchange(in_word, true)) words.emplace_back();
    if (c == quote) {
      quote = 0;
    } else if (quote == 0 && (c == '"' || c == '\'')) {
      quote = c;
    } else if (c == '\\' && quote != '\'' && (!base::is_windows || line.substr(i + 1).starts_with('"'))) {
      if (++i == line.size()) throw UsageError("the line ends in a backslash");
      if (quote != 0 && std::string_view("\"\\$`").find(line[i]) == std::string_view::npos) words.back() += c;
      words.back() += line[i];
    } else {
      words.back() += c;
    }
  }
  if (quote != 0) throw UsageError(std::string("no closing ") + quote);
  return words;
}

int run_program(std::string_view program, const std::function<int()>& body, int usage_status) {
  const auto report = [&](std::string_view message, int status) {
    print_error(std::string(program).append(": error: ").append(message).append("\n"));
    return status;
  };
  try {
    return body();
  } catch (const UsageError& error) {
    return report(error.what(), usage_status);
  } catch (const std::bad_alloc&) {
    return report("out of memory", exit_failure);
  } catch (const std::exception& error) {
    return report(error.what(), exit_failure);
  }
}

}  // namespace hone::tools
