// Runs the program of a seed, and explains a failure.
#pragma once

#include <cstdint>
#include <string>

#include "tests/random/check.hpp"
#include "tests/random/choices.hpp"

namespace hone::random {

// The seed settles the kind of program too. A vertex shader takes the place of a stage that the judge lacks.
class Program {
 public:
  Program(std::uint64_t seed, Checker& checker);

  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] std::string file_name() const;

  [[nodiscard]] std::optional<Finding> check() const;
  // The reduced shader, headed by comments with the seed, the flags, the fault and the first guilty pass.
  [[nodiscard]] std::string explain(Finding finding) const;

 private:
  std::uint64_t seed_;
  Checker& checker_;
  Generator generate_;
  Choices choices_;
  std::string text_;
};

// The variants for a shader that explain() wrote: those of a seed, and the one that its comments name.
std::vector<std::string> variants_for_saved(const std::string& shader);

}  // namespace hone::random
