// Turns placeholders back into resources. No phi may choose between resources, so where the choice is open until the
// shader runs, the access itself is repeated for each:
//
//   %x = Load (AccessChain placeholder %i)    =>    switch (code.x) { case 1: %x = a[i]; default: %x = b[i]; }
#include "ir/control_flow.hpp"
#include "ir/debug_info.hpp"
#include "ir/pass.hpp"
#include "passes/lower/hlsl/steps.hpp"

namespace hone::passes::hlsl {
namespace {

using namespace ir;

class Decoder {
 public:
  Decoder(Module& module, const HandleCodes& codes) : module_(module), codes_(codes), builder_(module) {}

  bool run(Function function) {
    bool progress = false;
    for (const Block block : block_order(function).blocks()) {
      for (const Instruction instruction : block.instructions()) {
        if (!codes_.is_placeholder(instruction)) {
          note(instruction);
          continue;
        }
        progress = true;
        const std::vector<Word> recipes = codes_.candidates(instruction);
        builder_.stand_before(instruction);
        if (recipes.size() == 1)
          instruction.replace_with(codes_.decode(builder_, instruction, recipes[0]));
        else
          open_choice_[instruction] = instruction;
      }
    }
    // Last first, so that splitting a block moves each instruction once.
    while (!accesses_.empty()) {
      const Instruction access = accesses_.back();
      accesses_.pop_back();
      repeat_for_each_recipe(access);
    }
    return progress;
  }

 private:
  [[nodiscard]] Value choice_behind(Instruction user) const {
    Value choice;
    user.for_each_operand([&](Value operand) { choice = choice ? choice : open_choice_.get(operand); });
    return choice;
  }

  void note(Instruction instruction) {
    const Value choice = choice_behind(instruction);
    if (!choice) return;
    if (is_debug(instruction.op())) return instruction.erase();
    if (derives_a_resource(instruction))
      open_choice_[instruction] = choice;
    else
      accesses_.push_back(instruction);
  }

  // A copy of `user`, and of what leads to it from open choices, with `resource` for one of them.
  Instruction copy_with(Instruction user, Value choice, Value resource) {
    const Instruction copy = module_.clone(user);
    copy.map_operands([&](Value operand) {
      if (operand == choice) return resource;
      return open_choice_.get(operand) && !codes_.is_placeholder(operand) ? copy_with(operand, choice, resource)
                                                                          : operand;
    });
    note(builder_.insert(copy));
    return copy;
  }

  void repeat_for_each_recipe(Instruction access) {
    const bool has_result = access.type() && !access.type().is(Op::TypeVoid);
    if (is_terminator(access.op()) || (has_result && is_handle(access.type())))
      throw error_at(access, "cannot legalize a resource that is chosen at run time and then passed on");
    const Value choice = choice_behind(access);
    const std::vector<Word> recipes = codes_.candidates(choice);
    builder_.stand_before(access);
    Operands cases{builder_.extract(Unary(choice).source(), 0)};
    const Block merge = split_block(builder_);
    const Cursor header = builder_.cursor;
    const Phi result = has_result ? builder_.phi(merge, access.type()) : Phi();
    for (const Word recipe : recipes) {
      const Block arm = module_.add_block(merge.function());
      if (recipe != recipes[0]) cases.add(module_.uint_constant(recipe));
      cases.add(arm);
      builder_.cursor = Cursor::after_block(arm);
      const Instruction copy = copy_with(access, choice, codes_.decode(builder_, choice, recipe));
      if (result) result.add_entry(copy, arm);
      builder_.branch(merge);
    }
    builder_.cursor = header;
    builder_.selection_merge(merge);
    builder_.emit(Op::Switch, {}, cases);
    if (result)
      access.replace_with(result);
    else
      access.erase();
  }

  Module& module_;
  const HandleCodes& codes_;
  Builder builder_;
  IdMap<Value> open_choice_;  // for a placeholder with several recipes, and for what is derived from one
  std::vector<Instruction> accesses_;
};

}  // namespace

void decode_handles(Module& module, const HandleCodes& codes) {
  Decoder decoder(module, codes);
  for_each_function(module, Preserves::nothing, [&](Function function) { return decoder.run(function); });
}

}  // namespace hone::passes::hlsl
