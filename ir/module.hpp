// A shader module: the arenas that hold every instruction, and what is declared at module scope.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "ir/annotation.hpp"
#include "ir/arena.hpp"
#include "ir/error.hpp"
#include "ir/id_map.hpp"
#include "ir/operands.hpp"
#include "ir/record.hpp"

namespace hone::ir {

// Where an instruction came from.
struct SourceLocation {
  Id file = 0;  // OpString
  Word line = 0;
  Word column = 0;
  Id debug_line = 0;   // a DebugLine extended instruction, in no block
  Id debug_scope = 0;  // likewise a DebugScope
};

struct EntryPoint {
  spv::ExecutionModel model;
  Id function;
  std::string name;
  std::vector<Id> interface;
};

// How far float arithmetic may be changed.
struct FloatRules {
  bool exact = false;        // no rewrite that can change a result's bits
  bool fold_inexact = true;  // constants may be folded although the result is rounded or approximated
  bool fold_denormals = true;
  bool has_precise = false;       // something is NoContraction
  bool tests_finiteness = false;  // the module has OpIsNan or OpIsInf
  bool has_fast_math_default = false;

  // Whether an operation must give the very bits that it would as written. glslang marks no extended instruction,
  // so any of those may be precise once something else is.
  [[nodiscard]] bool keeps_exact(Op op, Flags flags) const {
    return exact || (flags & (flag::no_contraction | flag::fast_math)) || (has_precise && is_glsl(op));
  }
};

// What passes have spent of the budgets that span many runs.
struct Spent {
  std::uint64_t unrolled_instructions = 0;
  std::uint64_t inlined_instructions = 0;
  std::uint64_t phi_entries = 0;
};

// The last uses seen of a variable that keep it in memory; see ir/analysis/variable_uses.hpp.
struct VariableWitnesses {
  Id dynamic_chain = 0;
  Id partial_store = 0;
};

// What a module says of itself, and the lists of what it declares.
struct ModuleHeader {
  Word version = 0x10000;
  std::vector<Capability> capabilities;
  std::vector<std::string> extensions;
  spv::AddressingModel addressing_model = spv::AddressingModel::Logical;
  spv::MemoryModel memory_model = spv::MemoryModel::GLSL450;
  std::vector<EntryPoint> entry_points;
  std::vector<Id> execution_modes;
  std::vector<Id> source_notes;  // OpSource and its like
  // Module-scope declarations, each after what it depends on. Erased ones stay listed. Types and constants
  // need not be: the writer emits those that something uses.
  std::vector<Id> globals;
  std::vector<Id> function_ids;
  std::vector<SourceLocation> locations{1};
  std::vector<Word> frozen_spec_ids;
  FloatRules float_rules;
  std::uint64_t input_size = 0;  // in instructions
  Spent spent;

  bool has_ordered_memory = false;  // something is decorated Volatile or Coherent
  bool has_invariant = false;
};

class Module : public ModuleHeader {
 public:
  Module();

  // A copy has the same ids, but handles of its own. Moving a module keeps its handles good.
  Module(const Module& other);
  Module(Module&& other) noexcept;
  Module& operator=(const Module& other) { return *this = Module(other); }
  Module& operator=(Module&& other) noexcept;

  // What stands for this id now.
  Instruction operator[](Id id) { return Instruction(records_[id]).current(); }
  // One past the largest id: the size of a side table.
  [[nodiscard]] Id bound() const { return static_cast<Id>(records_.size()); }
  // Reserves memory for an input of this size, and sets the limit past which growing throws UnsupportedModule.
  void expect_input(std::size_t words);

  // A new instruction, in no block.
  Instruction create(Op op, Type type = {}, const Operands& operands = {});
  // A copy in no block, with the same operands, flags, annotations and location.
  Instruction clone(Instruction original);
  // Another module with all that this one has outside its functions' blocks, compactly numbered. `new_ids` gets the
  // id there of each such thing. Whatever was erased becomes one erased instruction.
  Module copy_declarations(IdMap<Id>& new_ids);
  // Another module with the same contents and new ids. What was erased is gone, and the code lies in memory in the
  // order in which passes walk it.
  Module compacted();
  // A copy, in no block, of an instruction from the module whose declarations this one has. Its operands are given.
  Instruction import(Instruction foreign, Type type, const Operands& operands);

  // Leaves no link to anything that was replaced. Reading the module then writes nothing, so threads may share it.
  void settle_replacements();

  // Puts an unlinked child into a block or function: before `before`, or last if that is null.
  void link(Instruction child, Instruction parent, Instruction before = {});
  static void unlink(Instruction child);
  Block add_block(Function function);
  // A function without blocks.
  Function add_function(Type result, std::span<const Type> parameters);
  // Lists a new instruction among the globals, after all that are there.
  Instruction add_global(Op op, Type type, const Operands& operands);

  // The one type or constant with this content. An array or pointer type's stride is part of it.
  Instruction intern(Op op, Type type, const Operands& operands = {}, Word stride = 0);
  // The same for an existing instruction: gives an earlier equal one, or enters and gives this one.
  Instruction intern(Instruction candidate);

  // To be called when a type's members or length have changed.
  void forget_type_summaries() { tables_.type_summaries.clear(); }

  Type void_type();
  Type bool_type();
  Type int_type(Word width, bool is_signed);
  Type uint_type() { return int_type(32, false); }
  Type float_type(Word width);
  // `scalar` itself for one component.
  Type vector_type(Type scalar, Word components);
  Type array_type(Type element, Value length, Word stride = 0);
  Type pointer_type(StorageClass storage, Type pointee, Word stride = 0);
  // A new type each time: structs are nominal.
  Type create_struct(std::span<const Type> members);

  // A scalar, or a vector of equal components. Bits beyond the width are dropped.
  Value constant(Type type, std::uint64_t bits);
  Value uint_constant(Word value) { return constant(uint_type(), value); }
  Value bool_constant(bool value) { return constant(bool_type(), value); }
  Value composite_constant(Type type, std::span<const Value> elements);
  Value null_constant(Type type);
  // For a value that does not matter, or that was never stored. It is written as OpUndef.
  Value poison(Type type);
  // An element of a constant or undefined composite; null if `composite` is neither.
  Value constant_element(Value composite, Word index);

  [[nodiscard]] bool has_capability(Capability capability) const;
  void add_capability(Capability capability);
  [[nodiscard]] bool has_extension(std::string_view name) const;
  [[nodiscard]] bool version_at_least(Word minor) const { return version >= (0x10000 | minor << 8); }
  [[nodiscard]] bool is_entry_point(Function function) const;
  [[nodiscard]] bool has_stage(spv::ExecutionModel stage) const;
  // A device may round at a relaxed phi, and another shader with the same invariant output may have unrolled it.
  [[nodiscard]] Flags flags_for_phi(Flags wanted) const {
    return has_invariant ? wanted & ~flag::relaxed_precision : wanted;
  }
  // The functions that are not erased.
  SmallVector<Function> functions();
  FunctionAnalyses& analyses(Function function);

  IdMap<VariableWitnesses> variable_witnesses;

 private:
  friend class Instruction;
  friend class Type;
  using Family = Instruction::Family;
  using Record = Instruction::Record;

  // A list is never edited, so that copies of an instruction can share it.
  struct AnnotationList {
    Id newest = 0;
    // A bit for each decoration below 32, so that a struct's thousands of offsets are not searched at each access.
    std::uint32_t decorations = 0;
    std::uint32_t member_decorations = 0;
  };

  struct InternSlot {
    Word hash = 0;
    Id id = 0;
  };
  // How a record finds its module. It stays where it is when the module moves.
  struct Root {
    explicit Root(Module* owner) : module(owner) {}
    Module* module;
    Family childless{&module};
  };
  // What is the same in a copy of the module.
  struct Tables {
    std::vector<InternSlot> interned;
    std::size_t interned_count = 0;
    std::vector<AnnotationList> annotation_lists{1};
    IdMap<Type::Summary> type_summaries;
  };

  // A new instruction, in no block, with that many operands that the caller must construct.
  Record& add_record(Op op, Record* type, std::size_t operand_count);
  // What stands here for an instruction of the module that this one was copied from.
  Instruction twin_of(Instruction original, const IdMap<Id>& new_ids);
  // All but its opcode, type, operands and place.
  static void copy_details(const Record& source, Record& target);
  Operand* make_room(std::size_t operands);
  Family& own_family(Record& parent);
  InternSlot& find_intern_slot(Op op, Type type, std::span<const Operand> operands, Word stride);

  Arena arena_;
  std::unique_ptr<Root> root_;
  std::vector<Record*> records_;  // by id
  Tables tables_;
  // Analyses hold handles, so a copy of the module starts without them.
  std::vector<std::shared_ptr<FunctionAnalyses>> analyses_;
};

// Whether its result or an operand is made of floats.
bool touches_floats(Instruction instruction);

// Whether a module-scope declaration is written although nothing uses it.
bool stands_alone(Instruction global);
// Whether this is a type or constant for which an equal one may stand in.
bool is_shareable(Instruction declared);

}  // namespace hone::ir

#include "ir/instruction_inline.hpp"
