// Handles as numbers, and back.
//
//   Load (AccessChain %textures %i)    <=>    the code (7, %i, 0, 0), and recipe 7: Load (AccessChain %textures _)
#include <set>

#include "ir/debug_info.hpp"
#include "ir/images.hpp"
#include "ir/memory.hpp"
#include "passes/lower/hlsl/steps.hpp"

namespace hone::passes::hlsl {

using namespace ir;

namespace {

constexpr std::size_t max_recipe_words = 256;

// The first components that a code may have; nothing where it comes out of memory or a call.
std::optional<std::set<Word>> possible_recipes(Value code) {
  std::set<Word> recipes;
  std::set<Id> seen;
  std::vector<Value> pending{code};
  while (!pending.empty()) {
    const Value value = pending.back();
    pending.pop_back();
    if (!seen.insert(value.id()).second || value.is_undefined()) continue;
    if (const auto bits = value.bits()) {
      recipes.insert(static_cast<Word>(*bits));
    } else if (value.is_constant()) {
      pending.push_back(value.module().constant_element(value, 0));
    } else if (const auto phi = value.as<Phi>()) {
      for (const Phi::Entry entry : phi.entries()) pending.push_back(entry.value);
    } else if (const auto select = value.as<Select>()) {
      pending.insert(pending.end(), {select.if_true(), select.if_false()});
    } else if (const auto construct = value.as<Construct>()) {
      pending.push_back(construct.part(0));
    } else {
      return std::nullopt;
    }
  }
  return recipes;
}

}  // namespace

bool is_handle(Type type) {
  if (!type.is(Op::TypePointer)) return is_image_or_sampler(type) || type.is(Op::TypeAccelerationStructureKHR);
  const Module& module = type.module();
  switch (type.storage_class()) {
    case StorageClass::PhysicalStorageBuffer: return false;
    case StorageClass::StorageBuffer:
      if (module.has_capability(Capability::VariablePointersStorageBuffer)) return false;
      [[fallthrough]];
    case StorageClass::Workgroup: return !module.has_capability(Capability::VariablePointers);
    default: return true;
  }
}

bool HandleTypes::holds_handle(Type type) {
  if (!type.is_aggregate() && !type.is(Op::TypeRuntimeArray)) return is_handle(type);
  if (const auto known = known_.get(type)) return *known;
  bool holds = false;
  type.for_each_operand([&](Instruction part) { holds |= declares_type(part.op()) && holds_handle(Type(part)); });
  known_[type] = holds;
  return holds;
}

struct HandleCodes::Draft {
  Values components{Value()};
  std::vector<Word> spelling;  // equal for equal recipes
};

Value HandleCodes::add_step(Builder& builder, Value step, Draft& draft) {
  const auto refuse = [&](const std::string& what) {
    return error_at(builder.cursor.next() ? builder.cursor.next() : step, "cannot legalize a copy of " + what);
  };
  const bool is_index = step.type().is_int();
  if (step.is_variable() && is_invocation_private(step)) throw refuse("a pointer to a local variable");
  if (step.is_variable() || declares_type(step.op()) || (is_index && (step.is_constant() || step.is_spec_constant()))) {
    draft.spelling.insert(draft.spelling.end(), {0, step.id()});
    return step;
  }
  if (draft.spelling.size() > max_recipe_words || (is_index && draft.components.size() == type_.components()))
    throw refuse("a resource that is indexed this deeply");
  if (is_index) {
    const Type word = module_.uint_type();
    const Value blank = module_.create(Op::Undef, word);
    component_of_[blank] = static_cast<Word>(draft.components.size());
    draft.components.push_back(step.type().width() == 32 ? builder.bitcast(word, step)
                                                         : builder.compute(Op::SConvert, word, {step}));
    return blank;
  }
  if (!derives_a_resource(step)) throw refuse(std::string("a resource that comes from an Op") + name_of(step.op()));
  draft.spelling.insert(draft.spelling.end(), {static_cast<Word>(step.op()), step.operand_count()});
  const Value copy = module_.clone(step);
  copy.set_location(0);
  copy.map_operands([&](Value operand) { return add_step(builder, operand, draft); });
  return copy;
}

// Only a recipe without blanks is shared. Two indices that are each uniform need not be so once a branch has chosen
// between them.
Value HandleCodes::encode(Builder& builder, Value handle) {
  Draft draft;
  const Value recipe = add_step(builder, handle, draft);
  auto number = static_cast<Word>(recipes_.size());
  if (draft.components.size() == 1) number = fixed_recipes_.try_emplace(draft.spelling, number).first->second;
  if (number == recipes_.size()) recipes_.push_back(recipe);
  draft.components[0] = module_.uint_constant(number);
  while (draft.components.size() < type_.components()) draft.components.push_back(module_.uint_constant(0));
  return builder.construct(type_, draft.components);
}

Value HandleCodes::placeholder(Builder& builder, Type handle_type, Value code) const {
  return builder.emit(Op::Bitcast, handle_type, {code});
}

bool HandleCodes::is_placeholder(Value value) const {
  return value.is(Op::Bitcast) && is_handle(value.type()) && Unary(value).source().type() == type_;
}

// An atomic on an image wants the pointer that the image was loaded from.
Value HandleCodes::recipe_for(Word number, Type wanted) const {
  Value recipe = number < recipes_.size() ? recipes_[number] : Value();
  while (recipe && recipe.type() != wanted && (recipe.is(Op::Load) || recipe.is(Op::CopyObject)))
    recipe = Unary(recipe).source();
  return recipe && recipe.type() == wanted ? recipe : Value();
}

std::vector<Word> HandleCodes::candidates(Value placeholder) const {
  std::vector<Word> numbers;
  const auto add = [&](Word number) {
    if (recipe_for(number, placeholder.type())) numbers.push_back(number);
  };
  if (const auto possible = possible_recipes(Unary(placeholder).source()))
    std::ranges::for_each(*possible, add);
  else
    for (Word number = 1; number < recipes_.size(); ++number) add(number);
  if (numbers.empty()) throw error_at(placeholder, "a local resource is used, but none was ever assigned to it");
  return numbers;
}

Value HandleCodes::follow(Builder& builder, Value step, Value code) const {
  if (const Word component = component_of_.get(step)) return builder.extract(code, component);
  if (!derives_a_resource(step)) return step;
  const Value copy = module_.clone(step);
  copy.map_operands([&](Value operand) { return follow(builder, operand, code); });
  copy.set_location(builder.location);
  if (is_non_uniform_.get(copy.type()) || (is_access_chain(copy) && is_non_uniform_.get(copy.type().pointee())))
    copy.add_flags(flag::non_uniform);
  return builder.insert(copy);
}

Value HandleCodes::decode(Builder& builder, Value placeholder, Word recipe) const {
  return follow(builder, recipe_for(recipe, placeholder.type()), Unary(placeholder).source());
}

}  // namespace hone::passes::hlsl
