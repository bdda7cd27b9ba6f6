// An array that stands for a vector or a matrix has a stride in explicitly laid out memory and must have none
// elsewhere. Values use the form without, and are converted where they enter or leave memory or an aggregate that has
// the other.
#include "passes/lower/retype/rewrite_types.hpp"

#include "ir/debug_info.hpp"
#include "ir/memory.hpp"
#include "ir/pass.hpp"

namespace hone::passes::retype {
namespace {

using ir::Decoration;
using ir::StorageClass;

struct Layout {
  bool is_explicit = false;
  Word matrix_stride = 0;
};

class TypeRewriter {
 public:
  TypeRewriter(ir::Builder& builder, const TypeMapping& mapping)
      : builder_(builder),
        module_(builder.module),
        mapping_(mapping),
        contents_(module_, [this](Type scalar) { return static_cast<bool>(mapped(scalar)); }),
        lowered_(module_) {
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
      if ((declared.is_constant() || declared.is_undefined()) && contents_.has_scalar(declared.type()))
        constants.push_back(declared);
      narrow_module_scope_operands(declared);
    }
    // Forwarding hides the old types, so it comes last.
    for (const Type type : types) lower(type);
    while (!structs_.empty()) {
      const Type type = structs_.back();
      structs_.pop_back();
      lower_members(type);
    }
    for (const Value constant : constants) lower_constant(constant, lower(constant.type()));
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

  [[nodiscard]] Type mapped(Type type) const { return type.is_scalar() ? mapping_.scalar(type) : Type(); }

  Value narrowed(Value operand) {
    if (!operand.type() || !mapped(operand.type())) return operand;
    if (operand.is_spec_constant() && mapping_.count) return mapping_.count(operand);
    if (!operand.is(Op::Constant)) return operand;
    return module_.uint_constant(static_cast<Word>(std::min<std::uint64_t>(*operand.bits(), ~0U)));
  }

  // Modes, decorations and debug information want scalars. A mapped constant that a debug variable names is dropped.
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

  Type array_of(Type element, Word length, Word stride) {
    return module_.array_type(element, module_.uint_constant(length), stride);
  }

  static Word bytes_of(Type vector) { return vector.width() / 8 * vector.components(); }

  [[nodiscard]] bool becomes_array_of_columns(Type type) const {
    const Type scalar = type.is(Op::TypeMatrix) ? mapped(type.element().scalar()) : Type();
    return scalar && (!scalar.is_float() || mapping_.splits_matrices);
  }

  Type lower_vector(Type vector, Layout layout) {
    const Type scalar = mapped(vector.scalar());
    if (!scalar) return vector;
    if (!scalar.is_vector()) return module_.vector_type(scalar, vector.components());
    return array_of(scalar, vector.components(), layout.is_explicit ? bytes_of(scalar) : 0);
  }

  // A struct stays the same type, with new members, which also ends every cycle of pointers.
  Type lower(Type type, Layout layout = {}) {
    const bool depends_on_layout = layout.matrix_stride || (layout.is_explicit && type.is_vector());
    if (const Instruction known = lowered_.get(type); known && !depends_on_layout) return Type(known);
    Type result = type;
    if (const Type scalar = mapped(type)) {
      result = scalar;
      if (scalar.is_vector()) split_scalar_ = scalar;
    } else if (type.is_vector()) {
      result = lower_vector(type, layout);
    } else if (becomes_array_of_columns(type)) {
      result = array_of(lower(type.element(), {layout.matrix_stride != 0}), type.length(), layout.matrix_stride);
    } else if (type.is(Op::TypeMatrix)) {
      result = with_operands(type, {lower(type.element()), Literal(type.length())});
    } else if (type.is(Op::TypePointer)) {
      const Type pointee = mapping_.pointee ? mapping_.pointee(type) : type.pointee();
      result =
          with_operands(type, {Literal(type.storage_class()), lower(pointee, {is_laid_out(type.storage_class())})});
      if (type.is_forward_pointer()) result.make_forward_pointer();
    } else if (type.is(Op::TypeArray) || type.is(Op::TypeRuntimeArray)) {
      Operands operands{lower(type.element(), {type.is_decorated(), layout.matrix_stride})};
      if (type.is(Op::TypeArray)) operands.add(narrowed(type.length_constant()));
      result = with_operands(type, operands);
    } else if (type.is(Op::TypeStruct)) {
      structs_.push_back(type);
    }
    if (!depends_on_layout) lowered_[type] = result;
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
    contents_.has_scalar(type);  // remembered from the old members
    bool laid_out = type.has_member_decoration(Decoration::Offset);
    for (const Instruction annotation : type.annotations()) laid_out |= annotation.is(Op::MemberDecorateIdEXT);
    for (Word i = 0; i < type.length(); ++i) {
      Layout layout{laid_out};
      if (becomes_array_of_columns(type.element(i).without_arrays()))
        layout.matrix_stride = take_matrix_stride(type, i);
      type.set_operand(i, lower(type.element(i), layout));
    }
  }

  static Word take_matrix_stride(Type type, Word member) {
    const Word stride = type.member_decoration(member, Decoration::MatrixStride).value_or(0);
    type.filter_annotations([&](ir::Annotation note) {
      return !note.is_of_member() || note.member() != member ||
             !(note.says(Decoration::MatrixStride) || note.says(Decoration::ColMajor) ||
               note.says(Decoration::RowMajor));
    });
    return stride;
  }

  Value with_bits(Type type, std::uint64_t bits) {
    if (!type.is_vector()) return module_.constant(type, bits);
    Values parts;
    for (Word i = 0; i < type.components(); ++i)
      parts.push_back(module_.constant(type.scalar(), bits >> i * type.width()));
    return module_.composite_constant(type, parts);
  }

  Value lower_constant(Value constant, Type type) {
    const Type old_type = constant.type();
    if (!contents_.has_scalar(old_type)) return constant;
    if (const Value known = lowered_.get(constant); known && (known.type() == type || known == constant)) return known;
    Value result;
    if (const auto bits = constant.bits()) {
      result = with_bits(type, *bits);
    } else if (constant.is_undefined() || constant.is(Op::ConstantNull)) {
      result = constant.is_undefined() ? module_.intern(constant.op(), type) : module_.null_constant(type);
    } else {
      Operands elements;
      for (Word i = 0; i < constant.operand_count(); ++i)
        elements.add(lower_constant(constant.operand(i), type.element(i)));
      result = module_.intern(constant.op(), type, elements);
    }
    if (type == lower(old_type)) lowered_[constant] = result;
    return result;
  }

  // The two types differ only where they are the two forms of a vector or a matrix.
  Value converted(Value value, Type type) {
    if (value.type() == type || !type.is(Op::TypeArray)) return value;
    Values components;
    for (Word i = 0; i < type.length(); ++i)
      components.push_back(converted(builder_.extract(value, i), type.element()));
    return builder_.construct(type, components);
  }

  // The form that a value of this type has behind `pointer`.
  Type stored_form(Type type, Value pointer) {
    if (const Type pointee = pointer.type().pointee()) return pointee;
    const bool is_vector =
        type.is(Op::TypeArray) && type.element() == split_scalar_ && type.length() != 0 && !type.is_decorated();
    return is_vector && is_laid_out(pointer.type().storage_class())
               ? array_of(split_scalar_, type.length(), bytes_of(split_scalar_))
               : type;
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
      case Op::CopyLogical:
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

  ir::Builder& builder_;
  ir::Module& module_;
  const TypeMapping& mapping_;
  TypeContents contents_;
  Type split_scalar_;               // the vector that a scalar becomes, if one does
  std::vector<Type> structs_;       // whose members are still to do
  ir::IdMap<Instruction> lowered_;  // of types and constants, in the form that values have
  bool has_workgroup_blocks_ = false;
};

}  // namespace

void rewrite_types(ir::Builder& builder, const TypeMapping& mapping) { TypeRewriter(builder, mapping).run(); }

}  // namespace hone::passes::retype
