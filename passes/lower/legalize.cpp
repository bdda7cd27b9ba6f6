// Restores the rules of SPIR-V that the other passes are free to ignore. The commonest is that an image is loaded in
// the block that uses it, which splitting a block or inlining a call can undo:
//
//   a: %image = Load %texture                 a: ...
//      ...                             =>     b: %image = Load %texture
//   b: ImageSampleImplicitLod %image             ImageSampleImplicitLod %image

#include "ir/fold/fold.hpp"
#include "ir/images.hpp"
#include "ir/pass.hpp"
#include "passes/passes.hpp"

namespace hone::passes {
namespace {

using namespace ir;

// Folding can make an index -1, in code that may never run, and a signed constant index must not be negative.
// The same bits without a sign mean the same.
bool drop_sign_of_negative_indices(Instruction chain) {
  if (chain.type().storage_class() == StorageClass::PhysicalStorageBuffer) return false;
  bool progress = false;
  Module& module = chain.module();
  chain.map_operands([&](Value index) {
    if (!index.is(Op::Constant) || !index.type().is_signed()) return index;
    const Word width = index.type().width();
    if (sign_extend(*index.bits(), width) >= 0) return index;
    progress = true;
    return module.constant(module.int_type(width, false), *index.bits());
  });
  return progress;
}

bool may_take_images(Op op) { return op != Op::Load && (op == Op::Select || !has_trait(op, trait::componentwise)); }

// Makes each image or sampler again in the blocks that use it, once for each.
class ImageLocalizer {
 public:
  bool localize_operands(Instruction user) {
    if (is_debug(user.op())) return drop_if_it_names_a_stray(user);
    bool progress = false;
    user.for_each_use([&](Use use) {
      if (!has_strayed_image(use)) return;
      use.set(copy_before(user, use.value()));
      progress = true;
    });
    return progress;
  }

 private:
  // Debug information must not change the code, and the validator minds only this one opcode.
  static bool drop_if_it_names_a_stray(Instruction debug) {
    bool has_strayed = false;
    debug.for_each_operand(
        [&](Value named) { has_strayed |= named.is(Op::SampledImage) && named.block() != debug.block(); });
    if (has_strayed) debug.erase();
    return has_strayed;
  }

  Value copy_before(Instruction user, Value image) {
    if (const Value latest = latest_copies_.get(image); latest && latest.block() == user.block()) return latest;
    std::vector<Value> pending{Builder(user).insert(user.module().clone(image))};
    const Value result = latest_copies_[image] = pending[0];
    // What it is made of must come along.
    while (!pending.empty()) {
      const Value copy = pending.back();
      pending.pop_back();
      copy.for_each_use([&](Use use) {
        if (!has_strayed_image(use)) return;
        pending.push_back(Builder(copy).insert(user.module().clone(use.value())));
        use.set(pending.back());
      });
    }
    return result;
  }

  IdMap<Value> latest_copies_;
};

// Some values are allowed at run time, or in code that never runs, but not as constants. A copy is no constant.
void hide_constant(Use use) { use.set(Builder(use.user).emit(Op::CopyObject, use.value().type(), {use.value()})); }

bool hide_odd_size(CopyMemorySized copy) {
  const Value size = copy.use_of_size().value();
  const auto bytes = size.bits();
  if (!bytes || (*bytes % 4 == 0 && sign_extend(*bytes, size.type().width()) > 0)) return false;
  hide_constant(copy.use_of_size());
  return true;
}

bool hide_excess_counts(SetMeshOutputs counts) {
  bool progress = false;
  for (const Id id : counts.module().execution_modes) {
    const auto limit = counts.module()[id].as<ExecutionMode>();
    const bool is_of_vertices = limit && limit.mode() == spv::ExecutionMode::OutputVertices;
    if (!is_of_vertices && !(limit && limit.mode() == spv::ExecutionMode::OutputPrimitivesEXT)) continue;
    const Use count = is_of_vertices ? counts.use_of_vertex_count() : counts.use_of_primitive_count();
    if (count.value().bits().value_or(0) <= limit.number()) continue;
    hide_constant(count);
    progress = true;
  }
  return progress;
}

// Only a phi may take an undefined variable pointer, and the null pointer is one of its values.
bool define_pointers(Instruction user) {
  if (user.is(Op::Phi) || is_debug(user.op())) return false;
  bool progress = false;
  user.map_operands([&](Value operand) {
    if (!operand.is_undefined() || !operand.type().is_pointer()) return operand;
    const StorageClass storage = operand.type().storage_class();
    if (storage != StorageClass::StorageBuffer && storage != StorageClass::Workgroup) return operand;
    progress = true;
    return user.module().null_constant(operand.type());
  });
  return progress;
}

}  // namespace

bool legalize(Module& module) {
  const bool has_images =
      std::ranges::any_of(module.globals, [&](Id id) { return is_image_or_sampler(Type(module[id])); });
  ImageLocalizer images;
  const bool has_variable_pointers = module.has_capability(Capability::VariablePointers) ||
                                     module.has_capability(Capability::VariablePointersStorageBuffer);
  return for_each_function(module, Preserves::control_flow, [&](Function function) {
    bool progress = false;
    function.for_each_instruction([&](Instruction instruction) {
      if (has_variable_pointers) progress |= define_pointers(instruction);
      if (has_trait(instruction.op(), trait::indexes))
        progress |= drop_sign_of_negative_indices(instruction);
      else if (instruction.is(Op::SetMeshOutputsEXT))
        progress |= hide_excess_counts(SetMeshOutputs(instruction));
      else if (instruction.is(Op::CopyMemorySized))
        progress |= hide_odd_size(CopyMemorySized(instruction));
      else if (has_images && function.entry().next() && may_take_images(instruction.op()))
        progress |= images.localize_operands(instruction);
    });
    return progress;
  });
}

}  // namespace hone::passes
