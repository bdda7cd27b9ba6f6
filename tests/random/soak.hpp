// Runs the program of a seed, and explains a failure.
#pragma once

#include <cstdint>
#include <string>

#include "tests/random/check.hpp"
#include "tests/random/choices.hpp"

namespace hone::random {

// The seed settles the language too: of each ten, five are compute GLSL, one is fragment GLSL and four are SPIR-V.
class Program {
 public:
  explicit Program(std::uint64_t seed);

  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] std::string file_name() const;

  std::optional<Finding> check(Checker& checker) const;
  // The reduced shader, headed by comments with the seed, the flags, the fault and the first guilty pass.
  std::string explain(Checker& checker, Finding finding) const;

 private:
  std::uint64_t seed_;
  Choices choices_;
  std::string text_;
};

// The variants for a shader that explain() wrote: those of a seed, and the one that its comments name.
std::vector<std::string> variants_for_saved(const std::string& shader);

}  // namespace hone::random
