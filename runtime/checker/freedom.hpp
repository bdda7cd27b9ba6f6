// How far each value that a shader writes may stray without anyone being wrong.
#pragma once

#include <map>
#include <vector>

#include "runtime/checker/rig.hpp"

namespace hone::checker {

// A position in a scene's resources, and one in that resource's slots.
using Place = std::pair<std::size_t, std::size_t>;

struct Difference {
  Place place;
  std::uint64_t expected = 0;
  std::uint64_t actual = 0;
  double distance = 0;  // infinite for integers, and where either is not finite
};

// Those beyond the tolerance that every value has.
[[nodiscard]] std::vector<Difference> differences(const Scene& scene, const Outputs& expected, const Outputs& actual);

class Freedom {
 public:
  explicit Freedom(const Scene& scene) : scene_(scene) {}

  // These values may be anything. Returns how many could not before.
  std::size_t release(std::span<const Difference> differences);
  // Differences of this size are to be expected. Returns how many were not before.
  std::size_t widen(std::span<const Difference> differences);

  [[nodiscard]] double tolerance(const Difference& difference) const;
  [[nodiscard]] bool allows(const Difference& difference) const { return difference.distance <= tolerance(difference); }
  // Whether so much is allowed that the value says nothing.
  [[nodiscard]] bool is_vague(const Difference& difference) const;
  [[nodiscard]] bool is_released(Place place) const;

 private:
  const Scene& scene_;
  std::map<Place, double> spreads_;
};

[[nodiscard]] const Slot& slot_at(const Scene& scene, Place place);

}  // namespace hone::checker
