// What is around the shader: its resources, and the stages before and after it, as run_shader.cpp has them.
#include <algorithm>
#include <cstring>

#include "tests/random/interpreter/machine.hpp"

namespace hone::random::interpreter {

using namespace spv;

void Machine::create_resources() {
  const std::vector<Word> extras{0, object::storage, 0, object::storage, launch_.is_interpreted};
  for (const std::vector<Word>& words :
       {input_contents(), storage_contents(), extras, picture_contents(), page_contents(0), page_contents(1)}) {
    new_object(4 * words.size());
    std::memcpy(objects_.back().bytes.data(), words.data(), 4 * words.size());
    std::ranges::fill(objects_.back().is_defined, true);
  }
}

Value Machine::built_in(Word kind) {
  const Word index = self_->index;
  const auto real = [](double number) { return Lane::of_real(number, 32); };
  const bool evaluates = stage_ == ExecutionModelTessellationEvaluation;
  switch (kind) {
    case BuiltInFragCoord: return {real(index % 4 + 0.5), real(index < 4 ? 0.5 : 1.5), {}, {}};
    case BuiltInHelperInvocation: return {Lane::of(self_->is_helper, 1)};
    case BuiltInTessCoord: return {real(index % 2), real(0), real(0)};
    case BuiltInPrimitiveId: return {Lane::of(evaluates ? index / 2 : index, 32)};
    case BuiltInPatchVertices: return {Lane::of(evaluates ? evaluation_patch_size : control_patch_size, 32)};
    case BuiltInInvocationId:
    case BuiltInVertexIndex:
    case BuiltInLocalInvocationIndex: return {Lane::of(index, 32)};
    default: fail("the interpreter lacks built-in " + std::to_string(kind));
  }
}

Value Machine::variable(const Instruction& at) {
  const Word storage_class = at.operands[0];
  const Type& type = types_[types_[at.type].pointee];
  const auto filled = [&](Word size, const Type& layout, const Value& contents) {
    Value pointer = new_object(size);
    write(Pointer::in(pointer[0]), layout, contents);
    return pointer;
  };
  if (at.operands.size() > 1) return filled(type.size, type, value(at.operands[1]));
  if (storage_class == StorageClassFunction) return new_object(type.size);
  if (storage_class == StorageClassPushConstant) return {Pointer{.object = object::inputs}.lane()};

  if (const auto number = decoration(at.id, DecorationBinding)) {
    constexpr std::array objects{object::inputs,     object::storage, object::storage, object::extras,
                                 object::picture,    object::picture, object::storage, object::first_page,
                                 object::first_page, object::inputs,  object::storage};
    const std::uint16_t first = objects.at(*number);
    if (storage_class != StorageClassUniformConstant) return {Pointer{.object = first}.lane()};
    return filled(type.size, type, {Lane::of(first, 32), Lane::of(first + 1, 32)});
  }
  if (storage_class != StorageClassInput) return new_object(type.size);
  if (const auto kind = decoration(at.id, DecorationBuiltIn)) return filled(type.size, type, built_in(*kind));

  // The attribute, of as many vertices as the primitive really has.
  const Word count = stage_ == ExecutionModelTessellationControl      ? control_patch_size
                     : stage_ == ExecutionModelTessellationEvaluation ? evaluation_patch_size
                                                                      : 1;
  const Type& vector = type.op == OpTypeArray ? types_[type.members[0].type] : type;
  Value pointer = new_object(count * vector.size);
  for (Word i = 0; i < count; ++i)
    write({i * vector.size, Pointer::in(pointer[0]).object}, vector,
          read({(self_->index / count * count + i) * 4 * slot_words, object::storage}, vector));
  return pointer;
}

void Machine::emit_outputs() {
  const bool controls = stage_ == ExecutionModelTessellationControl;
  for (const Word id : globals_) {
    if (definition(id).operands[0] != StorageClassOutput) continue;
    const Value all = load(id);
    const auto location = decoration(id, DecorationLocation);
    if (!controls) std::ranges::fill(objects_[Pointer::in(value(id)[0]).object].is_defined, false);
    if (!location) {
      // The position, or the first tessellation levels.
      const double x = controls ? 1 : self_->index % 4 * 0.5 - 0.75;
      const double y = controls ? 1 : self_->index < 4 ? -0.5 : 0.5;
      if (defined(all[0]) != Lane::of_real(x, 32).bits || defined(all[1]) != Lane::of_real(y, 32).bits)
        fail("a vertex misses its pixel");
      continue;
    }
    const bool is_per_vertex = controls && !decoration(id, DecorationPatch);
    const Type& whole = types_[type_of(id).pointee];
    const Type& own = is_per_vertex ? types_[whole.members[0].type] : whole;
    const Word count = own.scalars.size();
    const Word per_location = own.op == OpTypeArray ? count / own.members.size() : count;
    for (Word i = 0; i < count; ++i) {
      const Word word =
          self_->index * slot_words + seeded_words + 4 * (*location + i / per_location) + i % per_location;
      const Type one{.scalars = {{4 * word, 32}}};
      const Pointer buffer{.object = object::storage};
      write(buffer, one, {evaluate(OpIAdd, 32, read(buffer, one)[0], all[is_per_vertex * self_->index * count + i])});
    }
  }
}

Outcome Machine::outcome() {
  Outcome pixels(4 * invocations);
  for (Invocation& each : all_) {
    self_ = &each;
    if (stage_ < ExecutionModelGeometry) emit_outputs();
    if (stage_ != ExecutionModelFragment || each.is_helper) continue;
    for (const Word id : globals_)
      if (definition(id).operands[0] == StorageClassOutput)
        std::ranges::transform(load(id), &pixels[4 * each.index], defined);
  }
  Outcome result;
  for (const Object* const written : {&objects_[object::storage], &objects_[object::picture]}) {
    if (std::ranges::count(written->is_defined, 0) != 0) fail("an undefined value is stored in a buffer or an image");
    result.resize(result.size() + written->bytes.size() / 4);
    std::memcpy(&result[result.size() - written->bytes.size() / 4], written->bytes.data(), written->bytes.size());
  }
  result.insert(result.end(), pixels.begin(), pixels.end());
  return result;
}

}  // namespace hone::random::interpreter
