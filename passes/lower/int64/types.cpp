// The last step: types and constants. An integer becomes a uvec2 and a vector an array of them, so that offsets,
// strides and indices stay as they are and a component keeps a pointer of its own.
//
// That array has a stride in explicitly laid out memory and must have none elsewhere. Values use the form without,
// and are converted where they enter or leave memory or an aggregate that has the other.
#include "ir/debug_info.hpp"
#include "ir/memory.hpp"
#include "ir/pass.hpp"
#include "passes/lower/int64/steps.hpp"

namespace hone::passes::int64 {
namespace {

using ir::Decoration;
using ir::StorageClass;

constexpr Word pair_bytes = 8;

class TypeLowering {
 public:
  explicit TypeLowering(WordBuilder& builder)
      : builder_(builder), module_(builder.module), contents_(module_), lowered_(module_) {
    for (const ir::Id id : module_.globals) {
      const Value global = module_[id];
      if (!global.is_variable() || global.type().storage_class() != StorageClass::Workgroup) continue;
      has_workgroup_blocks_ |= !global.is(Op::Variable) || ir::is_block(global);
    }
  }

  void run() {
    std::vector<Type> types;
    std::vector<Value> constants;
    for (ir::Id id = 1, end = module_.bound(); id < end; ++id) {
      const Instruction declared(&module_, id);
      if (spirv::opcode_info(declared.op()).declares_type) types.push_back(Type(declared));
      if ((declared.is_constant() || declared.is_undefined()) && contents_.has_integer(declared.type()))
        constants.push_back(declared);
      narrow_module_scope_operands(declared);
    }
    // Forwarding hides the old types, so it comes last.
    for (const Type type : types) {
      if (type.is(Op::TypeStruct)) lower_members(type);
      lower(type, false);
    }
    for (const Value constant : constants) lower_constant(constant, lower(constant.type(), false));
    for (const Value constant : constants) forward(constant);
    for (const Type type : types) forward(type);
    module_.forget_type_summaries();
    ir::for_each_instruction(module_, ir::Preserves::control_flow,
                             [&](ir::Builder&, Instruction instruction) { return reconcile(instruction); });
  }

 private:
  void forward(Instruction old) {
    if (const Instruction lowered = lowered_.get(old); lowered && lowered != old) old.replace_with(lowered);
  }

  Value narrowed(Value operand) {
    if (!operand.is(Op::Constant) || !is_wide(operand.type())) return operand;
    return module_.uint_constant(static_cast<Word>(std::min<std::uint64_t>(*operand.bits(), ~0U)));
  }

  // Modes, decorations and debug information want scalars. A 64-bit constant that a debug variable names is dropped.
  void narrow_module_scope_operands(Instruction user) {
    const bool is_debug = !user.block() && ir::is_debug_info(user);
    if (!is_debug && !user.is(Op::ExecutionModeId) && !user.is(Op::DecorateId) && !user.is(Op::MemberDecorateIdEXT))
      return;
    const bool names_value = is_debug && ir::debug_op_of(user) == ir::DebugOp::GlobalVariable;
    user.map_operands([&](Value operand) {
      return names_value && narrowed(operand) != operand ? module_.create(Op::Nop) : narrowed(operand);
    });
  }

  [[nodiscard]] bool is_laid_out(StorageClass storage) const {
    using enum StorageClass;
    return storage == StorageBuffer || storage == PhysicalStorageBuffer || storage == Uniform ||
           storage == PushConstant || storage == ShaderRecordBufferKHR ||
           (storage == Workgroup && has_workgroup_blocks_);
  }

  Type vector_array(Word components, bool laid_out) {
    return module_.array_type(builder_.uvec2, module_.uint_constant(components), laid_out ? pair_bytes : 0);
  }

  // A struct stays the same type, with new members, which also ends every cycle of pointers.
  Type lower(Type type, bool laid_out) {
    if (laid_out && is_wide_vector(type)) return vector_array(type.components(), true);
    if (const Instruction known = lowered_.get(type)) return Type(known);
    Type result = type;
    if (is_wide(type)) {
      result = type.is_vector() ? vector_array(type.components(), false) : builder_.uvec2;
    } else if (type.is(Op::TypePointer)) {
      result = with_operands(type,
                             {Literal(type.storage_class()), lower(type.pointee(), is_laid_out(type.storage_class()))});
    } else if (type.is(Op::TypeArray) || type.is(Op::TypeRuntimeArray)) {
      Operands operands{lower(type.element(), type.is_decorated())};
      if (type.is(Op::TypeArray)) operands.add(narrowed(type.length_constant()));
      result = with_operands(type, operands);
    }
    lowered_[type] = result;
    return result;
  }

  Type with_operands(Type type, const Operands& operands) {
    if (operands == type.operands()) return type;
    const Type copy(module_.clone(type));
    copy.set_operands(operands);
    // Interning knows of no decoration but the stride.
    const bool is_unique = type.is_decorated() && !type.has_decoration(Decoration::ArrayStride);
    return is_unique ? copy : Type(module_.intern(copy));
  }

  void lower_members(Type type) {
    contents_.has_integer(type);  // remembered from the old members
    bool laid_out = type.has_member_decoration(Decoration::Offset);
    for (const Instruction annotation : type.annotations()) laid_out |= annotation.is(Op::MemberDecorateIdEXT);
    type.map_operands([&](Instruction member) { return lower(Type(member), laid_out); });
  }

  Value lower_constant(Value constant, Type type) {
    const Type old_type = constant.type();
    if (!contents_.has_integer(old_type)) return constant;
    if (const Value known = lowered_.get(constant); known && (known.type() == type || known == constant)) return known;
    Value result;
    if (const auto bits = constant.bits()) {
      result = join(pair_constant(builder_, *bits), type);
    } else if (constant.is_undefined() || constant.is(Op::ConstantNull)) {
      result = constant.is_undefined() ? module_.intern(constant.op(), type) : module_.null_constant(type);
    } else {
      Operands elements;
      for (Word i = 0; i < constant.operand_count(); ++i)
        elements.add(lower_constant(constant.operand(i), type.element(i)));
      result = module_.intern(constant.op(), type, elements);
    }
    if (type == lower(old_type, false)) lowered_[constant] = result;
    return result;
  }

  // The two types differ only where they are the two forms of a vector.
  Value converted(Value value, Type type) {
    if (value.type() == type || !type.is(Op::TypeArray)) return value;
    Values components;
    for (Word i = 0; i < type.length(); ++i) components.push_back(builder_.extract(value, i));
    return builder_.construct(type, components);
  }

  // The form that a value of this type has behind `pointer`.
  Type stored_form(Type type, Value pointer) {
    if (const Type pointee = pointer.type().pointee()) return pointee;
    const bool is_vector =
        type.is(Op::TypeArray) && type.element() == builder_.uvec2 && type.length() != 0 && !type.is_decorated();
    return is_vector && is_laid_out(pointer.type().storage_class()) ? vector_array(type.length(), true) : type;
  }

  bool convert_operand(ir::Use use, Type type) {
    const Value before = use.value();
    use.set(converted(before, type));
    return use.value() != before;
  }

  // Gives the instruction the type that its operands produce, and its users the type that they expect.
  bool convert_result(Instruction instruction, Type actual) {
    if (instruction.type() == actual) return false;
    const Value copy = builder_.insert(module_.clone(instruction));
    copy.set_type(actual);
    builder_.replace(instruction, converted(copy, instruction.type()));
    return true;
  }

  bool retype_pointer(Value pointer, Type pointee) {
    const Type type = pointer.type();
    if (!pointee || !type.is(Op::TypePointer) || pointee == type.pointee()) return false;
    pointer.set_type(with_operands(type, {Literal(type.storage_class()), pointee}));
    return true;
  }

  bool reconcile_chain(ir::AnyChain chain) {
    if (!chain.is_untyped()) return chain.base_type() && retype_pointer(chain, chain.type_after(chain.index_count()));
    chain.set_untyped_base_type(stored_form(chain.base_type(), chain));
    return true;
  }

  bool reconcile(Instruction instruction) {
    builder_.stand_before(instruction);
    const Type type = instruction.type();
    if (const auto chain = instruction.as<ir::AnyChain>()) return reconcile_chain(chain);
    switch (instruction.op()) {
      case Op::Bitcast:
        if (ir::Unary(instruction).source().type() != type) return false;
        if (instruction.flags() || instruction.is_pinned())
          instruction.change_opcode(Op::CopyObject);
        else
          instruction.replace_with(ir::Unary(instruction).source());
        return true;
      case Op::CopyObject: return retype_pointer(instruction, ir::Unary(instruction).source().type().pointee());
      case Op::Load: return convert_result(instruction, stored_form(type, ir::Load(instruction).pointer()));
      case Op::Store: {
        const ir::Store store(instruction);
        return convert_operand(store.use_of_value(), stored_form(store.value().type(), store.pointer()));
      }
      case Op::CompositeExtract: {
        const ir::Extract extract(instruction);
        return convert_result(extract, extract.composite().type().at(extract.path()));
      }
      case Op::CompositeInsert:
        return convert_operand(ir::Insert(instruction).use_of_element(), type.at(ir::Insert(instruction).path()));
      case Op::CompositeConstruct:
      case Op::CompositeConstructReplicateEXT: {
        bool progress = false;
        for (std::uint32_t i = 0; type.is_aggregate() && i < instruction.operand_count(); ++i)
          progress |= convert_operand({instruction, i}, type.element(i));
        return progress;
      }
      default: return false;
    }
  }

  WordBuilder& builder_;
  ir::Module& module_;
  WideContents contents_;
  ir::IdMap<Instruction> lowered_;  // of types and constants, in the form that values have
  bool has_workgroup_blocks_ = false;
};

}  // namespace

std::uint8_t WideContents::contents(Type type) {
  if (const std::uint8_t known = known_.get(type)) return known;
  std::uint8_t result = seen;
  if (is_wide(type)) result |= type.is_vector() ? integer | vector : integer;
  if (type.is(Op::TypeArray) || type.is(Op::TypeRuntimeArray)) result |= contents(type.element());
  if (type.is(Op::TypeStruct)) type.for_each_operand([&](Instruction member) { result |= contents(Type(member)); });
  return known_[type] = result;
}

void lower_types(WordBuilder& builder) { TypeLowering(builder).run(); }

}  // namespace hone::passes::int64
