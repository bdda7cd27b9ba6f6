// Handles to the things in a module. A handle is one pointer, good for as long as the module: pass it by value.
// Include ir/module.hpp, which defines the inline members.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <spirv/unified1/spirv.hpp11>
#include <string>
#include <string_view>

#include "ir/flags.hpp"
#include "ir/opcode_traits.hpp"
#include "ir/small_vector.hpp"
#include "spirv/binary.hpp"
#include "spirv/floats.hpp"

namespace hone::ir {

using Word = std::uint32_t;
using Id = std::uint32_t;  // 0 is none
using Words = SmallVector<Word>;
using spirv::decode_float;
using spirv::encode_float;
using spirv::Enumerant;
using spirv::first_debug_opcode;
using spirv::first_glsl_opcode;
using spirv::max_nesting;
using spirv::OpcodeInfo;
using spirv::OperandKind;
using spirv::OperandSpec;
using spirv::Quantifier;
using spirv::TableRange;
using spv::Capability;
using spv::Decoration;
using spv::StorageClass;

class Annotation;
class Block;
class Function;
class Module;
class Operand;
class Operands;
class Type;
struct Use;

// Which entry of Module::locations says where an instruction came from. 0 is nowhere.
using LocationId = std::uint32_t;

// One past the module's largest id.
inline Id id_bound(const Module& module);
// A string as SPIR-V's literal words.
Words encode_string(std::string_view text);

// A linked list of instructions. The current one may be erased or replaced while iterating.
template <class Handle, bool reverse = false>
class Siblings {
 public:
  explicit Siblings(Handle first) : current_(first) {}
  [[nodiscard]] Siblings begin() const { return *this; }
  [[nodiscard]] std::nullptr_t end() const { return nullptr; }
  // Null counts as erased, so one test serves the loop below and the caller's.
  bool operator!=(std::nullptr_t) const { return !current_.is_erased(); }
  Handle operator*() const { return current_; }
  void operator++() {
    do current_ = Handle(reverse ? current_.previous() : current_.next());
    while (current_.is_erased() && current_);
  }

 private:
  Handle current_;
};

// Anything with an opcode: a type, constant, variable, function, block or instruction, with or without a result.
// Operands are SPIR-V's, less result type and result. Reading one out of range throws InvalidModule. A null handle
// reads as an erased instruction; changing it, or asking for its module, throws too.
class Instruction {
 public:
  Instruction() = default;
  // The instruction that was given this id, even if it has been replaced.
  Instruction(Module* module, Id id);

  explicit operator bool() const { return record_ != &null_record; }
  bool operator==(const Instruction& other) const { return record_ == other.record_; }
  [[nodiscard]] Id id() const;
  [[nodiscard]] Module& module() const;

  [[nodiscard]] Op op() const;
  [[nodiscard]] bool is(Op op) const { return this->op() == op; }
  // This instruction as one of ir/views.hpp; null if its opcode is another.
  template <class View>
  [[nodiscard]] View as() const {
    return View::matches(op()) ? View(*this) : View();
  }
  [[nodiscard]] bool is_erased() const { return is(Op::Nop); }
  [[nodiscard]] Type type() const;
  void set_type(Type type) const;
  [[nodiscard]] LocationId location() const;
  void set_location(LocationId location) const;
  // What stands for this value now, after any replacements.
  [[nodiscard]] Instruction current() const;

  [[nodiscard]] Flags flags() const;
  [[nodiscard]] bool has_flag(Flags any) const { return flags() & any; }
  void set_flags(Flags flags) const;
  void add_flags(Flags more) const { set_flags(flags() | more); }
  // It stays as and where it is: nothing may stand in for it, and it is not folded. All that is decorated is pinned.
  [[nodiscard]] bool is_pinned() const;
  void pin() const;

  // By position, for code that does not know the opcode. Other code uses a view.
  [[nodiscard]] std::uint32_t operand_count() const;
  [[nodiscard]] bool is_literal(std::uint32_t index) const;
  // The position of the first literal; operand_count() if there is none.
  [[nodiscard]] std::uint32_t first_literal() const;
  [[nodiscard]] Instruction operand(std::uint32_t index) const;
  [[nodiscard]] Word literal(std::uint32_t index) const;
  [[nodiscard]] Operand operand_or_literal(std::uint32_t index) const;
  [[nodiscard]] std::string string(std::uint32_t first = 0) const;
  // A copy of the operands from `first` on.
  [[nodiscard]] Operands operands(std::uint32_t first = 0) const;
  // Calls visit(Instruction) for each operand that is an id.
  template <class Visit>
  void for_each_operand(Visit visit) const;
  // The same with visit(Operand), for the literals too.
  template <class Visit>
  void for_each_operand_or_literal(Visit visit) const;
  // The same with visit(Use), which may change the operand.
  template <class Visit>
  void for_each_use(Visit visit) const;
  // Replaces each id operand by map(Instruction).
  template <class Map>
  void map_operands(Map map) const;
  void set_operand(std::uint32_t index, Instruction value) const;
  void set_literal(std::uint32_t index, Word value) const;
  void set_operands(const Operands& operands) const;
  // Keeps the first `count`.
  void truncate_operands(std::uint32_t count) const;
  // These two make it another instruction in place, which keeps its type, flags and uses.
  void rewrite(Op op, const Operands& operands) const;
  void change_opcode(Op op) const;

  // Null for what is declared at module scope.
  [[nodiscard]] Block block() const;
  // Whether it is a block, or in one.
  [[nodiscard]] bool is_in_function() const;
  [[nodiscard]] Instruction next() const;
  [[nodiscard]] Instruction previous() const;
  void erase() const;
  // Sends every use to `value`, in constant time, and erases this. `value` must be available here. If only this is
  // NonUniform, the uses get a copy of `value` that is too.
  void replace_with(Instruction value) const;

  // Names and decorations, newest first. Copies of an instruction share them.
  [[nodiscard]] Siblings<Annotation> annotations() const;
  [[nodiscard]] bool is_annotated() const;
  // Whether it has a decoration that is not a flag.
  [[nodiscard]] bool is_decorated() const;
  [[nodiscard]] bool has_decoration(Decoration decoration) const;
  [[nodiscard]] std::optional<Word> decoration(Decoration decoration) const;
  [[nodiscard]] bool has_member_decoration(Decoration decoration) const;
  [[nodiscard]] std::optional<Word> member_decoration(Word member, Decoration decoration) const;
  [[nodiscard]] std::string name() const;
  // `operands` leave out the target.
  void annotate(Op op, const Operands& operands) const;
  void decorate(Decoration decoration, std::optional<Word> value = {}) const;
  void decorate_member(Word member, Decoration decoration, std::optional<Word> value = {}) const;
  // Takes the flags, names and decorations of `original` in place of its own.
  void copy_annotations(Instruction original) const;
  // Keeps the annotations for which keep(Annotation) holds.
  template <class Keep>
  void filter_annotations(Keep keep) const;

  // Fixed at compile time: specialization constants and undefined values are not.
  [[nodiscard]] bool is_constant() const { return has_trait(op(), trait::constant); }
  [[nodiscard]] bool is_spec_constant() const { return has_trait(op(), trait::spec_constant); }
  // Any value may take the place of poison. An OpUndef is some value, which poison may not replace; and most values
  // may be poison.
  [[nodiscard]] bool is_poison() const { return is(Op::PoisonKHR); }
  [[nodiscard]] bool is_undefined() const { return is_poison() || is(Op::Undef); }
  [[nodiscard]] bool is_variable() const { return is(Op::Variable) || is(Op::UntypedVariableKHR); }
  // The zero-extended bits of a scalar constant.
  [[nodiscard]] std::optional<std::uint64_t> bits() const;
  // The same, also for a vector constant whose components are equal.
  [[nodiscard]] std::optional<std::uint64_t> splat_bits() const;

 protected:
  [[nodiscard]] Operand& slot(std::uint32_t index) const;
  // For an instruction whose operands from `index` on are all ids.
  void remove_id(std::uint32_t index) const;
  // In amortized constant time, for an instruction whose operands are all ids.
  void append_id(Instruction value) const;

 private:
  friend class Block;
  friend class BlockOrder;
  friend class Function;
  friend class Module;
  friend class Operand;
  friend class Type;
  struct Family;
  struct Record;

  explicit Instruction(Record* record) : record_(record) {}
  // These two follow a link to what stands there now, and shorten it.
  static Instruction follow(Record*& link);
  static Instruction follow(Operand& id);
  static Record* follow_replacements(Record* replaced);

  [[nodiscard]] Record& edit() const;
  void set_annotations(std::span<const Instruction> newest_first) const;

  static Family null_family;
  static Record null_record;

  Record* record_ = &null_record;
};

using Value = Instruction;
using Values = SmallVector<Value>;

class Type : public Instruction {
 public:
  Type() = default;
  explicit Type(Instruction type) : Instruction(type) {}

  [[nodiscard]] bool is_bool() const { return is(Op::TypeBool); }
  [[nodiscard]] bool is_int() const { return is(Op::TypeInt); }
  // IEEE 754 only: Hone does no arithmetic on bfloat16 or 8-bit floats.
  [[nodiscard]] bool is_float() const { return is(Op::TypeFloat) && operand_count() == 1; }
  [[nodiscard]] bool is_scalar() const { return is_bool() || is_int() || is(Op::TypeFloat); }
  [[nodiscard]] bool is_vector() const { return is(Op::TypeVector); }
  [[nodiscard]] bool is_aggregate() const { return is(Op::TypeStruct) || is(Op::TypeArray); }
  [[nodiscard]] bool is_pointer() const { return is(Op::TypePointer) || is(Op::TypeUntypedPointerKHR); }
  [[nodiscard]] bool is_signed() const { return scalar().is_int() && scalar().literal(1) != 0; }
  // A vector's component type; any other type itself.
  [[nodiscard]] Type scalar() const { return is_vector() ? Type(operand(0)) : *this; }
  [[nodiscard]] std::uint32_t components() const { return is_vector() ? literal(1) : 1; }
  // Bits of a scalar or of a vector's component: 1 for bool, 0 for other types.
  [[nodiscard]] std::uint32_t width() const;
  // Members, elements, columns or components; 0 where that is not known at compile time.
  [[nodiscard]] std::uint32_t length() const;
  [[nodiscard]] Type element(std::uint32_t index = 0) const { return Type(operand(is(Op::TypeStruct) ? index : 0)); }
  // The part that an access chain's index selects, and that a path of literal indices does.
  [[nodiscard]] Type indexed_by(Value index) const { return element(static_cast<Word>(index.bits().value_or(0))); }
  [[nodiscard]] Type at(std::span<const Word> path) const;
  // The constant, of either kind, that gives an array or a long vector its length.
  [[nodiscard]] Value length_constant() const { return operand(1); }
  // The element type of an array, of arrays; any other type itself.
  [[nodiscard]] Type without_arrays() const;
  [[nodiscard]] StorageClass storage_class() const { return static_cast<StorageClass>(literal(0)); }
  // Null for an untyped pointer.
  [[nodiscard]] Type pointee() const { return Type(is(Op::TypePointer) ? operand(1) : Instruction()); }
  // Whether other types may name this pointer type before its definition.
  [[nodiscard]] bool is_forward_pointer() const;
  void make_forward_pointer() const;
  // Scalars at the leaves, saturating; a type of unknown length counts as huge.
  [[nodiscard]] std::uint32_t scalar_count() const;
  // Whether phis and undefined values of this type are valid: not for images, samplers, logical pointers or
  // 8- and 16-bit types that the module may only store.
  [[nodiscard]] bool is_plain_data() const;
  // Plain data that a Function variable may hold: from SPIR-V 1.5 on, nothing with offsets or strides.
  [[nodiscard]] bool suits_a_local() const;

 private:
  struct Summary {
    std::uint32_t scalars : 30 = 0;  // 0 until it is computed
    bool is_plain : 1 = false;
    bool has_layout : 1 = false;  // offsets or strides, in a version that minds
  };
  friend class Module;

  [[nodiscard]] Summary summary() const;
  [[nodiscard]] Summary summarize() const;
};

// Phis, then other instructions, then a merge instruction if it is a header, then a terminator.
class Block : public Instruction {
 public:
  Block() = default;
  explicit Block(Instruction label) : Instruction(label) {}

  [[nodiscard]] Function function() const;
  [[nodiscard]] Instruction first() const;
  [[nodiscard]] Instruction terminator() const;
  [[nodiscard]] Siblings<Instruction> instructions() const { return Siblings<Instruction>(first()); }
  [[nodiscard]] Siblings<Instruction, true> reversed() const { return Siblings<Instruction, true>(terminator()); }
  // Null unless this is a header.
  [[nodiscard]] Instruction merge_instruction() const;
  [[nodiscard]] Block merge() const;
  [[nodiscard]] Block continue_target() const;
  [[nodiscard]] bool is_loop_header() const { return merge_instruction().is(Op::LoopMerge); }
  // The position in the function's BlockOrder, while that is valid.
  [[nodiscard]] std::uint32_t index() const;
  // Calls visit(Block) for each edge of the terminator, so twice for a block named twice.
  template <class Visit>
  void for_each_successor(Visit visit) const;
  // Calls visit(Phi); see ir/views.hpp.
  template <class Visit>
  void for_each_phi(Visit visit) const;
};

// The type is the return type. Operands: the FunctionControl literal, then the parameters.
class Function : public Instruction {
 public:
  Function() = default;
  explicit Function(Instruction function) : Instruction(function) {}

  [[nodiscard]] Block entry() const;
  [[nodiscard]] Siblings<Block> blocks() const { return Siblings<Block>(entry()); }
  // The block that was added last, which tells whether any were.
  [[nodiscard]] Block newest_block() const;
  [[nodiscard]] Word control() const { return literal(0); }
  [[nodiscard]] bool asks(spv::FunctionControlMask hint) const { return control() & static_cast<Word>(hint); }
  void set_control(spv::FunctionControlMask hints) const { set_literal(0, static_cast<Word>(hints)); }
  [[nodiscard]] std::uint32_t parameter_count() const { return operand_count() - 1; }
  [[nodiscard]] Value parameter(std::uint32_t index) const { return operand(index + 1); }
  void set_parameter(std::uint32_t index, Value parameter) const { set_operand(index + 1, parameter); }
  void remove_parameter(std::uint32_t index) const { remove_id(index + 1); }
  // Calls visit(Instruction) for each instruction, in no particular block order.
  template <class Visit>
  void for_each_instruction(Visit visit) const;
  // Debug instructions do not count, so that they never change a decision.
  [[nodiscard]] std::uint32_t size() const;
};

// One operand of one instruction.
struct Use {
  Instruction user;
  std::uint32_t position = 0;

  [[nodiscard]] Value value() const { return user.operand(position); }
  void set(Value value) const { user.set_operand(position, value); }
  // Where the value must be available: the user's block, or the predecessor that a phi takes it from.
  [[nodiscard]] Block place() const { return user.is(Op::Phi) ? Block(user.operand(position + 1)) : user.block(); }
};

}  // namespace hone::ir
