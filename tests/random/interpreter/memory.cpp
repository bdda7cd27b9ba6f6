// Loads, stores and atomics, of variables, buffers and images.
#include <algorithm>
#include <cmath>
#include <cstring>

#include "tests/random/interpreter/machine.hpp"

namespace hone::random::interpreter {
namespace {

using namespace spv;

const Type& word_type() {
  static const Type type{.scalars = {{0, 32}}};
  return type;
}

Pointer aligned(Lane lane, Words memory_operands) {
  defined(lane);
  const Pointer pointer = Pointer::in(lane);
  // glslang takes a column for whole where the matrix is row-major too.
  if (!pointer.layout && !memory_operands.empty() && (memory_operands[0] & MemoryAccessAlignedMask) &&
      pointer.offset % memory_operands[1])
    fail("an address is less aligned than its access says");
  return pointer;
}

}  // namespace

Value Machine::new_object(Word size) {
  if (objects_.size() > 0xffff) fail("the shader does not end");
  objects_.emplace_back(std::vector<std::uint8_t>(size), std::vector<std::uint8_t>(size));
  return {Pointer{.object = static_cast<std::uint16_t>(objects_.size() - 1)}.lane()};
}

Value Machine::read(Pointer pointer, const Type& type) const {
  const Object& object = objects_.at(pointer.object);
  Value loaded;
  loaded.reserve(type.scalars.size());
  for (const auto [offset, width] : type.scalars) {
    const std::size_t at = std::size_t{pointer.offset} + offset;
    if (at + (width + 7) / 8 > object.bytes.size()) fail("a load is out of bounds");
    Lane& lane = loaded.emplace_back(0, width, object.is_defined[at] != 0);
    std::memcpy(&lane.bits, &object.bytes[at], (width + 7) / 8);
  }
  return loaded;
}

void Machine::write(Pointer pointer, const Type& type, const Value& stored) {
  if (pointer.object < object::first_variable && self_->is_helper) return;
  Object& object = objects_.at(pointer.object);
  const Lane* lane = stored.data();
  for (const auto [offset, width] : type.scalars) {
    const std::size_t at = std::size_t{pointer.offset} + offset;
    if (at + (width + 7) / 8 > object.bytes.size()) fail("a store is out of bounds");
    std::memcpy(&object.bytes[at], &lane->bits, (width + 7) / 8);
    std::memset(&object.is_defined[at], lane->is_defined, (width + 7) / 8);
    ++lane;
  }
}

Value Machine::load(Word pointer, Words memory_operands) {
  const Pointer from = aligned(value(pointer)[0], memory_operands);
  Value loaded = read(from, types_[from.layout ? from.layout : type_of(pointer).pointee]);
  if (types_[type_of(pointer).pointee].pointee) loaded[0].bits &= Pointer{~0U, 0xffff}.lane().bits;
  return loaded;
}

void Machine::store(Word pointer, const Value& stored, Words memory_operands) {
  const Pointer to = aligned(value(pointer)[0], memory_operands);
  write(to, types_[to.layout ? to.layout : type_of(pointer).pointee], stored);
}

Value Machine::access_chain(Words in) {
  const Lane base = value(in[0])[0];
  Pointer pointer = Pointer::in(base);
  Word type = pointer.layout ? pointer.layout : type_of(in[0]).pointee;
  for (const Word id : in.subspan(1)) {
    const Lane index = value(id)[0];
    if (!base.is_defined || !index.is_defined || index.bits >= types_[type].members.size()) return {{0, 64, false}};
    pointer.offset += types_[type].members[index.bits].offset;
    type = types_[type].members[index.bits].type;
  }
  pointer.layout = type < positions_.size() ? 0 : type;
  return in.size() == 1 ? Value{base} : Value{pointer.lane()};
}

Value Machine::atomic(const Instruction& at) {
  const Lane old = load(at.operands[0])[0];
  if (at.op == OpAtomicLoad) return {old};
  const Lane given = value(at.operands[at.op == OpAtomicCompareExchange ? 4 : 3])[0];
  const auto with = [&](Word op, Lane other) { return evaluate(op, old.width, old, other); };
  const auto updated = [&] {
    switch (at.op) {
      case OpAtomicExchange: return given;
      case OpAtomicCompareExchange:
        return evaluate(OpSelect, old.width, with(OpIEqual, value(at.operands[5])[0]), given, old);
      case OpAtomicIAdd: return with(OpIAdd, given);
      case OpAtomicUMax: return with(first_extended_op + GLSLstd450UMax, given);
      case OpAtomicAnd: return with(OpBitwiseAnd, given);
      case OpAtomicOr: return with(OpBitwiseOr, given);
      case OpAtomicXor: return with(OpBitwiseXor, given);
      default: fail("the interpreter lacks opcode " + std::to_string(at.op));
    }
  };
  store(at.operands[0], {updated()});
  return {old};
}

Lane Machine::texel_address(Lane image, const Value& coordinate) {
  const bool is_flat = coordinate.size() > 1;
  if (is_flat && defined(coordinate[0]) >= image_width) fail("a texel is out of bounds");
  const std::uint64_t texel = defined(coordinate[0]) + (is_flat ? image_width * defined(coordinate[1]) : 0);
  const Word size = defined(image) >= object::first_page ? 16 : 4;
  return Pointer{static_cast<Word>(texel) * size, static_cast<std::uint16_t>(image.bits)}.lane();
}

Value Machine::image_operation(const Instruction& at) {
  const Words in = at.operands;
  if (at.op == OpImageTexelPointer) return {texel_address(load(in[0])[0], value(in[1]))};
  const Lane image = value(in[0])[0];
  const auto word = [](std::uint64_t bits) { return Lane::of(bits, 32); };
  switch (at.op) {
    case OpSampledImage:
    case OpImage: return {image};
    case OpImageQuerySize: return {word(image_width), word(invocations)};
    case OpImageQuerySizeLod: return {word(image_width), word(image_width)};
    case OpImageFetch:
      if (image.bits >= object::first_page)
        return read(Pointer::in(texel_address(image, value(in[1]))), types_[at.type]);
      [[fallthrough]];
    case OpImageRead:
      return {read(Pointer::in(texel_address(image, value(in[1]))), word_type())[0], word(0), word(0), word(1)};
    case OpImageWrite: write(Pointer::in(texel_address(image, value(in[1]))), word_type(), value(in[2])); return {};
    case OpImageSampleImplicitLod:
    case OpImageSampleExplicitLod:
    case OpImageGather: break;
    default: fail("the interpreter lacks opcode " + std::to_string(at.op));
  }

  // Of the further operands that programs use, an offset is the last.
  const std::size_t mask = at.op == OpImageGather ? 3 : 2;
  const bool has_offset = in.size() > mask && (in[mask] & (ImageOperandsConstOffsetMask | ImageOperandsOffsetMask));
  const auto sample = [&](double right, double down) {
    Value coordinate;
    for (const std::size_t axis : {0, 1}) {
      defined(value(in[1])[axis]);
      const double texel = std::floor(value(in[1])[axis].as_real() * image_width + (axis ? down : right));
      const std::uint64_t offset = has_offset ? defined(value(in.back())[axis]) : 0;
      coordinate.push_back(word((static_cast<std::int64_t>(texel) + offset) % image_width));
    }
    return read(Pointer::in(texel_address(image, coordinate)), types_[at.type]);
  };
  if (at.op != OpImageGather) return sample(0, 0);
  const std::size_t component = defined(value(in[2])[0]);
  return {sample(-0.5, 0.5)[component], sample(0.5, 0.5)[component], sample(0.5, -0.5)[component],
          sample(-0.5, -0.5)[component]};
}

}  // namespace hone::random::interpreter
