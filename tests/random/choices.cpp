#include "tests/random/choices.hpp"

#include <set>
#include <utility>

#include "base/text.hpp"

namespace hone::random {

Chooser::Chooser(Choices& root, std::optional<std::uint64_t> seed) : at_{&root} {
  if (seed) engine_.emplace(*seed);
}

std::uint32_t Chooser::below(std::size_t bound) {
  std::vector<std::uint32_t>& numbers = at_.choices->numbers;
  if (engine_) numbers.push_back((*engine_)() % bound);
  return at_.number < numbers.size() ? numbers[at_.number++] % bound : 0;
}

std::string Chooser::word(std::string_view words) { return among(base::split(words, ' ')); }

std::string Chooser::part(char kind, const std::function<std::string()>& make) {
  std::vector<Choices>& parts = at_.choices->parts;
  if (at_.part == parts.size()) parts.emplace_back();
  Choices& inner = parts[at_.part++];
  inner.kind = kind;
  const Position outer = std::exchange(at_, {&inner});
  std::string text = make();
  inner.numbers.resize(at_.number);
  inner.parts.resize(at_.part);
  at_ = outer;
  return text;
}

std::string Chooser::list(char kind, std::uint32_t least, std::uint32_t most,
                          const std::function<std::string()>& make) {
  return part('[', [&] {
    const std::size_t count = engine_ ? least + (*engine_)() % (most - least + 1) : at_.choices->parts.size();
    std::string text;
    for (std::size_t i = 0; i < count; ++i) text += part(kind, make);
    return text;
  });
}

std::string Chooser::expand(std::string_view pattern, const std::function<std::string(char, char)>& fill) {
  std::string text;
  for (std::size_t i = 0; i < pattern.size(); ++i) {
    if (pattern[i] == '`') {
      const std::size_t end = pattern.find('`', i + 1);
      text += expand(word(pattern.substr(i + 1, end - i - 1)), fill);
      i = end;
    } else if (pattern[i] == '$') {
      text += fill(pattern[i + 1], pattern[i + 2]);
      i += 2;
    } else {
      text += pattern[i];
    }
  }
  return text;
}

namespace {

class Reducer {
 public:
  Reducer(Choices choices, const Generator& generate, const std::function<bool(const std::string&)>& is_wanted)
      : root_(std::move(choices)), generate_(generate), is_wanted_(is_wanted), best_(text()) {}

  // Coarse steps first: each try may cost two runs of the driver's compiler.
  std::string run() {
    for (std::size_t before = 0; before != best_.size();) {
      before = best_.size();
      drop_items(root_);
      if (before == best_.size()) simplify(root_);
    }
    return best_;
  }

 private:
  [[nodiscard]] std::string text() const {
    Choices copy = root_;
    Chooser chooser(copy, std::nullopt);
    return generate_(chooser);
  }

  bool try_in_place_of(Choices& node, Choices other) {
    std::swap(node, other);
    std::string candidate = text();
    if (candidate.size() < best_.size() && tried_.insert(candidate).second && is_wanted_(candidate)) {
      best_ = std::move(candidate);
      return true;
    }
    std::swap(node, other);
    return false;
  }

  void drop_items(Choices& node) {
    for (std::size_t i = node.parts.size(); i-- > 0;) {
      if (node.kind == '[') {
        Choices fewer = node;
        fewer.parts.erase(fewer.parts.begin() + static_cast<std::ptrdiff_t>(i));
        if (try_in_place_of(node, std::move(fewer))) continue;
      }
      drop_items(node.parts[i]);
    }
  }

  static void find_nearest(const Choices& node, char kind, std::vector<Choices>& found) {
    for (const Choices& part : node.parts) part.kind == kind ? found.push_back(part) : find_nearest(part, kind, found);
  }

  void simplify(Choices& node) {
    if (try_in_place_of(node, {node.kind})) return;
    std::vector<Choices> inner;
    find_nearest(node, node.kind, inner);
    for (Choices& part : inner)
      if (try_in_place_of(node, std::move(part))) return simplify(node);
    for (Choices& part : node.parts) simplify(part);
    for (std::size_t i = 0; i < node.numbers.size(); ++i) {
      Choices plainer = node;
      if (std::exchange(plainer.numbers[i], 0) != 0) try_in_place_of(node, std::move(plainer));
    }
  }

  Choices root_;
  const Generator& generate_;
  const std::function<bool(const std::string&)>& is_wanted_;
  std::string best_;
  std::set<std::string> tried_;
};

}  // namespace

std::string reduce(Choices choices, const Generator& generate,
                   const std::function<bool(const std::string&)>& is_wanted) {
  return Reducer(std::move(choices), generate, is_wanted).run();
}

}  // namespace hone::random
