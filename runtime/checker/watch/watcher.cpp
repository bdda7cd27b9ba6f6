#include "runtime/checker/watch/watcher.hpp"

namespace hone::checker {

using namespace ir;

Watcher::Watcher(Module& target, const WatchSettings& watch_settings) : module(target), settings(watch_settings) {
  wrapper.before.store(troubles, module.uint_constant(0));
}

void Watcher::for_each_instruction(const std::function<void(Builder&, Instruction)>& visit) {
  std::vector<Instruction> instructions;
  for (const Function function : functions) {
    function.for_each_instruction([&](Instruction instruction) { instructions.push_back(instruction); });
  }
  for (const Instruction instruction : instructions) {
    Builder builder(instruction);
    visit(builder, instruction);
  }
}

Value Watcher::setting(std::size_t offset) {
  return wrapper.before.load(wrapper.word(wrapper.before, module.uint_constant(offset / sizeof(Word))));
}

Value Watcher::shared(Builder& builder, Type type, std::size_t key, const std::function<Value()>& make) {
  Value& variable = shared_[{type.id(), key}];
  if (!variable) {
    variable = wrapper.add_private(type);
    wrapper.before.store(variable, make());
  }
  return builder.load(variable);
}

Value Watcher::setting(Builder& builder, std::size_t offset) {
  return shared(builder, module.uint_type(), offset, [&] { return setting(offset); });
}

Value Watcher::junk(Builder& builder, Type type, Undefined kind) {
  if (type.is_vector()) return splat(builder, junk(builder, type.scalar(), kind), type.components());
  if (!type.is_scalar()) {
    Values parts;
    for (Word i = 0; i < type.length(); ++i) parts.push_back(junk(builder, type.element(i), kind));
    return builder.construct(type, parts);
  }
  // Neighbouring uses get different values, or their difference would seem to be defined.
  constexpr std::size_t choices = WatchBlock().junk[0].size();
  const std::size_t position = static_cast<std::size_t>(kind) * choices + junk_uses_++ % choices;
  const std::size_t offset = offsetof(WatchBlock, junk) + position * sizeof(WatchBlock::Junk);
  return shared(builder, type, offset, [&] {
    Builder& before = wrapper.before;
    if (type.is_float()) {
      const Value real = before.bitcast(module.float_type(32), setting(offset + offsetof(WatchBlock::Junk, real)));
      return type.width() == 32 ? real : before.compute(Op::FConvert, type, {real});
    }
    const Value integer = setting(offset);
    if (type.is_bool()) return before.compare(Op::UGreaterThan, integer, module.uint_constant(2));
    return type.width() == 32 ? before.bitcast(type, integer) : before.compute(Op::SConvert, type, {integer});
  });
}

Value Watcher::noise(Builder& builder, Type type, bool is_coarse) {
  const std::size_t offset =
      offsetof(WatchBlock, noise) + noise_uses_++ % WatchBlock().noise.size() * sizeof(WatchBlock().noise[0]);
  return shared(builder, type, offset + is_coarse, [&] {
    Builder& before = wrapper.before;
    const Type scalar = type.scalar();
    const auto constant = [&](double value) { return module.constant(scalar, encode_float(value, scalar.width())); };
    const Value error = constant(is_coarse || type.width() == 16 ? 0x1p-9 : type.width() == 32 ? 0x1p-19 : 0x1p-44);
    Values lanes;
    for (Word lane = 0; lane < type.components(); ++lane) {
      Value share = before.bitcast(module.float_type(32), setting(offset + lane % 4 * sizeof(float)));
      if (type.width() != 32) share = before.compute(Op::FConvert, scalar, {share});
      lanes.push_back(before.binary(Op::FAdd, constant(1), before.binary(Op::FMul, share, error)));
    }
    return type.is_vector() ? before.construct(type, lanes) : lanes[0];
  });
}

void Watcher::expect_in_bounds(Builder& builder, Value condition) {
  const Value trouble =
      builder.select(condition, module.uint_constant(0), module.uint_constant(WatchBlock::out_of_bounds));
  builder.store(troubles, builder.binary(Op::BitwiseOr, builder.load(troubles), trouble));
}

Value splat(Builder& builder, Value scalar, Word components) {
  if (components == 1) return scalar;
  return builder.construct(builder.module.vector_type(scalar.type(), components), std::vector(components, scalar));
}

}  // namespace hone::checker
