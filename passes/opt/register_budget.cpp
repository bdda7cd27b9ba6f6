#include "passes/opt/register_budget.hpp"

#include "ir/analysis/cost.hpp"
#include "ir/pass.hpp"

namespace hone::passes {

using namespace ir;

namespace {

// Older ones are forgotten, which keeps a pass linear.
constexpr std::size_t max_holds = 128;
// Somewhere in more instructions than this, every register is likely to be needed.
constexpr std::uint32_t max_span = 512;

}  // namespace

const Uniformity& RegisterBudget::uniformity() {
  if (uniformity_) return *uniformity_;
  count_uses(function_, uses_);
  std::uint32_t position = 0;
  for (const Block block : block_order(function_).blocks()) {
    for (const Instruction instruction : block.instructions()) position += !is_debug(instruction.op());
    ends_.push_back(position);
  }
  return uniformity_.emplace(function_);
}

bool RegisterBudget::take(Value value, Block first, Block last) {
  const std::uint32_t wanted = registers_held(value, uniformity());
  if (wanted != 0 && ends_[last.index() - 1] - ends_[first.index()] > max_span) return false;
  // An operand that was moved for this value alone gives its registers back.
  const auto is_used_up = [&](const Hold& hold) {
    bool is_operand = false;
    value.for_each_operand([&](Value operand) { is_operand |= operand == hold.value; });
    return hold.value == value || (is_operand && uses_.get(hold.value) == 1);
  };
  std::uint32_t held = 0;
  for (const Hold& hold : holds_)
    if (hold.first <= last.index() && hold.last > first.index() && !is_used_up(hold)) held += hold.registers;
  if (wanted != 0 && held + wanted > limit_) return false;
  std::erase_if(holds_, is_used_up);
  if (holds_.size() == max_holds) holds_.erase(holds_.begin());
  if (wanted != 0) holds_.push_back({value, wanted, first.index(), last.index()});
  return true;
}

}  // namespace hone::passes
