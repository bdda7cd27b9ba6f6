// Compares memory with what a script expects. An expectation that cannot apply is a std::invalid_argument.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "runtime/script/png.hpp"
#include "runtime/script/script.hpp"

namespace hone::script {

struct Contents {
  const Buffer& buffer;
  std::span<const std::byte> bytes;
};

struct Mismatch {
  std::string message;
  // Empty unless the buffer is an image. The difference is black where it is as expected.
  Picture actual;
  Picture difference;
  bool is_within_literal_tolerance = false;
};

// AmberScript gives colours from 0 to 255 but tolerances from 0 to 1, so the common "TOLERANCE 1" allows any colour.
// What its authors intend is one step of 255.
enum class ToleranceReading { intended, literal };

[[nodiscard]] std::optional<Mismatch> check_values(const ExpectValues& expect, const Contents& actual);
[[nodiscard]] std::optional<Mismatch> check_pixels(const ExpectPixels& expect, const Contents& actual,
                                                   ToleranceReading reading);
[[nodiscard]] std::optional<Mismatch> check_buffers(const ExpectBuffers& expect, const Contents& actual,
                                                    const Contents& expected);

// "pixel (3, 0)"
[[nodiscard]] std::string describe_pixel(const Buffer& image, std::size_t element);
// The pictures of a mismatch, for a caller that compares by itself.
[[nodiscard]] Mismatch paint(const Contents& actual, std::span<const std::size_t> wrong_elements);

// Comparing or copying whole buffers needs this to hold.
void check_same_shape(const Buffer& first, const Buffer& second);

}  // namespace hone::script
