// Named operands. A view is an Instruction that is known to have certain opcodes:
//
//   Store(instruction).pointer()                        throws InvalidModule unless it is an OpStore
//   if (const auto phi = instruction.as<Phi>()) ...     null unless it is an OpPhi
#pragma once

#include "ir/module.hpp"

namespace hone::ir {

[[noreturn, gnu::cold]] void throw_wrong_view(Instruction instruction);

template <Op... opcodes>
class View : public Instruction {
 public:
  View() = default;
  explicit View(Instruction instruction) : Instruction(instruction) {
    if (!matches(op())) [[unlikely]]
      throw_wrong_view(instruction);
  }
  static constexpr bool matches(Op op) { return ((op == opcodes) || ...); }

 protected:
  [[nodiscard]] Words literals_from(std::uint32_t first) const {
    Words words;
    for (std::uint32_t i = first; i < operand_count(); ++i) words.push_back(literal(i));
    return words;
  }
};

// What (owner.*get)(i) gives for each i below a count, for a range-based for.
template <class Owner, auto get>
class Items {
 public:
  Items(Owner owner, std::uint32_t count) : owner_(owner), count_(count) {}
  [[nodiscard]] Items begin() const { return *this; }
  [[nodiscard]] std::nullptr_t end() const { return nullptr; }
  bool operator!=(std::nullptr_t) const { return at_ != count_; }
  auto operator*() const { return (owner_.*get)(at_); }
  void operator++() { ++at_; }

 private:
  Owner owner_;
  std::uint32_t count_;
  std::uint32_t at_ = 0;
};

// Arithmetic

// Any operation on one value, and on two. Their classes are too many to check.
struct Unary : Instruction {
  explicit Unary(Instruction operation) : Instruction(operation) {}
  [[nodiscard]] Value source() const { return operand(0); }
  void set_source(Value value) const { set_operand(0, value); }
};

struct Binary : Instruction {
  explicit Binary(Instruction operation) : Instruction(operation) {}
  [[nodiscard]] Value left() const { return operand(0); }
  [[nodiscard]] Value right() const { return operand(1); }
  void set_right(Value value) const { set_operand(1, value); }
  // Both ways round, for an operation that commutes.
  [[nodiscard]] std::array<std::array<Value, 2>, 2> orders() const { return {{{left(), right()}, {right(), left()}}}; }
};

struct Select : View<Op::Select> {
  using View::View;
  [[nodiscard]] Value condition() const { return operand(0); }
  [[nodiscard]] Value if_true() const { return operand(1); }
  [[nodiscard]] Value if_false() const { return operand(2); }
  [[nodiscard]] Value chosen(bool outcome) const { return outcome ? if_true() : if_false(); }
  void set_condition(Value value) const { set_operand(0, value); }
};

struct Scale : View<Op::VectorTimesScalar, Op::MatrixTimesScalar> {
  using View::View;
  [[nodiscard]] Value scaled() const { return operand(0); }
  [[nodiscard]] Value factor() const { return operand(1); }
};

struct IntegerDot : View<Op::SDot, Op::UDot, Op::SUDot, Op::SDotAccSat, Op::UDotAccSat, Op::SUDotAccSat> {
  using View::View;
  [[nodiscard]] Value left() const { return operand(0); }
  [[nodiscard]] Value right() const { return operand(1); }
  // Null unless it saturates.
  [[nodiscard]] Value accumulator() const { return has_trait(op(), trait::saturates) ? operand(2) : Value(); }
};

// Composites

struct Construct : View<Op::CompositeConstruct> {
  using View::View;
  [[nodiscard]] std::uint32_t part_count() const { return operand_count(); }
  [[nodiscard]] Value part(std::uint32_t index) const { return operand(index); }
  [[nodiscard]] Use use_of_part(std::uint32_t index) const { return {*this, index}; }
  // Unlike a vector made of shorter ones, or a cooperative matrix made of one scalar.
  [[nodiscard]] bool has_a_part_for_each_element() const { return part_count() == type().length(); }
};

struct Extract : View<Op::CompositeExtract> {
  using View::View;
  [[nodiscard]] Value composite() const { return operand(0); }
  [[nodiscard]] std::uint32_t depth() const { return operand_count() - 1; }
  [[nodiscard]] Word index(std::uint32_t step = 0) const { return literal(1 + step); }
  [[nodiscard]] Words path() const { return literals_from(1); }
};

struct Insert : View<Op::CompositeInsert> {
  using View::View;
  [[nodiscard]] Value element() const { return operand(0); }
  [[nodiscard]] Value composite() const { return operand(1); }
  [[nodiscard]] Use use_of_element() const { return {*this, 0}; }
  [[nodiscard]] Use use_of_composite() const { return {*this, 1}; }
  [[nodiscard]] std::uint32_t depth() const { return operand_count() - 2; }
  [[nodiscard]] Word index(std::uint32_t step = 0) const { return literal(2 + step); }
  [[nodiscard]] Words path() const { return literals_from(2); }
};

struct Shuffle : View<Op::VectorShuffle> {
  using View::View;
  static constexpr Word undefined_lane = ~0U;
  struct Source {
    std::uint32_t side;  // 0 or 1
    Word lane;
  };

  [[nodiscard]] Value vector(std::uint32_t side) const { return operand(side); }
  [[nodiscard]] Use use_of_vector(std::uint32_t side) const { return {*this, side}; }
  // Counting through both vectors.
  [[nodiscard]] Word selector(Word lane) const { return literal(2 + lane); }
  // Where a component of the result comes from, unless it is undefined.
  [[nodiscard]] std::optional<Source> source(Word lane) const {
    const Word chosen = selector(lane);
    const Word split = vector(0).type().components();
    if (chosen == undefined_lane) return {};
    return chosen < split ? Source{0, chosen} : Source{1, chosen - split};
  }
};

struct DynamicComponent : View<Op::VectorExtractDynamic, Op::VectorInsertDynamic> {
  using View::View;
  [[nodiscard]] Value vector() const { return operand(0); }
  // Null for an extract.
  [[nodiscard]] Value inserted() const { return is(Op::VectorInsertDynamic) ? operand(1) : Value(); }
  [[nodiscard]] Use use_of_index() const { return {*this, is(Op::VectorInsertDynamic) ? 2U : 1U}; }
  [[nodiscard]] Value index() const { return use_of_index().value(); }
};

// Memory

struct Variable : View<Op::Variable, Op::UntypedVariableKHR> {
  using View::View;
  [[nodiscard]] StorageClass storage_class() const { return static_cast<StorageClass>(literal(0)); }
  void set_storage_class(StorageClass storage) const { set_literal(0, static_cast<Word>(storage)); }
  // Null for an untyped variable that does not say.
  [[nodiscard]] Type data_type() const {
    return is(Op::Variable) ? type().pointee() : Type(operand_count() > 1 ? operand(1) : Value());
  }
  void set_untyped_data_type(Type data) const { set_operand(1, data); }
  // Null if it has none.
  [[nodiscard]] Value initializer() const { return operand_count() > fixed() ? operand(fixed()) : Value(); }
  void remove_initializer() const { truncate_operands(fixed()); }
  void set_initializer(Value value) const {
    remove_initializer();
    set_operands(operands().add(value));
  }

 private:
  [[nodiscard]] std::uint32_t fixed() const { return is(Op::Variable) ? 1 : 2; }
};

// The plain kinds, which have a typed base and no element.
struct AccessChain : View<Op::AccessChain, Op::InBoundsAccessChain> {
  using View::View;
  [[nodiscard]] Value base() const { return operand(0); }
  void set_base(Value pointer) const { set_operand(0, pointer); }
  [[nodiscard]] std::uint32_t index_count() const { return operand_count() - 1; }
  [[nodiscard]] Value index(std::uint32_t step) const { return operand(1 + step); }
  [[nodiscard]] auto indices() const { return Items<AccessChain, &AccessChain::index>(*this, index_count()); }
};

// Every kind.
struct AnyChain : View<Op::AccessChain, Op::InBoundsAccessChain, Op::PtrAccessChain, Op::InBoundsPtrAccessChain,
                       Op::UntypedAccessChainKHR, Op::UntypedInBoundsAccessChainKHR, Op::UntypedPtrAccessChainKHR,
                       Op::UntypedInBoundsPtrAccessChainKHR> {
  using View::View;
  [[nodiscard]] bool is_untyped() const { return has_trait(op(), trait::untyped_chain); }
  // Whether the first index steps over whole objects, as in an array that the base points into.
  [[nodiscard]] bool starts_with_element() const { return has_trait(op(), trait::starts_with_element); }
  [[nodiscard]] Use use_of_base() const { return {*this, is_untyped() ? 1U : 0U}; }
  [[nodiscard]] Value base() const { return use_of_base().value(); }
  // What the base is taken to point at.
  [[nodiscard]] Type base_type() const { return is_untyped() ? Type(operand(0)) : base().type().pointee(); }
  void set_untyped_base_type(Type base) const { set_operand(0, base); }
  // The element, if there is one, counts as the first.
  [[nodiscard]] std::uint32_t index_count() const { return operand_count() - use_of_base().position - 1; }
  [[nodiscard]] Use use_of_index(std::uint32_t step) const { return {*this, use_of_base().position + 1 + step}; }
  [[nodiscard]] Value index(std::uint32_t step) const { return use_of_index(step).value(); }
  [[nodiscard]] auto indices() const { return Items<AnyChain, &AnyChain::index>(*this, index_count()); }
  // What the first `count` indices lead to.
  [[nodiscard]] Type type_after(std::uint32_t count) const;
  void remove_last_index() const { truncate_operands(operand_count() - 1); }
};

// What may follow the pointers of a load, store or copy.
struct MemoryOperands {
  static constexpr Word hints =
      static_cast<Word>(spv::MemoryAccessMask::Aligned) | static_cast<Word>(spv::MemoryAccessMask::Nontemporal);

  // Reads them at operand `at`, if there are any, and moves `at` past them.
  static MemoryOperands read(Instruction access, std::uint32_t& at);
  // Appends those that suit a load, or else a store.
  void append_to(Operands& operands, bool is_load) const;
  // Whether the access means the same without them.
  [[nodiscard]] bool are_only_hints() const { return !(mask & ~hints); }

  Word mask = 0;
  Word alignment = 0;  // 0 if none is given
  Value available_scope;
  Value visible_scope;
};

template <Op... opcodes>
struct AccessView : View<opcodes...> {
  using View<opcodes...>::View;
  [[nodiscard]] Value pointer() const { return this->operand(0); }
  [[nodiscard]] MemoryOperands memory_operands() const {
    std::uint32_t at = this->is(Op::Load) ? 1 : 2;
    return MemoryOperands::read(*this, at);
  }
};

using Access = AccessView<Op::Load, Op::Store>;
using Load = AccessView<Op::Load>;

struct Store : AccessView<Op::Store> {
  using AccessView::AccessView;
  [[nodiscard]] Value value() const { return operand(1); }
  [[nodiscard]] Use use_of_value() const { return {*this, 1}; }
};

struct CopyMemory : View<Op::CopyMemory> {
  using View::View;
  [[nodiscard]] Value target() const { return operand(0); }
  [[nodiscard]] Value source() const { return operand(1); }
  [[nodiscard]] bool has_memory_operands() const { return operand_count() > 2; }
  [[nodiscard]] MemoryOperands target_operands() const;
  [[nodiscard]] MemoryOperands source_operands() const;
};

struct CopyMemorySized : View<Op::CopyMemorySized> {
  using View::View;
  [[nodiscard]] Use use_of_source() const { return {*this, 1}; }
  [[nodiscard]] Use use_of_size() const { return {*this, 2}; }
};

struct ArrayLength : View<Op::ArrayLength> {
  using View::View;
  [[nodiscard]] Word member() const { return literal(1); }
};

// Control flow

struct Phi : View<Op::Phi> {
  using View::View;
  struct Entry {
    Value value;
    Block from;
  };

  [[nodiscard]] std::uint32_t entry_count() const { return operand_count() / 2; }
  [[nodiscard]] Value value(std::uint32_t index) const { return operand(2 * index); }
  [[nodiscard]] Block from(std::uint32_t index) const { return Block(operand(2 * index + 1)); }
  [[nodiscard]] Entry entry(std::uint32_t index) const { return {value(index), from(index)}; }
  [[nodiscard]] auto entries() const { return Items<Phi, &Phi::entry>(*this, entry_count()); }
  // The value that comes from `predecessor`; null if there is no such entry.
  [[nodiscard]] Value incoming(Block predecessor) const;

  void set_value(std::uint32_t index, Value value) const { set_operand(2 * index, value); }
  void set_from(std::uint32_t index, Block from) const { set_operand(2 * index + 1, from); }
  void add_entry(Value value, Block from) const {
    append_id(value);
    append_id(from);
  }
  // Keeps the entries whose predecessor passes keep(Block).
  template <class Keep>
  void filter_entries(Keep keep) const {
    std::uint32_t kept = 0;
    for (std::uint32_t i = 0; i < entry_count(); ++i) {
      if (!keep(from(i))) continue;
      slot(kept++) = slot(2 * i);
      slot(kept++) = slot(2 * i + 1);
    }
    truncate_operands(kept);
  }
};

template <class Visit>
void Block::for_each_phi(Visit visit) const {
  for (const Instruction phi : instructions()) {
    if (!phi.is(Op::Phi)) break;
    visit(Phi(phi));
  }
}

struct Branch : View<Op::Branch> {
  using View::View;
  [[nodiscard]] Block target() const { return Block(operand(0)); }
};

struct ConditionalBranch : View<Op::BranchConditional> {
  using View::View;
  [[nodiscard]] Value condition() const { return operand(0); }
  [[nodiscard]] Block target(bool outcome) const { return Block(operand(outcome ? 1 : 2)); }
  [[nodiscard]] Block if_true() const { return target(true); }
  [[nodiscard]] Block if_false() const { return target(false); }
  [[nodiscard]] bool goes_to(Block block) const { return if_true() == block || if_false() == block; }
  void set_condition(Value value) const { set_operand(0, value); }
  void set_target(bool outcome, Block block) const { set_operand(outcome ? 1 : 2, block); }
  // Their weights go with them.
  void swap_targets() const;
};

struct Switch : View<Op::Switch> {
  using View::View;
  struct Case {
    Value constant;
    Block target;
  };

  [[nodiscard]] Value selector() const { return operand(0); }
  [[nodiscard]] Block default_target() const { return Block(operand(1)); }
  [[nodiscard]] std::uint32_t case_count() const { return operand_count() / 2 - 1; }
  [[nodiscard]] Case case_at(std::uint32_t index) const {
    return {operand(2 + 2 * index), Block(operand(3 + 2 * index))};
  }
  [[nodiscard]] auto cases() const { return Items<Switch, &Switch::case_at>(*this, case_count()); }
  void set_selector(Value value) const { set_operand(0, value); }
  void set_constant(std::uint32_t index, Value constant) const { set_operand(2 + 2 * index, constant); }
};

// A terminator that goes where a value says.
struct Choice : View<Op::BranchConditional, Op::Switch> {
  using View::View;
  [[nodiscard]] Value selector() const { return operand(0); }
  void set_selector(Value value) const { set_operand(0, value); }
  // Where it goes if its selector is `value`; null unless that is a constant.
  [[nodiscard]] Block target_for(Value value) const;
};

struct SelectionMerge : View<Op::SelectionMerge> {
  using View::View;
  void set_merge(Block merge) const { set_operand(0, merge); }
  [[nodiscard]] bool asks(spv::SelectionControlMask hint) const { return literal(1) & static_cast<Word>(hint); }
};

struct LoopMerge : View<Op::LoopMerge> {
  using View::View;
  [[nodiscard]] Block merge() const { return Block(operand(0)); }
  [[nodiscard]] Block continue_target() const { return Block(operand(1)); }
  void set_continue_target(Block target) const { set_operand(1, target); }
  [[nodiscard]] bool asks(spv::LoopControlMask hint) const { return literal(2) & static_cast<Word>(hint); }
  void remove_controls() const { set_operands({merge(), continue_target(), Literal(spv::LoopControlMask::MaskNone)}); }
};

struct Return : View<Op::Return, Op::ReturnValue> {
  using View::View;
  // Null in a void function.
  [[nodiscard]] Value value() const { return is(Op::ReturnValue) ? operand(0) : Value(); }
};

struct Call : View<Op::FunctionCall> {
  using View::View;
  [[nodiscard]] Function callee() const { return Function(operand(0)); }
  [[nodiscard]] std::uint32_t argument_count() const { return operand_count() - 1; }
  [[nodiscard]] Value argument(std::uint32_t index) const { return operand(1 + index); }
  void set_argument(std::uint32_t index, Value value) const { set_operand(1 + index, value); }
  void remove_argument(std::uint32_t index) const { remove_id(1 + index); }
};

// Others

// Of any set but GLSL.std.450, whose instructions have opcodes of their own.
struct Extended
    : View<Op::ExtInst, Op::ExtInstWithForwardRefsKHR, Op::DebugDeclare, Op::DebugValue, Op::DebugFunctionDefinition> {
  using View::View;
  static constexpr std::uint32_t first_argument = 2;

  [[nodiscard]] Instruction set() const { return operand(0); }
  [[nodiscard]] std::string set_name() const { return set().string(); }
  [[nodiscard]] bool is_non_semantic() const { return set_name().starts_with("NonSemantic."); }
  [[nodiscard]] Word number() const { return literal(1); }
  [[nodiscard]] std::uint32_t argument_count() const { return operand_count() - first_argument; }
  [[nodiscard]] Value argument(std::uint32_t index) const { return operand(first_argument + index); }
};

struct SpecOperation : View<Op::SpecConstantOp> {
  using View::View;
  [[nodiscard]] Op operation() const { return static_cast<Op>(literal(0)); }
  [[nodiscard]] Operands arguments() const { return operands(1); }
};

struct ExecutionMode : View<Op::ExecutionMode, Op::ExecutionModeId> {
  using View::View;
  [[nodiscard]] Function entry_point() const { return Function(operand(0)); }
  [[nodiscard]] spv::ExecutionMode mode() const { return static_cast<spv::ExecutionMode>(literal(1)); }
  // Of a mode that takes a literal.
  [[nodiscard]] Word number() const { return literal(2); }
};

struct SetMeshOutputs : View<Op::SetMeshOutputsEXT> {
  using View::View;
  [[nodiscard]] Use use_of_vertex_count() const { return {*this, 0}; }
  [[nodiscard]] Use use_of_primitive_count() const { return {*this, 1}; }
};

// Arithmetic across invocations, in core SPIR-V or an extension.
struct GroupArithmetic : Instruction {
  explicit GroupArithmetic(Instruction operation) : Instruction(operation) {}
  static constexpr std::uint32_t cluster_position = 3;

  [[nodiscard]] Value scope() const { return operand(0); }
  [[nodiscard]] spv::GroupOperation operation() const { return static_cast<spv::GroupOperation>(literal(1)); }
  [[nodiscard]] Value value() const { return operand(2); }
  // Null if it has neither.
  [[nodiscard]] Value cluster_size_or_partition() const {
    const bool has_one = operation() == spv::GroupOperation::ClusteredReduce || operand_count() > cluster_position;
    return has_one ? operand(cluster_position) : Value();
  }
};

}  // namespace hone::ir
