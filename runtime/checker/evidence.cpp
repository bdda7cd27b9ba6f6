#include "runtime/checker/evidence.hpp"

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "runtime/checker/script_text.hpp"

namespace hone::checker {
namespace {

using script::describe;

std::string describe_vertex_word(std::uint32_t word) {
  if (word < 4) return std::string("position.") + "xyzw"[word];
  if (word < CaptureSettings::built_in_words) {
    return word == 4 ? "point size" : word < 8 ? "a built-in" : word < 16 ? "a clip distance" : "a cull distance";
  }
  word -= CaptureSettings::built_in_words;
  return "location " + std::to_string(word / 4) + ", component " + std::to_string(word % 4);
}

std::string describe_place(const Resource& resource, const script::Buffer& buffer, const Slot& slot) {
  if (resource.vertex_bytes != 0) {
    return "vertex " + std::to_string(slot.offset / resource.vertex_bytes) + ", " +
           describe_vertex_word(slot.offset % resource.vertex_bytes / 4);
  }
  if (!resource.format) return "byte " + std::to_string(slot.offset);
  const std::size_t element = slot.offset / resource.format->stride;
  return (resource.shape.empty() ? "texel " + std::to_string(element) : script::describe_pixel(buffer, element)) +
         ", channel " + slot.field.channel;
}

// Assembly, unless a line of embedded source text would end the script's block.
std::string declare_shader(const Scene& scene, std::span<const std::uint32_t> spirv) {
  const std::string head = "SHADER " + std::string(scene.stage->name) + " checked ";
  const std::string assembly = disassemble(spirv).value_or("END");
  if (std::ranges::none_of(base::split(assembly, '\n'),
                           [](const std::string& line) { return base::trim(line).starts_with("END"); })) {
    return head + "SPIRV-ASM TARGET_ENV spv1." + std::to_string(spirv::spirv_minor_of(spirv)) + "\n" + assembly +
           "\nEND\n";
  }
  std::string text = head + "SPIRV-HEX";
  const std::string_view bytes = spirv::as_bytes(spirv);
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    constexpr std::string_view digits = "0123456789abcdef";
    text += {i % 32 == 0 ? '\n' : ' ', digits[bytes[i] >> 4 & 15], digits[bytes[i] & 15]};
  }
  return text + "\nEND\n";
}

// A buffer is listed as integers, which keeps all its bits. There a float's tolerance counts steps between floats.
std::string expectation(const Resource& resource, const Slot& slot, const Bytes& expected, const Difference& difference,
                        double tolerance) {
  const std::string head = "EXPECT " + resource.name + " IDX ";
  if (resource.format && resource.format->fields.size() < resource.format->channels.size()) {
    const script::Field& packed = resource.format->fields[0];
    return head + std::to_string(slot.offset) + " EQ " +
           describe(packed, script::load(packed, std::span(expected).subspan(slot.offset))) + "\n";
  }
  std::string value = describe(slot.field, difference.expected);
  if (!resource.format && slot.field.is_float()) {
    const auto step = static_cast<double>(std::abs(script::decode(slot.field, difference.expected ^ 1) -
                                                   script::decode(slot.field, difference.expected)));
    const auto steps_apart = static_cast<double>(std::max(difference.expected, difference.actual) -
                                                 std::min(difference.expected, difference.actual));
    tolerance = std::isfinite(step) ? std::floor(std::min(tolerance / step, steps_apart / 2)) : 0;
    value = std::to_string(difference.expected) + "  # " + value;
  } else if (!resource.format) {
    value = std::to_string(difference.expected);
  }
  return head + std::to_string(slot.offset + slot.field.bit_offset / 8) +
         (tolerance > 0 ? " TOLERANCE " + describe(tolerance) : "") + " EQ " + value + "\n";
}

}  // namespace

script::Mismatch describe_finding(const Scene& scene, const Rig& rig, const Finding& finding) {
  const Difference& first = finding.differences[0];
  const std::size_t position = first.place.first;
  const Resource& resource = scene.resources[position];
  const Slot& slot = slot_at(scene, first.place);
  const script::Contents contents{rig.buffer(position), finding.actual[position]};
  std::vector<std::size_t> wrong;
  for (const Difference& difference : finding.differences) {
    if (difference.place.first == position)
      wrong.push_back(slot_at(scene, difference.place).offset / contents.buffer.layout->stride);
  }
  script::Mismatch mismatch = script::paint(contents, wrong);
  mismatch.message = resource.label + ": at " + describe_place(resource, contents.buffer, slot) + ": expected " +
                     describe(slot.field, first.expected) +
                     (finding.tolerances[0] > 0 ? " within " + describe(finding.tolerances[0], 2) : "") + ", actual " +
                     describe(slot.field, first.actual) + " (" + std::to_string(finding.differences.size()) +
                     " values differ; the original writes " + std::to_string(finding.written) + ")";
  return mismatch;
}

std::string write_reproducer(const Scene& scene, const Finding& finding, std::span<const std::uint32_t> spirv,
                             std::span<const runtime::SpecializationValue> constants, std::string_view comment) {
  std::string text = "#!amber\n";
  for (std::string line : base::split(comment, '\n')) {
    std::ranges::replace_if(line, [](unsigned char c) { return c < ' ' || c > '~' || c == '\\'; }, '?');
    text += "# " + line + "\n";
  }
  text += declare_shader(scene, spirv);
  const Place first = finding.differences[0].place;
  const std::uint32_t bits = slot_at(scene, first).field.bits;
  for (std::size_t i = 0; i < scene.resources.size(); ++i) {
    const Resource& resource = scene.resources[i];
    text += declare(resource, *listed_layout(resource, i == first.first ? bits : 32), finding.data.contents[i].get());
  }
  text += declare_surroundings(scene) + declare_pipeline(scene, "checked", constants);
  for (const Resource& resource : scene.resources) {
    for (const auto [offset, target] : resource.addresses) {
      text += "ADDRESS " + resource.name + " IDX " + std::to_string(offset) + " OF heap IDX " + std::to_string(target) +
              "\n";
    }
  }
  text += run_command(scene, "checked", finding.data);
  constexpr std::size_t most_expectations = 32;
  for (std::size_t i = 0; i < std::min(finding.differences.size(), most_expectations); ++i) {
    const Difference& difference = finding.differences[i];
    const Slot& slot = slot_at(scene, difference.place);
    if (difference.place.first != first.first || slot.field.bits != bits) continue;
    text += expectation(scene.resources[first.first], slot, finding.expected[first.first], difference,
                        finding.tolerances[i]);
  }
  return text;
}

}  // namespace hone::checker
