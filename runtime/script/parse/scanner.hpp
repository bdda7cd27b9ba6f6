// Splits a script into lines and words. Every failure is a std::invalid_argument, to which line() gives the place.
#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "runtime/script/script.hpp"

namespace hone::script {

[[noreturn]] void fail(const std::string& cause);

// In quotes, shortened, and with only printable characters.
[[nodiscard]] std::string quote(std::string_view word);

// The value of a Vulkan enumerant, from its name with or without `prefix`, in any case, and with or without suffixes
// such as _BIT and _EXT.
[[nodiscard]] std::optional<std::uint32_t> find_enumerant(std::string_view prefix, std::string_view word);

class Scanner {
 public:
  // `separators` count as spaces.
  explicit Scanner(std::string_view text, std::string_view separators = {}) : rest_(text), separators_(separators) {}

  [[nodiscard]] std::uint32_t line() const { return line_; }

  // The next word of this line, or nothing at its end.
  std::string_view peek();
  bool at_line_end() { return peek().empty(); }
  // `what` says what was expected, for the error.
  std::string_view take(std::string_view what);
  bool accept(std::string_view word);
  void expect(std::string_view word);
  [[noreturn]] void unexpected(std::string_view what);

  // Fails unless the line has no more words.
  void end_line();
  // Moves to the next word, on whichever line. False at the end of the text.
  bool find_word();
  // Likewise within a block: false once it has consumed END.
  bool block_continues();
  // Ends this line and returns the next ones as they are, up to the first that is `is_last` or to the end of the text.
  std::string_view take_lines(const std::function<bool(std::string_view)>& is_last);
  // Likewise, for reading their words later.
  Scanner split_off_lines(const std::function<bool(std::string_view)>& is_last);

  bool at_number();
  Number number();
  float real() { return static_cast<float>(number().nearest); }
  std::uint32_t integer(std::uint32_t largest = ~0U);
  // Up to four, each a number or a percentage.
  std::vector<Tolerance> tolerances();
  // The rest of the line, encoded.
  std::vector<std::uint64_t> values(const Layout& layout);

  template <class T>
  T choice(std::string_view what, std::initializer_list<std::pair<std::string_view, T>> choices) {
    for (const auto& [word, value] : choices) {
      if (accept(word)) return value;
    }
    unexpected(what);
  }

  template <class Enum>
  void enumerant(std::string_view prefix, Enum& value) {
    value = static_cast<Enum>(take_enumerant(prefix));
  }
  std::uint32_t take_enumerant(std::string_view prefix);

 private:
  [[nodiscard]] bool is_space(char character) const;
  void skip_line();

  std::string_view rest_;
  std::string_view separators_;
  std::uint32_t line_ = 1;
};

}  // namespace hone::script
