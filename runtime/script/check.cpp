#include "runtime/script/check.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <stdexcept>

namespace hone::script {
namespace {

// Half a step of an 8-bit channel, and a little more.
constexpr double default_pixel_tolerance = 0.002;
// Below the precision of a float, so it only lets a script give a double with fewer digits.
constexpr Tolerance default_float_tolerance{1e-6, true};
constexpr std::string_view rgba = "RGBA";

const Tolerance* tolerance_for(const std::vector<Tolerance>& tolerances, std::size_t component) {
  if (tolerances.size() == 1) return tolerances.data();
  return component < tolerances.size() ? &tolerances[component] : nullptr;
}

bool is_close(Number actual, Number expected, const Tolerance& tolerance) {
  if (!std::isfinite(actual.nearest) || !std::isfinite(expected.nearest)) {
    return actual == expected || (std::isnan(actual.nearest) && std::isnan(expected.nearest));
  }
  const double unit = tolerance.is_percent ? std::abs(expected.nearest) / 100 : 1;
  return std::abs(actual - expected) <= tolerance.amount * unit;
}

bool compare(Comparison comparison, Number actual, Number expected, const Tolerance& tolerance) {
  switch (comparison) {
    case Comparison::equal: return is_close(actual, expected, tolerance);
    case Comparison::not_equal: return !is_close(actual, expected, tolerance);
    case Comparison::less: return actual < expected;
    case Comparison::less_or_equal: return actual <= expected;
    case Comparison::greater: return actual > expected;
    case Comparison::greater_or_equal: return actual >= expected;
  }
  return false;
}

std::string describe_tolerance(const Tolerance* tolerance) {
  return tolerance ? " within " + describe(tolerance->amount) + (tolerance->is_percent ? "%" : "") : "";
}

std::string describe_share(std::size_t wrong, std::size_t all, std::string_view unit) {
  return " (" + std::to_string(wrong) + " of " + std::to_string(all) + " " + std::string(unit) + " differ)";
}

bool is_image(const Buffer& buffer) { return buffer.image.extent.width > 0 && !buffer.layout->channels.empty(); }

// The red, green, blue or alpha channel; depth and stencil count as red.
const Field* color_channel(const Layout& layout, std::size_t index) {
  const Field* channel = layout.channel(rgba[index]);
  if (channel || index > 0) return channel;
  return layout.channel('D') ? layout.channel('D') : layout.channel('S');
}

// Collects the wrong elements of an image, and paints them. The slices of a volume lie below each other.
class Painter {
 public:
  explicit Painter(const Contents& contents) : contents_(contents) {}

  void mark(std::size_t element) {
    if (!is_image(contents_.buffer)) return;
    wrong_.resize(contents_.buffer.element_count());
    if (element < wrong_.size()) wrong_[element] = true;
  }

  [[nodiscard]] Mismatch mismatch(const std::string& message) const {
    Mismatch result{contents_.buffer.name + ": " + message};
    if (wrong_.empty()) return result;
    const VkExtent3D& extent = contents_.buffer.image.extent;
    result.actual = result.difference = {extent.width, extent.height * extent.depth};
    for (std::size_t element = 0; element < wrong_.size(); ++element) {
      for (std::size_t channel = 0; channel < rgba.size(); ++channel) result.actual.rgba += intensity(element, channel);
      result.difference.rgba.append(wrong_[element] ? "\xff\0\0\xff" : "\0\0\0\xff", 4);
    }
    return result;
  }

 private:
  [[nodiscard]] char intensity(std::size_t element, std::size_t index) const {
    const Layout& layout = *contents_.buffer.layout;
    const Field* channel = color_channel(layout, index);
    if (!channel) return rgba[index] == 'A' ? '\xff' : '\0';
    const std::uint64_t bits = load(*channel, contents_.bytes.subspan(element * layout.stride));
    const bool is_stored_as_seen =
        channel->numeric == Numeric::uint || channel->numeric == Numeric::sint || channel->numeric == Numeric::srgb;
    const double value =
        normalize({.bits = channel->bits, .numeric = is_stored_as_seen ? Numeric::uint : channel->numeric}, bits);
    return static_cast<char>(std::lround(std::fmin(std::fmax(is_stored_as_seen ? value : value * 255, 0), 255)));
  }

  const Contents& contents_;
  std::vector<bool> wrong_;
};

std::uint64_t value_at(const Layout& layout, std::span<const std::byte> bytes, std::size_t index) {
  return load(layout.field_at(index), bytes.subspan(layout.offset_at(index)));
}

double root_mean_square_error(const Contents& actual, const Contents& expected) {
  const Layout& layout = *actual.buffer.layout;
  const std::vector<Field>& fields = layout.channels.empty() ? layout.fields : layout.channels;
  const std::size_t elements = actual.buffer.element_count();
  double sum = 0;
  for (std::size_t offset = 0; offset < elements * layout.stride; offset += layout.stride) {
    for (const Field& field : fields) {
      const double error = decode(field, load(field, actual.bytes.subspan(offset))) -
                           decode(field, load(field, expected.bytes.subspan(offset)));
      sum += error * error;
    }
  }
  return std::sqrt(sum / static_cast<double>(elements * fields.size()));
}

// The largest earth mover's distance between two channels' histograms, from 0 to 1.
double histogram_distance(const Contents& actual, const Contents& expected) {
  const Layout& layout = *actual.buffer.layout;
  const std::size_t elements = actual.buffer.element_count();
  double largest = 0;
  for (const Field& field : layout.fields) {
    if (field.bits != 8) throw std::invalid_argument("comparing histograms needs 8-bit channels");
    std::array<double, 256> surplus{};
    for (std::size_t offset = 0; offset < elements * layout.stride; offset += layout.stride) {
      ++surplus[load(field, actual.bytes.subspan(offset))];
      --surplus[load(field, expected.bytes.subspan(offset))];
    }
    double carried = 0;
    double work = 0;
    for (const double amount : surplus) work += std::abs(carried += amount);
    largest = std::max(largest, work / static_cast<double>(elements * surplus.size()));
  }
  return largest;
}

// Describes the first difference, or gives nothing.
std::string find_differences(const Contents& actual, const Contents& expected, Painter& painter) {
  if (std::ranges::equal(actual.bytes, expected.bytes)) return {};
  const Layout& layout = *actual.buffer.layout;
  const std::size_t elements = actual.buffer.element_count();
  const std::size_t count = elements * layout.fields.size();
  std::string first;
  std::size_t wrong = 0;
  const auto note = [&](std::size_t element, std::size_t byte, const Field& field, std::uint64_t ours,
                        std::uint64_t theirs) {
    if (ours == theirs) return;
    painter.mark(element);
    if (wrong++ > 0) return;
    first = "at byte " + std::to_string(byte) +
            (is_image(actual.buffer) ? ", " + describe_pixel(actual.buffer, element) : "") + ": expected " +
            describe(field, theirs) + " as in " + expected.buffer.name + ", actual " + describe(field, ours);
  };
  for (std::size_t i = 0; i < count; ++i) {
    note(i / layout.fields.size(), layout.offset_at(i) + layout.field_at(i).bit_offset / 8, layout.field_at(i),
         value_at(layout, actual.bytes, i), value_at(layout, expected.bytes, i));
  }
  const std::size_t stencils = layout.has_stencil_plane ? elements : 0;
  for (std::size_t element = 0, byte = elements * layout.stride; element < stencils; ++element, ++byte) {
    note(element, byte, {.bits = 8}, std::to_integer<int>(actual.bytes[byte]),
         std::to_integer<int>(expected.bytes[byte]));
  }
  return wrong ? first + describe_share(wrong, count + stencils, "values") : first;
}

}  // namespace

std::string describe_pixel(const Buffer& image, std::size_t element) {
  const VkExtent3D& extent = image.image.extent;
  const std::size_t row = element / extent.width;
  return "pixel (" + std::to_string(element % extent.width) + ", " + std::to_string(row % extent.height) +
         (extent.depth > 1 ? ", " + std::to_string(row / extent.height) : "") + ")";
}

Mismatch paint(const Contents& actual, std::span<const std::size_t> wrong_elements) {
  Painter painter(actual);
  for (const std::size_t element : wrong_elements) painter.mark(element);
  return painter.mismatch({});
}

std::optional<Mismatch> check_values(const ExpectValues& expect, const Contents& actual) {
  constexpr const char* relations[] = {"", "other than ", "less than ", "at most ", "more than ", "at least "};
  const auto& [index, shared_layout, offset, values] = expect.range;
  const Layout& layout = *shared_layout;
  if (offset + layout.extent_of(values.size()) > actual.bytes.size()) {
    throw std::invalid_argument("the expected values end past the " + std::to_string(actual.bytes.size()) +
                                " bytes of " + actual.buffer.name);
  }
  // A matrix's columns each take the tolerances from the first on.
  const std::size_t components = layout.rows ? layout.rows : layout.fields.size();
  Painter painter(actual);
  std::string first;
  std::size_t wrong = 0;
  for (std::size_t i = 0; i < values.size(); ++i) {
    const Field& field = layout.field_at(i);
    const std::uint64_t bits = value_at(layout, actual.bytes.subspan(offset), i);
    const Tolerance* given = tolerance_for(expect.tolerances, i % components);
    const Tolerance tolerance = given ? *given : field.is_float() ? default_float_tolerance : Tolerance{};
    if (compare(expect.comparison, decode(field, bits), decode(field, values[i]), tolerance)) continue;
    const std::size_t byte = offset + layout.offset_at(i) + field.bit_offset / 8;
    painter.mark(byte / actual.buffer.layout->stride);
    if (wrong++ > 0) continue;
    first = "at byte " + std::to_string(byte) + ", value " + std::to_string(i) + ": expected " +
            relations[static_cast<int>(expect.comparison)] + describe(field, values[i]) + describe_tolerance(given) +
            ", actual " + describe(field, bits);
  }
  if (wrong == 0) return std::nullopt;
  return painter.mismatch(first + describe_share(wrong, values.size(), "values"));
}

std::optional<Mismatch> check_pixels(const ExpectPixels& expect, const Contents& actual, ToleranceReading reading) {
  const Layout& layout = *actual.buffer.layout;
  const VkExtent3D& extent = actual.buffer.image.extent;
  if (!is_image(actual.buffer)) throw std::invalid_argument(actual.buffer.name + " is not an image");
  if (expect.width == 0 || expect.height == 0) throw std::invalid_argument("the rectangle to check is empty");
  if (std::uint64_t{expect.x} + expect.width > extent.width ||
      std::uint64_t{expect.y} + expect.height > extent.height) {
    throw std::invalid_argument("the rectangle to check is outside the " + std::to_string(extent.width) + "x" +
                                std::to_string(extent.height) + " pixels of " + actual.buffer.name);
  }
  // A channel that the format lacks is not checked.
  const auto color_of = [&](std::span<const std::byte> pixel, std::size_t index) {
    const Field* channel = color_channel(layout, index);
    return channel ? normalize(*channel, load(*channel, pixel)) * expect.scale : expect.color[index];
  };
  const auto is_right = [&](std::span<const std::byte> pixel) {
    for (std::size_t i = 0; i < expect.color.size(); ++i) {
      const Tolerance* given = tolerance_for(expect.tolerances, i);
      Tolerance tolerance = given ? *given : Tolerance{default_pixel_tolerance};
      if (!tolerance.is_percent && (tolerance.amount < 1 || reading == ToleranceReading::literal))
        tolerance.amount *= expect.scale;
      tolerance.amount += 1e-6 * expect.scale;  // normalizing rounds
      if (!is_close(color_of(pixel, i), expect.color[i], tolerance)) return false;
    }
    return true;
  };

  Painter painter(actual);
  std::string first;
  std::size_t wrong = 0;
  std::span<const std::byte> last_right;
  for (std::size_t y = expect.y; y < expect.y + expect.height; ++y) {
    for (std::size_t element = y * extent.width + expect.x, end = element + expect.width; element < end; ++element) {
      const auto pixel = actual.bytes.subspan(element * layout.stride, layout.stride);
      if (std::ranges::equal(pixel, last_right) || is_right(pixel)) {
        last_right = pixel;
        continue;
      }
      painter.mark(element);
      if (wrong++ > 0) continue;
      std::string wanted;
      std::string found;
      for (std::size_t i = 0; i < expect.color.size(); ++i) {
        wanted += " " + describe(expect.color[i]);
        found += " " + describe(color_of(pixel, i));
      }
      first = "at " + describe_pixel(actual.buffer, element) + ": expected" + wanted + ", actual" + found;
    }
  }
  if (wrong == 0) return std::nullopt;
  Mismatch mismatch =
      painter.mismatch(first + describe_share(wrong, std::size_t{expect.width} * expect.height, "pixels"));
  mismatch.is_within_literal_tolerance =
      reading == ToleranceReading::intended && !check_pixels(expect, actual, ToleranceReading::literal);
  return mismatch;
}

std::optional<Mismatch> check_buffers(const ExpectBuffers& expect, const Contents& actual, const Contents& expected) {
  check_same_shape(actual.buffer, expected.buffer);
  Painter painter(actual);
  const std::string differences = find_differences(actual, expected, painter);
  if (differences.empty()) return std::nullopt;
  if (expect.distance == Distance::exact) return painter.mismatch(differences);

  const bool is_histogram = expect.distance == Distance::histogram;
  const double distance =
      is_histogram ? histogram_distance(actual, expected) : root_mean_square_error(actual, expected);
  // The data are often floats, which only come near the script's decimals.
  if (distance <= expect.tolerance * (1 + 1e-5)) return std::nullopt;
  return painter.mismatch(std::string(is_histogram ? "the distance of the histograms" : "the root mean square error") +
                          " is " + describe(distance) + ", above " + describe(expect.tolerance) + "; first " +
                          differences);
}

void check_same_shape(const Buffer& first, const Buffer& second) {
  const auto same_place = [](const Field& a, const Field& b) {
    return a.bit_offset == b.bit_offset && a.bits == b.bits;
  };
  if (first.size != second.size || first.size == 0 || first.layout->stride != second.layout->stride ||
      !std::ranges::equal(first.layout->fields, second.layout->fields, same_place)) {
    const auto shape = [](const Buffer& buffer) {
      return buffer.name + " (" + std::to_string(buffer.element_count()) + " of " + buffer.layout->name + ")";
    };
    throw std::invalid_argument(shape(first) + " and " + shape(second) + " must have one type and one size above zero");
  }
}

}  // namespace hone::script
