// Command lines in the style of compilers, where order matters and values may be joined to their flags.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace hone::tools {

inline constexpr int exit_failure = 1;
inline constexpr int exit_usage = 2;

class UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Each method looks at the next argument and consumes it only if it matches. A missing value is a UsageError.
class Arguments {
 public:
  explicit Arguments(std::span<const std::string> arguments) : rest_(arguments) {}

  [[nodiscard]] bool empty() const { return rest_.empty(); }
  [[nodiscard]] const std::string& peek() const { return rest_.front(); }
  [[nodiscard]] std::span<const std::string> rest() const { return rest_; }
  const std::string& take();

  bool flag(std::string_view name);
  // Sets `setting` if the flag is there.
  bool flag(std::string_view name, bool& setting);
  // "--name=value" or "--name value".
  std::optional<std::string> value(std::string_view name);
  // "-Xvalue" or "-X value".
  std::optional<std::string> joined_value(std::string_view name);
  // An argument that is no option; "-" is one. Anything else is a UsageError, so ask for this last.
  const std::string& operand();

 private:
  const std::string& take_value_of(std::string_view name);

  std::span<const std::string> rest_;
};

// `what` names the option in the UsageError.
std::uint32_t parse_number(std::string_view text, std::string_view what);

// Splits a line into words as a POSIX shell does (quotes, backslashes, # comments), but expands nothing. On
// Windows, where backslashes separate folders, one escapes only a double quote.
std::vector<std::string> split_shell_words(std::string_view line);

// Runs a program's body, turning a UsageError into `usage_status` and any other exception into exit_failure.
int run_program(std::string_view program, const std::function<int()>& body, int usage_status = exit_usage);

}  // namespace hone::tools
