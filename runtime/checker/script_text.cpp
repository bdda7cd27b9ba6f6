#include "runtime/checker/script_text.hpp"

#include <cstring>

namespace hone::checker {

script::SharedLayout listed_layout(const Resource& resource, std::uint32_t bits) {
  if (resource.format) return resource.format;
  return script::shape_layout("uint" + std::to_string(bits), {{.bits = static_cast<std::uint8_t>(bits)}},
                              script::Packing::std430);
}

std::string declare(const Resource& resource, const script::Layout& layout, const Bytes* contents) {
  const std::size_t elements = resource.size / layout.stride;
  std::string text = (resource.shape.empty() ? "BUFFER " : "IMAGE ") + resource.name +
                     (resource.format ? " FORMAT " : " DATA_TYPE ") + layout.name;
  if (!resource.shape.empty()) text += " " + resource.shape;
  if (!contents) return text + (resource.shape.empty() ? " SIZE " + std::to_string(elements) + " FILL 0\n" : "\n");
  text += " DATA";
  constexpr std::size_t per_line = 16;
  for (std::size_t i = 0; i < elements * layout.fields.size(); ++i) {
    const script::Field& field = layout.field_at(i);
    text += i % per_line == 0 ? '\n' : ' ';
    text += script::describe(field, script::load(field, std::span(*contents).subspan(layout.offset_at(i))));
  }
  return text + "\nEND\n";
}

std::string declare_surroundings(const Scene& scene) {
  std::string text;
  for (const std::string& feature : scene.features) text += "DEVICE_FEATURE " + feature + "\n";
  return text + scene.helpers + scene.setup;
}

std::string declare_pipeline(const Scene& scene, const std::string& name,
                             std::span<const runtime::SpecializationValue> constants, const std::string& more) {
  std::string text = std::string("PIPELINE ") + (scene.draw.empty() ? "compute " : "graphics ") + name + "\n  ATTACH " +
                     name + " ENTRY_POINT " + scene.entry_point.name;
  for (const runtime::SpecializationValue& constant : constants) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, constant.bytes.data(), constant.bytes.size());
    text += " SPECIALIZE " + std::to_string(constant.id) + " AS uint" + std::to_string(constant.bytes.size() * 8) +
            " " + std::to_string(bits);
  }
  return text + "\n" + scene.pipeline + more + "END\n";
}

std::string run_command(const Scene& scene, const std::string& pipeline, const Data& data) {
  const auto [x, y, z] = data.groups;
  const std::string groups = std::to_string(x) + " " + std::to_string(y) + " " + std::to_string(z);
  return "RUN " + pipeline + " " + (scene.draw.empty() ? groups : scene.draw) + "\n";
}

}  // namespace hone::checker
