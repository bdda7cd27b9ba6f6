// Has every variable, composite, phi and call that holds a handle hold its code instead.
//
//   Store %local (Load %day)              Store %local (1, 0, 0, 0)
//   %image = Load %local            =>    %image = placeholder for (Load %local)
#include "ir/analysis/variable_uses.hpp"
#include "ir/debug_info.hpp"
#include "ir/pass.hpp"
#include "passes/lower/hlsl/steps.hpp"

namespace hone::passes::hlsl {
namespace {

using namespace ir;

constexpr std::uint32_t max_copied_handles = 4096;

class Encoder {
 public:
  Encoder(Module& module, HandleCodes& codes) : module_(module), codes_(codes), builder_(module) {}

  void run() {
    for (const Variable variable : globals_of(module_, {StorageClass::Private})) retype(variable);
    std::vector<Instruction> code;
    for (const Function function : module_.functions()) {
      retype(function);
      function.for_each_operand([&](Value parameter) {
        // Another module knows this function by its signature.
        if (!function.is_pinned()) retype(parameter);
      });
      for (const Block block : block_order(function).blocks())
        for (const Instruction instruction : block.instructions()) code.push_back(instruction);
    }
    for (const Instruction instruction : code) retype(instruction);
    for (const Instruction user : code) adapt_operands(user);
    for (const Variable variable : globals_of(module_, {StorageClass::Private})) adapt_operands(variable);
  }

 private:
  [[nodiscard]] bool is_code(Value value) const { return static_cast<bool>(handle_types_.get(value)); }

  Type encoded(Type type) {
    if (!types_.holds_handle(type)) return type;
    if (is_handle(type)) return codes_.type();
    if (const Type earlier = encoded_.get(type)) return earlier;
    if (type.is(Op::TypeRuntimeArray))
      throw CompileError("cannot legalize a local array of resources that has no size and is assigned more than once");
    Type made;
    if (type.is(Op::TypeArray)) {
      made = module_.array_type(encoded(type.element()), type.length_constant());
    } else {
      SmallVector<Type> members;
      type.for_each_operand([&](Instruction member) { members.push_back(encoded(Type(member))); });
      made = module_.create_struct(members);
    }
    return encoded_[type] = made;
  }

  // Whether the value is a handle, or has some, that it did not get straight from a resource.
  bool holds(Value value) {
    if (!types_.holds_handle(value.type())) return false;
    switch (value.op()) {
      case Op::Load: return static_cast<bool>(pointees_.get(Load(value).pointer()));
      case Op::CopyObject: return is_code(Unary(value).source()) || !is_handle(value.type());
      case Op::FunctionParameter: return !value.type().is_pointer();
      case Op::Function: return !value.is_pinned();
      case Op::FunctionCall: return !Call(value).callee().is_pinned();
      case Op::Phi:
      case Op::Select:
      case Op::CopyLogical:
      case Op::CompositeConstruct:
      case Op::CompositeExtract:
      case Op::CompositeInsert: return true;
      default: return false;
    }
  }

  void retype(Value value) {
    const Type type = value.type();
    if (holds(value)) {
      if (value.has_flag(flag::non_uniform)) codes_.note_non_uniform(type);
      // A code must stay exact.
      value.set_flags(0);
      handle_types_[value] = type;
      value.set_type(encoded(type));
    } else if (type.is(Op::TypePointer) && is_invocation_private(value) && types_.holds_handle(type.pointee())) {
      value.set_flags(0);
      pointees_[value] = type.pointee();
      value.set_type(module_.pointer_type(type.storage_class(), encoded(type.pointee())));
    }
  }

  bool wants_code(Use use) {
    const Instruction user = use.user;
    if (const auto call = user.as<Call>())
      return use.position != 0 && is_code(call.callee().parameter(use.position - 1));
    if (const auto store = user.as<Store>())
      return use.position == store.use_of_value().position && pointees_.get(store.pointer());
    if (user.is(Op::ReturnValue)) return is_code(user.block().function());
    if (user.is(Op::Load)) return false;
    return user.is(Op::CompositeExtract) || user.is(Op::Variable) || is_code(user);
  }

  Value encode(Value value) {
    const Type type = value.type();
    if (!types_.holds_handle(type)) return value;
    if (value.is_undefined()) return module_.poison(encoded(type));
    if (value.is(Op::ConstantNull)) return module_.null_constant(encoded(type));
    if (is_handle(type)) return codes_.encode(builder_, value);
    if (!value.is(Op::Load) || type.scalar_count() > max_copied_handles) {
      throw error_at(value, "cannot legalize a copy of more than " + std::to_string(max_copied_handles) +
                                " resources that is changed");
    }
    const Deref whole(Load(value).pointer());
    Values parts;
    for (Word i = 0; i < type.length(); ++i) parts.push_back(encode(builder_.load(whole.child(i).pointer(builder_))));
    return builder_.construct(encoded(type), parts);
  }

  void adapt_operands(Instruction user) {
    bool describes_a_code = false;
    user.for_each_use([&](Use use) {
      const Value value = use.value();
      if (value.is(Op::Function) || (!is_code(value) && !types_.holds_handle(value.type()))) return;
      if (is_debug(user.op())) {
        describes_a_code |= is_code(value) || pointees_.get(value);
        return;
      }
      builder_.stand_before(user);
      if (user.is(Op::Phi)) builder_.cursor = Cursor::before_exit(use.place());
      if (wants_code(use)) {
        if (!is_code(value)) use.set(encode(value));
      } else if (is_code(value)) {
        use.set(codes_.placeholder(builder_, handle_types_.get(value), value));
      } else if (const Type image = pointees_.get(value); image && user.is(Op::ImageTexelPointer)) {
        const Type pointer = module_.pointer_type(StorageClass::UniformConstant, image);
        use.set(codes_.placeholder(builder_, pointer, builder_.load(value)));
      }
    });
    if (describes_a_code) user.erase();
  }

  Module& module_;
  HandleCodes& codes_;
  Builder builder_;
  HandleTypes types_;
  IdMap<Type> encoded_;
  IdMap<Type> handle_types_;  // what each code's type was
  IdMap<Type> pointees_;      // what each pointer to codes pointed to
};

}  // namespace

void encode_handles(Module& module, HandleCodes& codes) { Encoder(module, codes).run(); }

}  // namespace hone::passes::hlsl
