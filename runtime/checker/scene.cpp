#include "runtime/checker/scene.hpp"

#include <algorithm>
#include <cmath>

#include "frontend/reader/spirv_reader.hpp"
#include "runtime/checker/unjudged.hpp"
#include "runtime/checker/watch/wrapper.hpp"

namespace hone::checker {
namespace {

using namespace ir;

template <class Number>
void sort_uniquely(std::vector<Number>& numbers) {
  std::ranges::sort(numbers);
  numbers.erase(std::unique(numbers.begin(), numbers.end()), numbers.end());
}

// Those that are compared with something, or that select a case.
void collect_constants(Scene& scene, Module& module) {
  scene.integers = {0, 1, framebuffer_width};
  scene.reals = {0, 0.5, 1, framebuffer_width, 1.0 / framebuffer_width};
  const auto add = [&](Value constant) {
    const auto bits = constant.is_constant() ? constant.splat_bits() : std::nullopt;
    if (!bits) return;
    const Word width = constant.type().width();
    if (constant.type().scalar().is_int()) {
      scene.integers.push_back(static_cast<std::int64_t>(*bits << (64 - width)) >> (64 - width));
    }
    constexpr double largest = 1e4;
    if (constant.type().scalar().is_float() && std::abs(decode_float(*bits, width)) <= largest) {
      scene.reals.push_back(decode_float(*bits, width));
    }
  };
  for (const Function function : module.functions()) {
    function.for_each_instruction([&](Instruction instruction) {
      const Op op = instruction.op();
      if (is_comparison(op) || op == Op::Switch || op == Op::BitwiseAnd) instruction.for_each_operand(add);
      if (op == Op::SDiv || op == Op::UDiv) add(Binary(instruction).right());
    });
  }
  sort_uniquely(scene.integers);
  sort_uniquely(scene.reals);
}

}  // namespace

std::string add_resource(Scene& scene, Resource resource, std::string name, std::string label) {
  resource.name = name;
  resource.label = std::move(label);
  scene.resources.push_back(std::move(resource));
  return name;
}

std::string descriptor_place(std::uint32_t set, std::uint32_t binding) {
  return " DESCRIPTOR_SET " + std::to_string(set) + " BINDING " + std::to_string(binding) + "\n";
}

Resource screen_image(VkFormat format) {
  Resource image = formatted_resource(format, framebuffer_width * framebuffer_height);
  image.shape = "DIM_2D WIDTH " + std::to_string(framebuffer_width) + " HEIGHT " + std::to_string(framebuffer_height);
  return image;
}

Scene describe_scene(std::span<const std::uint32_t> spirv) {
  const runtime::Interface interface = runtime::read_interfaces(spirv).at(0);
  Module module;
  frontend::read_spirv(spirv, module);
  // With robustness, not even a wrongly compiled shader harms the device.
  Scene scene{.stage = interface.stage, .entry_point = interface.entry_point, .features = {"robustBufferAccess"}};
  for (std::size_t axis = 0; axis < 3 && interface.entry_point.workgroup_size; ++axis) {
    scene.workgroup_size[axis] = (*interface.entry_point.workgroup_size)[axis].value.value_or(0);
    if (scene.workgroup_size[axis] == 0) throw Unjudged("its workgroups have no size; give one with --specialize");
  }
  for (const Id id : module.globals) {
    const Type type(Instruction(&module, id));
    constexpr Word longest = 1 << 22;
    if (type.is(Op::SpecConstantOp) && !type.type().scalar().is_float()) {
      throw Unjudged("its specialization constants give an undefined value; set them with --specialize");
    }
    if (type.is(Op::TypeArray) && type.length_constant().bits() == 0) {
      throw Unjudged("its specialization constants leave an array without elements; set them with --specialize");
    }
    if (type.is(Op::TypeArray) && type.length() > longest) throw Unjudged("it has an array that is too long");
  }
  collect_constants(scene, module);

  BlockLayouts layouts(module);
  add_descriptors(scene, module, interface, layouts);
  const std::vector<Variable> constants = global_variables(module, StorageClass::PushConstant);
  if (interface.push_constants && !constants.empty()) {
    const std::string name = add_resource(scene, layouts.block(constants, false), "push", "the push constants");
    scene.pipeline += "  BIND BUFFER " + name + " AS push_constant\n";
  }
  if (module.addressing_model != spv::AddressingModel::Logical) {
    scene.heap = scene.resources.size();
    scene.resources.push_back(layouts.heap());
    scene.heap_bytes = scene.resources.back().size - layouts.heap_margin();
    scene.features.emplace_back("bufferDeviceAddress");
  }
  add_stage(scene, spirv, module, interface);
  return scene;
}

}  // namespace hone::checker
