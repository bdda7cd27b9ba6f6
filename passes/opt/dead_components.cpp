// Finds the vector components that are never read, in one backward sweep, and stops computing them.
//
//   vec2 v = vec2(a, costly());          vec2 v = vec2(a, undefined);
//   result = (v * w).x;            =>    result = (v * w).x;
#include "ir/fold/fold.hpp"
#include "ir/pass.hpp"
#include "passes/passes.hpp"

namespace hone::passes {
namespace {

using namespace ir;
using Mask = std::uint8_t;

constexpr Mask all = 0xff;
constexpr std::uint32_t max_components = 4;

bool is_tracked(Type type) { return type.is_vector() && type.components() <= max_components; }

class Sweep {
 public:
  explicit Sweep(Module& module) : module_(module), live_(module) {}

  bool run(Function function) {
    const std::span<const Block> blocks = block_order(function).blocks();
    // What goes round a loop is used before the sweep has seen by whom.
    for (const Block header : nesting(function).loops())
      header.for_each_phi([&](Value phi) { read_operands(phi, all); });
    progress_ = false;
    for (std::size_t i = blocks.size(); i-- > 0;)
      for (const Instruction instruction : blocks[i].reversed()) visit(instruction);
    // A scalar that only fed dead components was never marked.
    for (const Use use : unread_parts_) {
      if (live_.get(use.value())) continue;
      use.set(module_.poison(use.value().type()));
      progress_ = true;
    }
    unread_parts_.clear();
    return progress_;
  }

 private:
  void read_operands(Instruction user, Mask mask) {
    user.for_each_operand(
        [&](Value operand) { live_[operand] |= mask == all || operand.type().is_vector() ? mask : all; });
  }

  void bypass(Instruction instruction, Value source, Mask mask) {
    live_[source] |= mask;
    instruction.replace_with(source);
    progress_ = true;
  }

  void visit(Instruction instruction) {
    const Op op = instruction.op();
    if (is_debug(op)) return;
    if (const auto extract = instruction.as<Extract>(); extract && is_tracked(extract.composite().type())) {
      live_[extract.composite()] |= 1 << extract.index() % max_components;
      return;
    }
    const Mask mask = live_.get(instruction);
    if (mask == all || mask == 0 || !is_tracked(instruction.type()) || !instruction.type().is_plain_data() ||
        instruction.has_flag(flag::non_uniform) || instruction.is_pinned())
      return read_operands(instruction, all);
    switch (op) {
      case Op::CompositeInsert: return visit_insert(Insert(instruction), mask);
      case Op::VectorShuffle: return visit_shuffle(Shuffle(instruction), mask);
      case Op::CompositeConstruct: return visit_construct(Construct(instruction), mask);
      default:
        // An undefined component must not reach an operation for which some values are undefined behaviour.
        const bool passes_mask = has_trait(op, trait::componentwise) && has_trait(op, trait::speculatable) &&
                                 !instruction.has_flag(flag::no_wrap);
        return read_operands(instruction, passes_mask || op == Op::Phi ? mask : all);
    }
  }

  void visit_insert(Insert insert, Mask mask) {
    const Mask lane = 1 << insert.index() % max_components;
    if (!(mask & lane)) return bypass(insert, insert.composite(), mask);
    live_[insert.element()] = all;
    live_[insert.composite()] |= mask & ~lane;
    if (mask == lane && insert.composite().block()) unread_parts_.push_back(insert.use_of_composite());
  }

  void visit_shuffle(Shuffle shuffle, Mask mask) {
    if (!is_tracked(shuffle.vector(0).type()) || !is_tracked(shuffle.vector(1).type()))
      return read_operands(shuffle, all);

    std::array<Mask, 2> read{};
    bool is_in_place = true;
    for (Word i = 0; i < shuffle.type().components(); ++i) {
      const auto source = shuffle.source(i);
      if (!(mask >> i & 1) || !source) continue;
      read[source->side] |= 1 << source->lane % max_components;
      is_in_place &= source->lane == i;
    }
    for (const std::uint32_t side : {0, 1}) {
      if (!read[1 - side] && is_in_place && shuffle.vector(side).type() == shuffle.type())
        return bypass(shuffle, shuffle.vector(side), mask);
    }
    for (const std::uint32_t side : {0, 1}) {
      live_[shuffle.vector(side)] |= read[side];
      if (!read[side] && shuffle.vector(side).block()) unread_parts_.push_back(shuffle.use_of_vector(side));
    }
  }

  void visit_construct(Construct construct, Mask mask) {
    if (!has_counted_parts(construct)) return read_operands(construct, all);
    for (std::uint32_t i = 0; i < construct.part_count(); ++i) {
      const Value part = construct.part(i);
      const Word count = std::min(part.type().components(), max_components);
      const Mask read = mask & ((1 << count) - 1);
      mask >>= count;
      live_[part] |= read && count == 1 ? all : read;
      if (!read && part.block()) unread_parts_.push_back(construct.use_of_part(i));
    }
  }

  Module& module_;
  IdMap<Mask> live_;
  std::vector<Use> unread_parts_;
  bool progress_ = false;
};

}  // namespace

bool opt_dead_components(Module& module) {
  Sweep sweep(module);
  return for_each_function(module, Preserves::control_flow, [&](Function function) { return sweep.run(function); });
}

}  // namespace hone::passes
