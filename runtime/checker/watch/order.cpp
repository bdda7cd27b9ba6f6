// Lets the host choose which invocation does which one's work. A device runs them in much the same order each time, so
// this is what makes a race show.
#include "ir/deref.hpp"
#include "runtime/checker/watch/watcher.hpp"

namespace hone::checker {
namespace {

using namespace ir;

class Permuter {
 public:
  explicit Permuter(Watcher& watcher) : watcher_(watcher) {}

  Value permute(Value index, Value count) {
    const Value scaled = builder_.binary(Op::IMul, index, watcher_.setting(offsetof(WatchBlock, multiplier)));
    const Value moved = builder_.binary(Op::IAdd, scaled, watcher_.setting(offsetof(WatchBlock, offset)));
    const Value wrapped = builder_.binary(Op::UMod, moved, count);
    const Value mirrored =
        builder_.binary(Op::ISub, builder_.binary(Op::ISub, count, wrapped), module_.uint_constant(1));
    const Value mirrors = watcher_.setting(offsetof(WatchBlock, mirrors));
    return builder_.select(builder_.compare(Op::INotEqual, mirrors, module_.uint_constant(0)), mirrored, wrapped);
  }

  Value volume(Value size) {
    return builder_.binary(Op::IMul, builder_.binary(Op::IMul, axis(size, 0), axis(size, 1)), axis(size, 2));
  }

  Value flatten(Value place, Value size) {
    Value index = axis(place, 2);
    for (const Word i : {1, 0}) {
      index = builder_.binary(Op::IAdd, builder_.binary(Op::IMul, index, axis(size, i)), axis(place, i));
    }
    return index;
  }

  Value unflatten(Value index, Value size) {
    Values place;
    for (const Word i : {0, 1, 2}) {
      place.push_back(builder_.binary(Op::UMod, index, axis(size, i)));
      index = builder_.binary(Op::UDiv, index, axis(size, i));
    }
    return builder_.construct(size.type(), place);
  }

 private:
  Value axis(Value vector, Word index) { return builder_.extract(vector, index); }

  Watcher& watcher_;
  Module& module_ = watcher_.module;
  Builder& builder_ = watcher_.wrapper.before;
};

}  // namespace

bool depends_on_neighbours(const Module& module) {
  return std::ranges::any_of(module.extensions,
                             [](const std::string& name) {
                               return name.ends_with("_derivatives") || name.ends_with("_ballot") ||
                                      name.ends_with("_vote") || name.ends_with("_cooperative_matrix");
                             }) ||
         std::ranges::any_of(module.capabilities, [](Capability capability) {
           return capability >= Capability::GroupNonUniform && capability <= Capability::GroupNonUniformQuad;
         });
}

void vary_order(Watcher& watcher) {
  Module& module = watcher.module;
  if (!module.has_stage(spv::ExecutionModel::GLCompute)) return;
  Wrapper& wrapper = watcher.wrapper;
  Builder& before = wrapper.before;
  Permuter permuter(watcher);

  const Value counts = wrapper.built_in(spv::BuiltIn::NumWorkgroups, 3);
  const Value group_index = permuter.flatten(wrapper.built_in(spv::BuiltIn::WorkgroupId, 3), counts);
  const Value group = permuter.unflatten(permuter.permute(group_index, permuter.volume(counts)), counts);
  Values sides;
  for (const Word side : watcher.settings.workgroup_size) sides.push_back(module.uint_constant(side));
  const Value size = before.construct(counts.type(), sides);
  Value index = wrapper.built_in(spv::BuiltIn::LocalInvocationIndex, 1);
  if (!depends_on_neighbours(module)) index = permuter.permute(index, permuter.volume(size));
  const Value local = permuter.unflatten(index, size);
  const Value global = before.binary(Op::IAdd, before.binary(Op::IMul, group, size), local);

  std::map<Word, Value> stand_ins;
  for (const auto& [which, value] : {std::pair{spv::BuiltIn::WorkgroupId, group},
                                     {spv::BuiltIn::LocalInvocationIndex, index},
                                     {spv::BuiltIn::LocalInvocationId, local},
                                     {spv::BuiltIn::GlobalInvocationId, global}}) {
    before.store(stand_ins[static_cast<Word>(which)] = wrapper.add_private(value.type()), value);
  }
  watcher.for_each_instruction([&](Builder& builder, Instruction instruction) {
    const auto load = instruction.as<Load>();
    if (!load) return;
    const Deref path(load.pointer());
    const auto stand_in = stand_ins.find(path.root().decoration(Decoration::BuiltIn).value_or(0));
    if (stand_in == stand_ins.end()) return;
    Value value = builder.load(stand_in->second);
    if (!path.steps().empty()) {
      value = builder.compute(Op::VectorExtractDynamic, module.uint_type(), {value, path.steps()[0].index});
    }
    builder.replace(load, builder.bitcast(load.type(), value));
  });
}

}  // namespace hone::checker
