#include "frontend/reader/declarations.hpp"

#include <bit>

namespace hone::frontend {
namespace {

using namespace ir;

// Passes handle each component of a vector, and each column of a matrix, on its own.
constexpr std::uint32_t max_components = 4096;

void require(bool holds, const char* fault) {
  if (!holds) throw InvalidModule(fault);
}

bool names_type(Instruction operand) {
  return opcode_info(operand.op()).declares_type || Type(operand).is_forward_pointer();
}

void check_components(Type type) {
  require(type.is_vector() ? type.element().is_scalar() : type.element().is_vector(), "its parts have the wrong type");
  require(type.length() != 0, "it has no components");
  if (type.length() > max_components)
    throw UnsupportedModule("it has more than " + std::to_string(max_components) + " components");
}

void check_width(Type type) {
  const Word width = type.width();
  // Floats with an encoding of their own may be narrower than a byte.
  const bool is_ordinary = type.is_int() || type.is_float();
  if (width == 0 || width > 64 || (is_ordinary && (width < (type.is_int() ? 8 : 16) || !std::has_single_bit(width))))
    throw UnsupportedModule("Hone knows no number of " + std::to_string(width) + " bits");
}

void check_constituents(Value composite) {
  const Type type = composite.type();
  require(!type.is_scalar() && !type.is_pointer(), "its type is not a composite");
  // A length that is not known here is a specialization constant, or a cooperative matrix's.
  if (type.length() == 0) return;
  require(composite.operand_count() == type.length(), "it has the wrong number of constituents");
  for (Word i = 0; type.is_vector() && i < type.length(); ++i)
    require(composite.operand(i).type() == type.element(), "a constituent has the wrong type");
}

}  // namespace

void check_declaration(Instruction declared) {
  const Type type(declared);
  // Every cycle of types then passes through a struct, where recursions over pointers stop.
  if (type.is_forward_pointer())
    require(type.is_pointer() && (!type.pointee() || type.pointee().is(Op::TypeStruct)),
            "OpTypeForwardPointer declared it as a pointer to a struct");
  switch (declared.op()) {
    case Op::TypeInt:
    case Op::TypeFloat: return check_width(type);
    case Op::TypeVector:
    case Op::TypeMatrix: return check_components(type);
    case Op::TypeArray:
    case Op::TypeRuntimeArray: return require(names_type(type.element()), "its element is not a type");
    case Op::TypePointer: return require(names_type(type.pointee()), "it points to something that is not a type");
    case Op::TypeStruct:
      return type.for_each_operand([](Instruction member) { require(names_type(member), "a member is not a type"); });
    case Op::ConstantTrue:
    case Op::ConstantFalse:
    case Op::SpecConstantTrue:
    case Op::SpecConstantFalse: return require(declared.type().is_bool(), "its type is not bool");
    case Op::Constant:
    case Op::SpecConstant:
      require(declared.type().is_int() || declared.type().is(Op::TypeFloat), "its type is not a number");
      return require(declared.operand_count() == (declared.type().width() + 31) / 32, "its size is not its type's");
    case Op::ConstantComposite:
    case Op::SpecConstantComposite: return check_constituents(declared);
    default: return;
  }
}

}  // namespace hone::frontend
