// Control flow. Each invocation runs alone until an instruction needs the others; those that are furthest behind then
// take that step together.
#include <algorithm>
#include <cmath>

#include "tests/random/interpreter/interpreter.hpp"
#include "tests/random/interpreter/machine.hpp"

namespace hone::random {
namespace interpreter {
namespace {

using namespace spv;

constexpr std::uint32_t max_steps = 1 << 22;
constexpr Word right = 1, below = 4;  // from an invocation's index to its neighbour's

bool is_derivative(Word op) { return op >= OpDPdxFine && op <= OpFwidthFine; }
bool is_subgroup_operation(Word op) { return op >= OpGroupNonUniformElect && op <= OpGroupNonUniformQuadSwap; }
bool reads_a_texture(Word op) { return op >= OpImageSampleImplicitLod && op <= OpImageGather; }

std::vector<Frame> progress_of(const Invocation& invocation) {
  std::vector<Frame> progress = invocation.frames;
  progress.push_back({invocation.next});
  return progress;
}

}  // namespace

void Machine::enter(Word block) {
  std::vector<Frame>& frames = self_->frames;
  for (std::size_t i = frames.size(); i-- > 0;) {
    if (!frames[i].merge) break;
    if (frames[i].merge == block || frames[i].block == block) frames.resize(i + (frames[i].merge != block));
  }
  const std::size_t start = positions_[block];
  if (const Words loop = code_[start].operands; !loop.empty()) {
    if (frames.empty() || frames.back().position != start) frames.push_back({start, 0, loop[0], loop[1]});
    ++frames.back().turn;
  }

  // All phis of the block read before any writes.
  std::vector<std::pair<Word, Value>> phis;
  for (self_->next = start + 1; code_[self_->next].op == OpPhi; ++self_->next) {
    const Instruction& phi = code_[self_->next];
    for (std::size_t i = 0; i < phi.operands.size(); i += 2)
      if (phi.operands[i + 1] == self_->block) phis.emplace_back(phi.id, value(phi.operands[i]));
  }
  for (auto& [id, chosen] : phis) {
    if (type_of(id).pointee) chosen[0].bits &= Pointer{~0U, 0xffff}.lane().bits;
    value(id) = std::move(chosen);
  }
  self_->block = block;
}

Word Machine::switch_target(Words in) {
  const Lane selector = value(in[0])[0];
  const std::size_t words = selector.width == 64 ? 2 : 1;
  for (std::size_t i = 2; i < in.size(); i += words + 1)
    if (Lane::of(std::uint64_t{in[i + words - 1]} << 32 | in[i], selector.width).bits == defined(selector))
      return in[i + words];
  return in[1];
}

void Machine::leave(const Instruction& at) {
  std::vector<Frame>& frames = self_->frames;
  while (!frames.empty() && frames.back().merge) frames.pop_back();
  self_->has_ended = frames.empty();
  if (self_->has_ended) return;
  self_->next = frames.back().position + 1;
  self_->block = frames.back().block;
  frames.pop_back();
  if (at.op == OpReturnValue) value(code_[self_->next - 1].id) = value(at.operands[0]);
}

void Machine::step(const Instruction& at) {
  const Words in = at.operands;
  switch (at.op) {
    case OpSelectionMerge:
    case OpLoopMerge:
    case OpMemoryBarrier:
    case OpControlBarrier:
    case OpEndPrimitive: return;
    case OpLabel: self_->block = at.id; return;
    case OpBranch: return enter(in[0]);
    case OpBranchConditional: return enter(in[1] == in[2] || defined(value(in[0])[0]) ? in[1] : in[2]);
    case OpSwitch: {
      const Word target = switch_target(in);
      // Invocations that fall through to a case may or may not join those that start there. No derivative may count
      // on it. A subgroup operation needs one answer, and gets that of Mesa, in which they do.
      if (const Instruction& merge = code_[self_->next - 2]; merge.op == OpSelectionMerge)
        self_->frames.push_back({self_->next - 1, has_subgroup_operations_ ? 0 : target, merge.operands[0]});
      return enter(target);
    }
    case OpStore: return store(in[0], value(in[1]), in.subspan(2));
    case OpCopyMemory: return store(in[0], load(in[1]));
    case OpImageWrite: image_operation(at); return;
    case OpAtomicStore: return store(in[0], value(in[3]));
    case OpEmitVertex: return emit_outputs();
    case OpFunctionCall:
      self_->frames.push_back({.position = self_->next - 1, .block = self_->block});
      self_->next = positions_[in[0]] + 1;
      for (const Word argument : in.subspan(1)) value(code_[self_->next++].id) = value(argument);
      return;
    case OpReturn:
    case OpReturnValue: return leave(at);
    case OpKill:
    case OpTerminateInvocation: self_->has_ended = true; [[fallthrough]];
    case OpDemoteToHelperInvocationEXT: self_->is_helper = true; return;
    case OpUnreachable: fail("OpUnreachable is reached");
    default:
      if (!at.type) fail("the interpreter lacks opcode " + std::to_string(at.op));
      value(at.id) = compute(at);
  }
}

bool Machine::needs_the_others(const Instruction& at) const {
  if (at.op == OpAccessChain) return types_[at.type].storage_class == StorageClassPushConstant;
  return at.op == OpControlBarrier || is_derivative(at.op) || is_subgroup_operation(at.op) || reads_a_texture(at.op);
}

bool Machine::differs_unmarked(std::span<Invocation* const> group, Word id) const {
  if (is_shared_[id] || decoration(id, DecorationNonUniform)) return false;
  return std::ranges::any_of(group, [&](const Invocation* each) {
    return !each->values[id][0].is_defined || each->values[id][0].bits != group[0]->values[id][0].bits;
  });
}

void Machine::step_together(std::span<Invocation* const> group) {
  const Instruction& at = code_[group[0]->next];
  const Words in = at.operands;
  if (at.op == OpControlBarrier && group.size() != all_.size()) fail("a barrier is in divergent control flow");
  if (reads_a_texture(at.op) && differs_unmarked(group, in[0]))
    fail("a texture differs between invocations, and is not NonUniform");
  // An array in push constants takes one index for all.
  bool has_indices_apart = false;
  if (at.op == OpAccessChain) {
    const Type* type = &types_[type_of(in[0]).pointee];
    for (const Word index : in.subspan(1)) {
      has_indices_apart |= type->op == OpTypeArray && differs_unmarked(group, index);
      type = &types_[type->members[type->op == OpTypeStruct ? value(index)[0].bits : 0].type];
    }
  }
  for (Invocation* const each : group) {
    self_ = each;
    ++each->next;
    const auto is_in_quad = [&](const Invocation* other) { return !((other->index ^ each->index) & ~(right | below)); };
    const bool needs_quad = is_derivative(at.op) || at.op == OpImageSampleImplicitLod;
    if (has_indices_apart || (needs_quad && std::ranges::count_if(group, is_in_quad) != 4)) {
      value(at.id) = compute({OpUndef, at.type});
    } else if (is_subgroup_operation(at.op)) {
      value(at.id) = subgroup_operation(at, group);
    } else if (!is_derivative(at.op)) {
      step(at);
    } else {
      value(at.id).resize(value(in[0]).size());
      for (std::size_t i = 0; i < value(at.id).size(); ++i) {
        const auto lane_of = [&](Word index) {
          return (is_shared_[in[0]] ? value(in[0]) : all_[index].values[in[0]])[i];
        };
        const auto slope = [&](Word axis) {
          return evaluate(OpFSub, 32, lane_of(each->index | axis), lane_of(each->index & ~axis));
        };
        const auto size = [&](Word axis) { return evaluate(first_extended_op + GLSLstd450FAbs, 32, slope(axis)); };
        value(at.id)[i] = at.op == OpFwidthFine ? evaluate(OpFAdd, 32, size(right), size(below))
                                                : slope(at.op == OpDPdxFine ? right : below);
      }
    }
  }
}

Outcome Machine::run() {
  Instruction* label = nullptr;
  for (Instruction& at : code_) {
    has_subgroup_operations_ |= is_subgroup_operation(at.op);
    if (at.op == OpLabel) label = &at;
    // So that entering a header tells of its loop.
    if (at.op == OpLoopMerge && label) label->operands = at.operands;
  }
  create_resources();
  declare();
  if (workgroup_size_ > invocations) fail("the workgroup is too large");
  all_.resize(workgroup_size_);
  for (Word i = 0; i < all_.size(); ++i) {
    self_ = &(all_[i] = {.index = i, .values = std::vector<Value>(positions_.size())});
    self_->next = positions_[entry_point_] + 1;
    self_->is_helper = stage_ == ExecutionModelFragment && i == invocations - 1;
    for (const Word id : globals_)
      if (i == 0 || !is_shared_[id]) value(id) = variable(definition(id));
  }

  for (std::uint32_t steps = 0;;) {
    std::map<std::vector<Frame>, std::vector<Invocation*>> groups;
    for (Invocation& each : all_) {
      for (self_ = &each; !each.has_ended && !needs_the_others(code_[each.next]); step(code_[each.next++]))
        if (++steps > max_steps) fail("the shader does not end");
      if (!each.has_ended) groups[progress_of(each)].push_back(&each);
    }
    if (groups.empty()) return outcome();
    step_together(groups.begin()->second);
  }
}

}  // namespace interpreter

Outcome interpret(std::span<const std::uint32_t> spirv, const Launch& launch) {
  return interpreter::Machine(spirv, launch).run();
}

}  // namespace hone::random
