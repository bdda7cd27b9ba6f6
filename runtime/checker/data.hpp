// Makes up the contents of a scene's resources, the same for one seed on every machine.
#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <random>
#include <vector>

#include "runtime/checker/scene.hpp"
#include "runtime/script/script.hpp"

namespace hone::checker {

using Bytes = std::vector<std::byte>;

struct Data {
  // For each resource. An address is left 0, since only a run knows it.
  std::vector<std::shared_ptr<const Bytes>> contents;
  std::array<std::uint32_t, 3> groups{};
};

class DataMaker {
 public:
  DataMaker(const Scene& scene, std::uint64_t seed);

  // Each set has a style of its own: the range of its floats, and the kind of its counts.
  Data fresh();
  // With other values in a few of the places that may steer the shader.
  Data changed(const Data& parent);
  // Values for a module's specialization constants.
  std::vector<Specialization> constants(const runtime::Interface& interface, bool flips_every_bool);
  std::size_t below(std::size_t count) { return random_() % count; }

 private:
  struct Style;
  Style style(std::size_t number);
  std::uint64_t value(const Slot& slot, const Style& style);
  std::int64_t control_integer(const Style& style);
  double real(const Slot& slot, const Style& style);
  double between(double low, double high);
  template <class Items>
  auto one_of(const Items& items) {
    return std::data(items)[below(std::size(items))];
  }

  const Scene& scene_;
  std::mt19937_64 random_;  // the standard fixes its numbers, though not its distributions'
  std::size_t made_ = 0;
  std::vector<std::pair<std::size_t, std::vector<Slot>>> controls_;  // by resource
};

}  // namespace hone::checker
