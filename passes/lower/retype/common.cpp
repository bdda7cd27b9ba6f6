#include "passes/lower/retype/common.hpp"

#include "ir/debug_info.hpp"
#include "ir/pass.hpp"

namespace hone::passes::retype {
namespace {

// Loads, stores and declarations say less about what a shader does than the instructions that they feed.
bool is_telling(Instruction instruction) {
  return !instruction.is_variable() && !instruction.is(Op::Load) && !instruction.is(Op::Store) &&
         !instruction.is(Op::AccessChain) && !spirv::is_debug(instruction.op());
}

// Turns the first member of a sum with carry or a full product into the plain operation.
void drop_second_member(ir::Extract extract) {
  const Value both = extract.composite();
  if (both.is(Op::IAddCarry)) extract.rewrite(Op::IAdd, both.operands());
  if (both.is(Op::ISubBorrow)) extract.rewrite(Op::ISub, both.operands());
  if (both.is(Op::UMulExtended) || both.is(Op::SMulExtended)) extract.rewrite(Op::IMul, both.operands());
}

}  // namespace

void refuse(std::string_view feature, Instruction instruction, const std::string& reason) {
  throw ir::error_at(instruction, "cannot lower " + std::string(feature) + " in Op" + spirv::name_of(instruction.op()) +
                                      ": " + reason);
}

void add_note(Result& result, std::string message) {
  result.diagnostics.push_back({.severity = Severity::note, .message = std::move(message)});
}

std::uint8_t TypeContents::contents(Type type) {
  if (const std::uint8_t known = known_.get(type)) return known;
  std::uint8_t result = seen;
  if (type.scalar().is_scalar() && counts_(type.scalar())) result |= type.is_vector() ? scalar | vector : scalar;
  if (type.is(Op::TypeMatrix) && has_scalar(type.element())) result |= scalar | vector | matrix;
  if (type.is(Op::TypeArray) || type.is(Op::TypeRuntimeArray)) result |= contents(type.element());
  if (type.is(Op::TypeStruct)) type.for_each_operand([&](Instruction member) { result |= contents(Type(member)); });
  return known_[type] = result;
}

std::optional<TypeUse> find_type_use(ir::Module& module, const std::function<bool(Type)>& matches) {
  std::optional<TypeUse> found;
  ir::IdMap<bool> seen(module);
  std::vector<Type> stack;
  const auto push = [&](Instruction value) {
    const Type type = spirv::opcode_info(value.op()).declares_type ? Type(value) : value.type();
    if (!type || seen[type]) return;
    seen[type] = 1;
    stack.push_back(type);
  };
  const auto search = [&](Instruction user) {
    if (found || user.is_erased()) return;
    push(user);
    user.for_each_operand(push);
    while (!stack.empty() && !found) {
      const Type type = stack.back();
      stack.pop_back();
      if (matches(type)) found = {user, type};
      type.for_each_operand(push);
    }
  };
  const ir::SmallVector<ir::Function> functions = module.functions();
  for (const bool wants_telling : {true, false})
    for (const ir::Function function : functions)
      function.for_each_instruction([&](Instruction instruction) {
        if (is_telling(instruction) == wants_telling) search(instruction);
      });
  for (const ir::Function function : functions) search(function);
  for (const ir::Id id : module.globals)
    if (module[id].is_variable() || module[id].is_spec_constant()) search(module[id]);
  return found;
}

Word extended_number(Instruction instruction, std::string_view set) {
  const auto extended = instruction.as<ir::Extended>();
  return extended && extended.set_name() == set ? extended.number() : 0;
}

void move_initializer_to_code(std::string_view feature, ir::Variable variable) {
  ir::Module& module = variable.module();
  const Value initializer = variable.initializer();
  if (!initializer) return;
  variable.remove_initializer();
  const auto store_in = [&](ir::Block block) {
    ir::Builder(module, ir::Cursor::after_phis(block)).store(variable, initializer);
  };
  if (variable.block()) return store_in(variable.block());
  const bool is_never_listed =
      variable.type().storage_class() == ir::StorageClass::Private && !module.version_at_least(4);
  for (const ir::EntryPoint& entry : module.entry_points) {
    if (!is_never_listed && !std::ranges::count(entry.interface, variable.id())) continue;
    if (variable.type().storage_class() == ir::StorageClass::Output && shares_outputs(entry.model))
      refuse(feature, variable, "the initializer of an output that invocations share cannot become code");
    store_in(ir::Function(module[entry.function]).entry());
  }
}

void expand_copies(ir::Module& module, const std::function<bool(Type)>& matches) {
  ir::for_each_instruction(module, ir::Preserves::control_flow, [&](ir::Builder& builder, Instruction instruction) {
    const auto copy = instruction.as<ir::CopyMemory>();
    if (!copy) return false;
    const Type target = copy.target().type().pointee();
    const Type type = target ? target : copy.source().type().pointee();
    if (!type || !matches(type)) return false;
    const Value value = builder.load(copy.source(), copy.source_operands());
    value.set_type(type);  // the source may be untyped
    builder.store(copy.target(), value, copy.target_operands());
    builder.erase(copy);
    return true;
  });
}

void drop_relaxed_precision(ir::Module& module, const std::function<bool(Type)>& matches) {
  const auto holds_match = [&](Type type) {
    return matches((type.is(Op::TypePointer) ? type.pointee() : type).without_arrays());
  };
  for (ir::Id id = 1; id < module.bound(); ++id) {
    const Instruction marked(&module, id);
    if (marked.has_flag(ir::flag::relaxed_precision) && holds_match(marked.type()))
      marked.set_flags(marked.flags() & ~ir::flag::relaxed_precision);
    if (!marked.is(Op::TypeStruct) || !marked.has_member_decoration(ir::Decoration::RelaxedPrecision)) continue;
    marked.filter_annotations([&](ir::Annotation note) {
      return !note.is_of_member() || !note.says(ir::Decoration::RelaxedPrecision) ||
             !holds_match(Type(marked).element(note.member()));
    });
  }
}

void allow_address_bitcasts(ir::Module& module, Result& result) {
  const std::string extension = "SPV_KHR_physical_storage_buffer";
  if (module.version_at_least(5) || module.has_extension(extension)) return;
  bool is_needed = false;
  for (const ir::Function function : module.functions())
    function.for_each_instruction([&](Instruction cast) {
      is_needed |= cast.is(Op::Bitcast) && cast.type().is_pointer() != ir::Unary(cast).source().type().is_pointer();
    });
  if (!is_needed) return;
  module.extensions.emplace_back(extension);
  add_note(result, "buffer addresses as 32-bit pairs need " + extension);
}

void erase_unused_since(ir::Module& module, ir::Id first_new) {
  ir::IdMap<std::uint32_t> uses(module);
  for (const ir::Function function : module.functions()) {
    ir::count_uses(function, uses);
    const std::span<const ir::Block> blocks = ir::block_order(function).blocks();
    for (auto block = blocks.rbegin(); block != blocks.rend(); ++block) {
      for (const Instruction value : block->reversed()) {
        if (value.id() < first_new || !ir::is_pure(value.op())) continue;
        value.for_each_operand([&](Value used) { --uses[used]; });
        if (uses[value] == 0) {
          value.erase();
          continue;
        }
        if (const auto extract = value.as<ir::Extract>();
            extract && extract.index() == 0 && uses[extract.composite()] == 0)
          drop_second_member(extract);
        value.for_each_operand([&](Value used) { ++uses[used]; });
      }
    }
  }
}

}  // namespace hone::passes::retype
