#include "runtime/checker/freedom.hpp"

#include <cmath>
#include <limits>
#include <utility>

namespace hone::checker {
namespace {

using script::Field;
using script::Numeric;

constexpr double anything = std::numeric_limits<double>::infinity();
// The largest deviation seen is a sample, and the next may be larger.
constexpr double margin = 4;

bool is_integer(const Field& field) { return field.numeric == Numeric::uint || field.numeric == Numeric::sint; }

double number(const Field& field, std::uint64_t bits) { return static_cast<double>(script::decode(field, bits)); }

double distance(const Field& field, std::uint64_t expected, std::uint64_t actual) {
  if (is_integer(field)) return anything;
  const double a = number(field, expected);
  const double b = number(field, actual);
  if (std::isnan(a) && std::isnan(b)) return 0;
  return std::isfinite(a) && std::isfinite(b) ? std::abs(a - b) : anything;
}

// A few roundings, and the denormals. A normalized value may be off by one step.
double base_tolerance(const Field& field, std::uint64_t bits) {
  if (!field.is_float()) return is_integer(field) ? 0 : 1;
  const double size = std::isfinite(number(field, bits)) ? std::abs(number(field, bits)) : 0;
  if (field.bits == 64) return size * 0x1p-48 + 0x1p-1022;
  return field.bits == 32 ? size * 0x1p-20 + 0x1p-126 : size * (field.bits == 16 ? 0x1p-9 : 0x1p-4) + 0x1p-14;
}

}  // namespace

const Slot& slot_at(const Scene& scene, Place place) { return scene.resources[place.first].slots[place.second]; }

std::vector<Difference> differences(const Scene& scene, const Outputs& expected, const Outputs& actual) {
  std::vector<Difference> found;
  for (std::size_t resource = 0; resource < expected.size(); ++resource) {
    if (expected[resource] == actual[resource]) continue;
    const std::vector<Slot>& slots = scene.resources[resource].slots;
    for (std::size_t i = 0; i < slots.size(); ++i) {
      const Field& field = slots[i].field;
      const std::uint64_t a = script::load(field, std::span(expected[resource]).subspan(slots[i].offset));
      const std::uint64_t b = script::load(field, std::span(actual[resource]).subspan(slots[i].offset));
      if (a == b) continue;
      const double apart = distance(field, a, b);
      if (apart > base_tolerance(field, a)) found.push_back({{resource, i}, a, b, apart});
    }
  }
  return found;
}

std::size_t Freedom::release(std::span<const Difference> differences) {
  std::size_t count = 0;
  for (const Difference& difference : differences)
    count += std::exchange(spreads_[difference.place], anything) != anything;
  return count;
}

std::size_t Freedom::widen(std::span<const Difference> differences) {
  std::size_t count = 0;
  for (const Difference& difference : differences) {
    count += !allows(difference);
    double& spread = spreads_[difference.place];
    spread = std::max(spread, difference.distance);
  }
  return count;
}

double Freedom::tolerance(const Difference& difference) const {
  const auto spread = spreads_.find(difference.place);
  return base_tolerance(slot_at(scene_, difference.place).field, difference.expected) +
         (spread == spreads_.end() ? 0 : margin * spread->second);
}

bool Freedom::is_vague(const Difference& difference) const {
  const Field& field = slot_at(scene_, difference.place).field;
  const double scale = field.is_float() ? std::max(std::abs(number(field, difference.expected)), 0x1p-6)
                                        : static_cast<double>(field.mask());
  return !(tolerance(difference) < scale / 2);
}

bool Freedom::is_released(Place place) const {
  const auto spread = spreads_.find(place);
  return spread != spreads_.end() && spread->second == anything;
}

}  // namespace hone::checker
