// The buffers, images and samplers of a scene.
#include <algorithm>

#include "ir/deref.hpp"
#include "runtime/checker/scene.hpp"
#include "runtime/checker/unjudged.hpp"

namespace hone::checker {
namespace {

using namespace ir;
using Dimension = Reflection::ImageDimension;
using runtime::DescriptorSlot;

constexpr std::string_view samplers =
    "SAMPLER linear MAG_FILTER linear MIN_FILTER linear ADDRESS_MODE_U mirrored_repeat ADDRESS_MODE_V mirrored_repeat\n"
    "SAMPLER nearest ADDRESS_MODE_U mirrored_repeat ADDRESS_MODE_V mirrored_repeat\n"
    "SAMPLER shadow COMPARE on COMPARE_OP less\n";

// AmberScript's, by VkDescriptorType.
constexpr const char* kind_names[] = {"",
                                      "combined_image_sampler",
                                      "sampled_image",
                                      "storage_image",
                                      "uniform_texel_buffer",
                                      "storage_texel_buffer",
                                      "uniform",
                                      "storage",
                                      "",
                                      "",
                                      "input_attachment"};

std::vector<Variable> variables_at(Module& module, const DescriptorSlot& slot) {
  std::vector<Variable> variables;
  for (const Id id : module.globals) {
    const auto variable = Instruction(&module, id).as<Variable>();
    if (variable && variable.decoration(Decoration::Binding) == slot.binding &&
        variable.decoration(Decoration::DescriptorSet).value_or(0) == slot.set) {
      variables.push_back(variable);
    }
  }
  return variables;
}

// A sampler apart from its image has the filter that suits its uses, where they can be traced to it.
std::string sampler_for(Module& module, std::span<const Variable> variables) {
  std::string sampler = "linear";
  for (const Function function : module.functions()) {
    function.for_each_instruction([&](Instruction use) {
      if (class_of(use.op()) != spirv::OpcodeClass::image || !use.operand(0).is(Op::SampledImage)) return;
      const auto load = use.operand(0).operand(1).as<Load>();
      if (!load || std::ranges::count(variables, root_of(load.pointer())) == 0) return;
      if (use.type().scalar().is_int() && !use.is(Op::ImageQueryLod)) sampler = "nearest";
      if (std::string_view(name_of(use.op())).find("Dref") != std::string_view::npos) sampler = "shadow";
    });
  }
  return sampler;
}

VkFormat format_for(const Reflection::Image& image, VkDescriptorType type) {
  if (image.format != 0) return static_cast<VkFormat>(image.format);
  const bool is_sampled = type <= VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE;
  if (image.is_shadow && is_sampled && !image.is_multisampled) return VK_FORMAT_D32_SFLOAT;
  const spirv::ScalarType scalar = runtime::scalar_of({.kind = image.sampled_kind, .width = image.sampled_width});
  // Every device can filter halves.
  if (is_sampled && scalar.kind == spirv::ScalarType::floating) return VK_FORMAT_R16G16B16A16_SFLOAT;
  return runtime::format_of(scalar, scalar.width == 64 ? 1 : 4);
}

// No two sides are equal, so that a swap of coordinates shows.
Resource image_for(const Reflection::Image& image, VkDescriptorType type) {
  const VkFormat format = format_for(image, type);
  constexpr std::size_t texels = 4096;
  if (image.dimension == Dimension::buffer) return formatted_resource(format, texels);
  if (image.dimension == Dimension::subpass_data || image.is_multisampled) return screen_image(format);
  std::uint32_t layers = image.is_arrayed ? 3 : 1;
  const auto with = [&](const std::string& shape, std::size_t size) {
    Resource resource = formatted_resource(format, size * layers);
    resource.shape = shape + (layers > 1 ? " LAYERS " + std::to_string(layers) : "");
    return resource;
  };
  if (image.dimension == Dimension::one_d) return with("DIM_1D WIDTH 64", 64);
  if (image.dimension == Dimension::three_d) return with("DIM_3D WIDTH 12 HEIGHT 8 DEPTH 4", 12 * 8 * 4);
  if (image.dimension != Dimension::cube) return with("DIM_2D WIDTH 32 HEIGHT 24", 32 * 24);
  layers *= 6;
  return with("DIM_CUBE WIDTH 4 HEIGHT 4", 4 * 4);
}

// No data can be copied into it, so it is drawn.
std::string add_multisampled(Scene& scene, const Reflection::Image& image, const std::string& name) {
  if (image.is_arrayed) throw Unjudged("the check cannot fill a multisampled array of images");
  const std::string type = image.sampled_kind == Reflection::Kind::floating_point   ? "vec4"
                           : image.sampled_kind == Reflection::Kind::signed_integer ? "ivec4"
                                                                                    : "uvec4";
  const Resource shape = screen_image(format_for(image, VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE));
  const std::string size = std::to_string(framebuffer_width) + " " + std::to_string(framebuffer_height);
  scene.helpers += "IMAGE " + name + " FORMAT " + shape.format->name + " " + shape.shape + " SAMPLES 4\n" +
                   "SHADER vertex " + name + "_corners PASSTHROUGH\nSHADER fragment " + name + "_samples GLSL\n" +
                   "#version 450\nlayout(location = 0) out " + type + " colour;\nvoid main() { colour = " + type +
                   "(fract((gl_FragCoord.xyyx + gl_SampleID) * vec4(0.37, 0.61, 0.23, 0.83)) * 1.5); }\nEND\n";
  scene.setup += "PIPELINE graphics fill_" + name + "\n  ATTACH " + name + "_corners\n  ATTACH " + name + "_samples\n" +
                 "  FRAMEBUFFER_SIZE " + size + "\n  BIND BUFFER " + name + " AS color LOCATION 0\nEND\n" +
                 "RUN fill_" + name + " DRAW_RECT POS 0 0 SIZE " + size + "\n";
  return name;
}

class DescriptorAdder {
 public:
  DescriptorAdder(Scene& scene, Module& module, const DescriptorSlot& slot, BlockLayouts& layouts)
      : scene_(scene), module_(module), slot_(slot), layouts_(layouts) {
    for (const Reflection::Binding& variable : slot.variables) {
      is_output_ |= variable.is_writable;
      if (!variable.type.image) continue;
      const Reflection::Image& other = *variable.type.image;
      const auto kind = [](const Reflection::Image& image) {
        return std::tuple(image.dimension, image.is_arrayed, image.is_multisampled, image.sampled_kind);
      };
      if (image_ && kind(*image_) != kind(other)) throw Unjudged(place_ + " is declared as several kinds of image");
      if (!image_) image_ = other;
    }
  }

  void add() {
    if (slot_.type > VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT) {
      throw Unjudged(place_ + " is an acceleration structure or the like, which the check cannot make up");
    }
    constexpr std::uint32_t most = 256;
    constexpr std::uint32_t most_distinct = 4;
    const std::uint32_t count = slot_.count == 0 ? open_array_length : slot_.count;
    if (count > most) throw Unjudged(place_ + " has more than " + std::to_string(most) + " descriptors");
    std::vector<std::string> names;
    std::string list;
    for (std::uint32_t i = 0; i < count; ++i) {
      names.push_back(i < most_distinct || is_output_ ? add_element(i, count) : names[i % most_distinct]);
      list += " " + names.back();
    }
    const bool is_sampler = slot_.type == VK_DESCRIPTOR_TYPE_SAMPLER;
    std::string& text = scene_.pipeline;
    text += std::string("  BIND ") + (is_sampler ? "SAMPLER" : "BUFFER") + (count > 1 ? "_ARRAY" : "") + list;
    if (!is_sampler) text.append(" AS ").append(kind_names[slot_.type]);
    if (slot_.type == VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER) {
      const bool is_float = image_->sampled_kind == Reflection::Kind::floating_point;
      text += image_->is_shadow ? " SAMPLER shadow" : is_float ? " SAMPLER linear" : " SAMPLER nearest";
    }
    if (slot_.type == VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT) {
      text += " INDEX " + std::to_string(slot_.variables[0].input_attachment_index.value_or(0));
    }
    text += descriptor_place(slot_.set, slot_.binding);
  }

 private:
  std::string add_element(std::uint32_t index, std::uint32_t count) {
    if (slot_.type == VK_DESCRIPTOR_TYPE_SAMPLER) return sampler_for(module_, variables_at(module_, slot_));
    const std::string element = count > 1 ? std::to_string(index) : "";
    const std::string name = "set" + std::to_string(slot_.set) + "_binding" + std::to_string(slot_.binding) +
                             (count > 1 ? "_" + element : "");
    const std::string label = place_ + (count > 1 ? "[" + element + "]" : "");
    if (!image_) return add_resource(scene_, layouts_.block(variables_at(module_, slot_), is_output_), name, label);
    if (image_->is_multisampled) {
      if (slot_.type > VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE) throw Unjudged("the check cannot fill multisampled " + place_);
      return add_multisampled(scene_, *image_, name);
    }
    Resource image = image_for(*image_, slot_.type);
    image.is_output = is_output_;
    return add_resource(scene_, std::move(image), name, label);
  }

  Scene& scene_;
  Module& module_;
  const DescriptorSlot& slot_;
  BlockLayouts& layouts_;
  const std::string place_ = "set " + std::to_string(slot_.set) + ", binding " + std::to_string(slot_.binding);
  std::optional<Reflection::Image> image_;
  bool is_output_ = false;
};

bool addresses_texels(Module& module) {
  bool found = false;
  for (const Function function : module.functions()) {
    function.for_each_instruction([&](Instruction instruction) {
      for (const Op op : {Op::ImageFetch, Op::ImageRead, Op::ImageWrite, Op::ImageTexelPointer})
        found |= instruction.is(op);
    });
  }
  return found;
}

}  // namespace

void add_descriptors(Scene& scene, Module& module, const runtime::Interface& interface, BlockLayouts& layouts) {
  for (const DescriptorSlot& slot : interface.descriptors) DescriptorAdder(scene, module, slot, layouts).add();
  for (const Id id : module.globals) {
    const Instruction global(&module, id);
    if (!global.is_variable() || global.decoration(Decoration::DescriptorSet).value_or(0) != 0) continue;
    if (const auto binding = global.decoration(Decoration::Binding)) {
      scene.free_binding = std::max(scene.free_binding, *binding + 1);
    }
  }
  if (scene.pipeline.find(" SAMPLER") != std::string::npos) scene.helpers += samplers;
  // Shaders read past an image's edges as a matter of course.
  if (addresses_texels(module)) scene.features.emplace_back("robustImageAccess");
}

}  // namespace hone::checker
