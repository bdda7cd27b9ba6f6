#include "passes/lower/retype/spec_constants.hpp"

#include <bit>

#include "ir/analysis/variable_uses.hpp"
#include "ir/debug_info.hpp"
#include "ir/fold/fold.hpp"
#include "ir/pass.hpp"
#include "passes/passes.hpp"

namespace hone::passes::retype {
namespace {

using ir::Decoration;

// Moves `at` past the operands that `specs` describe, and gives whether the one at `index` is a constant by the
// grammar.
bool grammar_wants_constant(Instruction user, ir::TableRange specs, std::uint32_t index, std::uint32_t& at) {
  for (const ir::OperandSpec spec : spirv::operand_specs(specs)) {
    if (at >= index) return at++ == index && spec.must_be_constant;
    const Word word = user.literal(at++);
    for (Word bits = spec.kind == ir::OperandKind::bit_enum ? word : 0; bits != 0; bits &= bits - 1) {
      const ir::Enumerant* const bit = spirv::find_enumerant(spec.enum_index, 1U << std::countr_zero(bits));
      if (bit && grammar_wants_constant(user, bit->parameters, index, at)) return true;
    }
  }
  return false;
}

bool must_be_constant(Instruction user, std::uint32_t index) {
  using enum Op;
  // A gather's component, a swap's direction and a broadcast's invocation, which the grammar does not mark.
  const bool is_selector = index == 2;
  if (is_selector && (user.is(ImageGather) || user.is(ImageSparseGather) || user.is(GroupNonUniformQuadSwap)))
    return true;
  if (is_selector && (user.is(GroupNonUniformBroadcast) || user.is(GroupNonUniformQuadBroadcast)))
    return !user.module().version_at_least(5);
  // Where a cluster's size would be, a partitioned operation has its ballot.
  const bool is_arithmetic = class_of(user.op()) == spirv::OpcodeClass::subgroup && user.first_literal() < index;
  if (is_arithmetic && index == ir::GroupArithmetic::cluster_position)
    return ir::GroupArithmetic(user).operation() == spv::GroupOperation::ClusteredReduce;
  // The swizzles' patterns.
  const Word amd_number = extended_number(user, "SPV_AMD_shader_ballot");
  if (amd_number == 1 || amd_number == 2) return index == ir::Extended::first_argument + 1;
  std::uint32_t at = 0;
  return grammar_wants_constant(user, spirv::opcode_info(user.op()).operands, index, at);
}

class Mover {
 public:
  Mover(ir::Builder& builder, const SpecConstantMove& move)
      : builder_(builder), module_(builder.module), move_(move), entries_(module_) {}

  void run() {
    specialize(module_, {});  // folds the operations that no id can change
    classify();
    if (moved_.empty()) return;
    refuse_module_scope_uses();
    for (const ir::Id id : module_.globals)
      if (module_[id].is_variable() && uses_moved(module_[id]))
        move_initializer_to_code(move_.feature, ir::Variable(module_[id]));
    for (const ir::Function function : module_.functions()) {
      for (const ir::Variable local : ir::locals_of(function))
        if (uses_moved(local)) move_initializer_to_code(move_.feature, local);
      for (const ir::Block block : function.blocks()) compute_in(block);
    }
    // Debug information forgets an erased operand. Types that nothing uses may go on naming an undefined one.
    const Instruction gone = module_.create(Op::Nop);
    for (const ir::Id id : module_.globals)
      if (ir::is_debug_info(module_[id]))
        module_[id].map_operands([&](Value operand) { return is_moved(operand) ? gone : operand; });
    for (const Value constant : moved_) constant.replace_with(module_.poison(constant.type()));
  }

 private:
  struct Entry {
    bool is_moved = false;
    std::optional<Word> spec_id;  // of a constant that this one depends on, a moved one if there is any
    std::uint32_t split = 0;      // its place in parts_, from 1
    ir::Block block;              // where `computed` is valid
    Value computed;
  };

  [[nodiscard]] bool is_moved(Value value) const { return entries_.get(value).is_moved; }

  [[nodiscard]] Value moved_operand(Instruction user) const {
    Value found;
    user.for_each_operand([&](Value operand) {
      if (is_moved(operand)) found = operand;
    });
    return found;
  }
  [[nodiscard]] bool uses_moved(Instruction user) const { return static_cast<bool>(moved_operand(user)); }

  void classify() {
    for (const ir::Id id : std::vector(module_.globals)) {
      const Value constant(&module_, id);
      if (!constant.is_spec_constant() && !constant.is(Op::ConstantSizeOfEXT)) continue;
      Entry entry{move_.cannot_stay(constant), constant.decoration(Decoration::SpecId)};
      constant.for_each_operand([&](Value operand) {
        const Entry source = entries_.get(operand);
        if (source.spec_id && (source.is_moved || !entry.spec_id)) entry.spec_id = source.spec_id;
        entry.is_moved |= source.is_moved;
      });
      if (const Value fixed = entry.is_moved && !entry.spec_id ? fixed_value(constant) : Value()) {
        ir::become_constant(constant, fixed);
        continue;
      }
      if (entry.is_moved && (constant.is(Op::SpecConstant) || constant.is(Op::ConstantSizeOfEXT))) {
        parts_.push_back(move_.split(constant));
        entry.split = static_cast<std::uint32_t>(parts_.size());
      }
      if (entry.is_moved) moved_.push_back(constant);
      entries_[constant] = entry;
    }
  }

  // The value of a constant that no id can change; null if it cannot be computed here.
  Value fixed_value(Value constant) {
    const Type type = constant.type();
    if (constant.is(Op::SpecConstant)) return module_.intern(Op::Constant, type, constant.operands());
    if (constant.is(Op::SpecConstantComposite))
      return ir::fold_operands(Op::CompositeConstruct, type, constant.operands());
    const auto derived = constant.as<ir::SpecOperation>();
    return derived ? ir::fold_operands(derived.operation(), type, derived.arguments()) : Value();
  }

  [[noreturn]] void refuse_use(Instruction user, Value constant, const std::string& what) const {
    const std::optional<Word> id = entries_.get(constant).spec_id;
    refuse(move_.feature, user,
           what + " is computed " + std::string(move_.manner) +
               " from a specialization constant; freeze that with --specialize " + (id ? std::to_string(*id) : "ID") +
               "=VALUE");
  }

  void refuse_module_scope_uses() {
    if (const auto use = find_type_use(module_, [&](Type type) { return uses_moved(type); }))
      refuse_use(use->user, moved_operand(use->type), "the size of a type");
    for (const Value constant : moved_)
      if (constant.has_decoration(Decoration::BuiltIn)) refuse_use(constant, constant, "the workgroup size");
    for (ir::Id id = 1; id < module_.bound(); ++id) {
      const Instruction user(&module_, id);
      const bool is_mode = user.is(Op::ExecutionModeId);
      if ((is_mode || user.is(Op::DecorateId) || user.is(Op::MemberDecorateIdEXT)) && uses_moved(user))
        refuse_use(user, moved_operand(user), is_mode ? "the workgroup size or another mode" : "a decoration");
    }
  }

  // Computes, at the start of a block, what its instructions and its successors' phis take from it.
  void compute_in(ir::Block block) {
    builder_.stand_before(ir::Cursor::after_phis(block).next());
    for (Instruction user = builder_.cursor.next(); user; user = user.next()) {
      for (std::uint32_t i = 0; i < user.operand_count(); ++i) {
        if (user.is_literal(i) || !is_moved(user.operand(i))) continue;
        if (must_be_constant(user, i)) refuse_use(user, user.operand(i), "an operand that must be constant");
        user.set_operand(i, computed(user.operand(i), block));
      }
    }
    block.for_each_successor([&](ir::Block successor) {
      successor.for_each_phi([&](ir::Phi phi) {
        for (std::uint32_t i = 0; i < phi.entry_count(); ++i)
          if (phi.from(i) == block && is_moved(phi.value(i))) phi.set_value(i, computed(phi.value(i), block));
      });
    });
  }

  Value computed(Value wanted, ir::Block block) {
    std::vector<Value> stack{wanted};
    while (!stack.empty()) {
      const Value constant = stack.back();
      const std::size_t depth = stack.size();
      constant.for_each_operand([&](Value operand) {
        if (is_moved(operand) && entries_[operand].block != block) stack.push_back(operand);
      });
      if (stack.size() > depth) continue;
      stack.pop_back();
      if (entries_[constant].block == block) continue;
      const Value value = as_instruction(constant);
      entries_[constant].block = block;
      entries_[constant].computed = value;
    }
    return entries_[wanted].computed;
  }

  Value as_instruction(Value constant) {
    if (const std::uint32_t split = entries_.get(constant).split) return move_.join(constant, parts_[split - 1]);
    const auto derived = constant.as<ir::SpecOperation>();
    const Op op = derived                                  ? derived.operation()
                  : constant.is(Op::SpecConstantComposite) ? Op::CompositeConstruct
                                                           : Op::CompositeConstructReplicateEXT;
    const Value value = builder_.emit(op, constant.type(), derived ? derived.arguments() : constant.operands());
    value.map_operands([&](Value operand) { return is_moved(operand) ? entries_[operand].computed : operand; });
    return value;
  }

  ir::Builder& builder_;
  ir::Module& module_;
  const SpecConstantMove& move_;
  ir::IdMap<Entry> entries_;
  std::vector<Value> moved_;
  std::vector<Values> parts_;
};

}  // namespace

void move_spec_constants_to_code(ir::Builder& builder, const SpecConstantMove& move) { Mover(builder, move).run(); }

}  // namespace hone::passes::retype
