// Finds the vector components that are never read, in one backward sweep, and stops computing them.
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
    for (const auto& [construct, position] : unread_parts_) {
      if (live_.get(construct.operand(position))) continue;
      construct.set_operand(position, module_.undef(construct.operand(position).type()));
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
    if (op == Op::CompositeExtract && is_tracked(instruction.operand(0).type())) {
      live_[instruction.operand(0)] |= 1 << instruction.literal(1) % max_components;
      return;
    }
    const Mask mask = live_.get(instruction);
    if (mask == all || mask == 0 || !is_tracked(instruction.type()) || !instruction.type().is_plain_data() ||
        instruction.has_flag(flag::non_uniform | flag::decorated))
      return read_operands(instruction, all);
    switch (op) {
      case Op::CompositeInsert: return visit_insert(instruction, mask);
      case Op::VectorShuffle: return visit_shuffle(instruction, mask);
      case Op::CompositeConstruct: return visit_construct(instruction, mask);
      default:
        // An undefined component must not reach an operation for which some values are undefined behaviour.
        const bool passes_mask = has_trait(op, trait::componentwise) && has_trait(op, trait::speculatable) &&
                                 !instruction.has_flag(flag::no_signed_wrap | flag::no_unsigned_wrap);
        return read_operands(instruction, passes_mask || op == Op::Phi ? mask : all);
    }
  }

  void visit_insert(Instruction insert, Mask mask) {
    const Mask lane = 1 << insert.literal(2) % max_components;
    if (!(mask & lane)) return bypass(insert, insert.operand(1), mask);
    live_[insert.operand(0)] = all;
    live_[insert.operand(1)] |= mask & ~lane;
    if (mask == lane && insert.operand(1).block()) unread_parts_.emplace_back(insert, 1);
  }

  void visit_shuffle(Instruction shuffle, Mask mask) {
    if (!is_tracked(shuffle.operand(0).type()) || !is_tracked(shuffle.operand(1).type()))
      return read_operands(shuffle, all);
    const Word split = shuffle.operand(0).type().components();
    std::array<Mask, 2> read{};
    bool is_in_place = true;
    for (Word i = 0; i < shuffle.type().components(); ++i) {
      const Word source = shuffle.literal(i + 2);
      if (!(mask >> i & 1) || source == ~0U) continue;
      const Word lane = source < split ? source : source - split;
      read[source >= split] |= 1 << lane % max_components;
      is_in_place &= lane == i;
    }
    for (const std::uint32_t side : {0, 1}) {
      if (!read[1 - side] && is_in_place && shuffle.operand(side).type() == shuffle.type())
        return bypass(shuffle, shuffle.operand(side), mask);
    }
    for (const std::uint32_t side : {0, 1}) {
      live_[shuffle.operand(side)] |= read[side];
      if (!read[side] && shuffle.operand(side).block()) unread_parts_.emplace_back(shuffle, side);
    }
  }

  void visit_construct(Instruction construct, Mask mask) {
    if (!has_counted_parts(construct)) return read_operands(construct, all);
    for (std::uint32_t i = 0; i < construct.operand_count(); ++i) {
      const Value part = construct.operand(i);
      const Word count = std::min(part.type().components(), max_components);
      const Mask read = mask & ((1 << count) - 1);
      mask >>= count;
      live_[part] |= read && count == 1 ? all : read;
      if (!read && part.block()) unread_parts_.emplace_back(construct, i);
    }
  }

  Module& module_;
  IdMap<Mask> live_;
  std::vector<std::pair<Instruction, std::uint32_t>> unread_parts_;
  bool progress_ = false;
};

}  // namespace

bool opt_dead_components(Module& module) {
  Sweep sweep(module);
  return for_each_function(module, Preserves::control_flow, [&](Function function) { return sweep.run(function); });
}

}  // namespace hone::passes
