// The decisions behind one random program, as a tree. A generator makes a well-defined program from any tree, and the
// simplest one from zeros, so pruning the tree reduces a program without a reducer knowing its language.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <random>
#include <string>
#include <string_view>
#include <vector>

namespace hone::random {

struct Choices {
  char kind = 0;  // a part may take the place of an enclosing one of its kind
  std::vector<std::uint32_t> numbers;
  std::vector<Choices> parts;
};

class Chooser {
 public:
  // With a seed it grows `root`; without one it replays it, and whatever is missing is zero.
  Chooser(Choices& root, std::optional<std::uint64_t> seed);

  std::uint32_t below(std::size_t bound);
  bool one_in(std::uint32_t odds) { return below(odds) == odds - 1; }
  template <class Range>
  auto among(const Range& range) {
    return *(std::begin(range) + below(std::size(range)));
  }
  // One of the words that spaces separate.
  std::string word(std::string_view words);

  // The decisions of `make` form a subtree.
  std::string part(char kind, const std::function<std::string()>& make);
  // Between `least` and `most` parts when growing; as many as are left when replaying.
  std::string list(char kind, std::uint32_t least, std::uint32_t most, const std::function<std::string()>& make);

  // Replaces each `a b c` by one of its words, and each $xy by what `fill` gives for x and y, from left to right.
  std::string expand(std::string_view pattern, const std::function<std::string(char, char)>& fill);

 private:
  struct Position {
    Choices* choices = nullptr;
    std::size_t number = 0;
    std::size_t part = 0;
  };

  Position at_;
  std::optional<std::mt19937_64> engine_;
};

using Generator = std::function<std::string(Chooser&)>;

// The shortest program found that is still interesting.
std::string reduce(Choices choices, const Generator& generate,
                   const std::function<bool(const std::string&)>& is_wanted);

}  // namespace hone::random
