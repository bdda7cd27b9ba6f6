// Replaces an array or struct of descriptors by a variable for each element that is used. The bindings count on from
// the whole's, as if every element had one.
//
//   layout(binding = 4) uniform sampler2D maps[8];          layout(binding = 6) uniform sampler2D maps_2;
//   texture(maps[2], uv);                             =>    texture(maps_2, uv);
#include "passes/lower/descriptors.hpp"

#include <map>

#include "ir/analysis/variable_uses.hpp"
#include "ir/debug_info.hpp"
#include "ir/pass.hpp"
#include "passes/passes.hpp"

namespace hone::passes {
namespace {

using namespace ir;

constexpr std::uint64_t max_binding = 0xffffffff;

bool is_descriptor_variable(Value value) { return value.is(Op::Variable) && value.has_decoration(Decoration::Binding); }

// Unlike the struct of a buffer.
bool is_struct_of_descriptors(Type type) {
  return type.is(Op::TypeStruct) && !type.has_member_decoration(Decoration::Offset) &&
         !type.has_decoration(Decoration::Block) && !type.has_decoration(Decoration::BufferBlock);
}

std::string name_in_messages(Value variable) {
  return !variable.name().empty() ? "'" + variable.name() + "'"
                                  : "binding " + std::to_string(variable.decoration(Decoration::Binding).value_or(0));
}

// A new variable with the original's decorations, listed wherever that is.
Variable add_sibling(Variable original, Type type) {
  Module& module = original.module();
  const Variable sibling(module.add_global(Op::Variable, module.pointer_type(original.storage_class(), type),
                                           {Literal(original.storage_class())}));
  sibling.copy_annotations(original);
  sibling.set_location(original.location());
  for (ir::EntryPoint& entry : module.entry_points)
    if (std::ranges::count(entry.interface, original.id())) entry.interface.push_back(sibling.id());
  return sibling;
}

// Erases the descriptor variables that pass wanted(Type). Each access takes rebuild(Builder&, const Deref&) as its
// pointer.
template <class Wanted, class Rebuild>
bool replace_variables(Module& module, Wanted wanted, Rebuild rebuild) {
  std::vector<Variable> variables;
  for (const Id id : module.globals)
    if (const Value global(&module, id); is_descriptor_variable(global) && wanted(global.type().pointee()))
      variables.emplace_back(global);
  if (variables.empty()) return false;
  VariableNumbering replaced;
  replaced.assign(std::move(variables));
  std::vector<VariableUse> uses;
  for (const Function function : module.functions()) {
    for_each_variable_use(
        function, [&](Value variable) { return replaced.contains(variable); },
        [&](const VariableUse& use) { uses.push_back(use); });
  }
  const auto is_access = [](const VariableUse& use) {
    return use.kind != VariableUse::Kind::chain && use.kind != VariableUse::Kind::debug;
  };
  for (const VariableUse& use : uses) {
    if (!is_access(use)) continue;
    Builder builder(use.user);
    if (use.user.is(Op::Phi)) builder.cursor = Cursor::before_exit(use.place());
    const Value pointer = rebuild(builder, Deref(use.pointer()));
    if (pointer.block()) pointer.add_flags(use.pointer().flags() & flag::non_uniform);
    use.set(pointer);
  }
  for (const VariableUse& use : uses)
    if (!is_access(use) && !use.user.is_erased()) use.user.erase();
  for (const Variable variable : replaced.variables()) variable.erase();
  return true;
}

Value chain_from(Builder& builder, Value base, Values indices, std::span<const DerefStep> rest) {
  for (const DerefStep& step : rest) indices.push_back(step.index);
  return builder.access_chain(base, indices);
}

class Splitter {
 public:
  Splitter(Module& module, bool splits_arrays) : module_(module), splits_arrays_(splits_arrays) {}

  bool run() {
    return replace_variables(
        module_, [&](Type type) { return is_split(type); },
        [&](Builder& builder, const Deref& path) { return rebuild(builder, path); });
  }

 private:
  [[nodiscard]] bool is_split(Type type) const {
    if (!type.is(Op::TypeArray)) return is_struct_of_descriptors(type);
    return type.length() != 0 && (splits_arrays_ || is_struct_of_descriptors(type.without_arrays()));
  }

  // Saturates just past the largest binding.
  std::uint64_t bindings_in(Type type) {
    if (const std::uint64_t known = bindings_.get(type)) return known;
    std::uint64_t count = 1;
    if (type.is(Op::TypeArray)) count = std::max(type.length(), 1U) * bindings_in(type.element());
    if (is_struct_of_descriptors(type)) count = bindings_before(type, type.length());
    return bindings_[type] = std::min(count, max_binding + 1);
  }

  std::uint64_t bindings_before(Type whole, Word index) {
    if (whole.is(Op::TypeArray)) return index * bindings_in(whole.element());
    std::uint64_t count = 0;
    for (Word member = 0; member < index; ++member) count += bindings_in(whole.element(member));
    return count;
  }

  Value rebuild(Builder& builder, const Deref& path) {
    Variable variable(path.root());
    Type type = variable.data_type();
    std::span<const DerefStep> steps = path.steps();
    Part part;
    for (; is_split(type); type = steps[0].type, steps = steps.subspan(1)) {
      const std::optional<std::uint64_t> index = steps.empty() ? std::nullopt : steps[0].index.bits();
      if (!index || *index >= type.length()) {
        const char* reason = steps.empty() ? "it is used whole"
                             : index       ? "an index is out of range"
                                           : "an index is not a constant";
        throw error_at(builder.cursor.next(),
                       name_in_messages(variable) + " cannot be split into descriptors: " + reason);
      }
      descend(part, type, static_cast<Word>(*index));
    }
    Value& made = parts_[{variable.id(), part.indices}];
    if (!made) made = add_part(variable, type, part);
    return chain_from(builder, made, {}, steps);
  }

  struct Part {
    std::vector<Word> indices;
    std::uint64_t offset = 0;  // among the bindings
    std::string suffix;
    std::vector<Annotation> member_decorations;
  };

  void descend(Part& part, Type whole, Word index) {
    part.indices.push_back(index);
    part.offset += bindings_before(whole, index);
    std::string name = std::to_string(index);
    for (const Annotation annotation : whole.annotations()) {
      if (!annotation.is_of_member() || annotation.member() != index) continue;
      if (annotation.is_name()) name = annotation.text();
      if (annotation.is(Op::MemberDecorate)) part.member_decorations.push_back(annotation);
    }
    part.suffix += whole.is(Op::TypeArray) ? "[" + name + "]" : "." + name;
  }

  static Value add_part(Variable whole, Type type, const Part& part) {
    const Variable variable = add_sibling(whole, type);
    constexpr std::array counted{Decoration::Binding, Decoration::InputAttachmentIndex};
    variable.filter_annotations([&](Annotation annotation) {
      return !annotation.is_name() && std::ranges::count(counted, annotation.kind()) == 0 &&
             !annotation.says(Decoration::CounterBuffer);
    });
    for (const Decoration decoration : counted) {
      const std::optional<Word> first = whole.decoration(decoration);
      if (first && *first + part.offset > max_binding)
        throw CompileError(name_in_messages(whole) + " cannot be split into descriptors: its bindings pass 32 bits");
      if (first) variable.decorate(decoration, static_cast<Word>(*first + part.offset));
    }
    for (const Annotation decoration : part.member_decorations) {
      if (decoration.says(Decoration::RelaxedPrecision))
        variable.add_flags(flag::relaxed_precision);
      else
        variable.annotate(Op::Decorate, decoration.operands(decoration.start()));
    }
    if (!whole.name().empty()) variable.annotate(Op::Name, Operands::of_string(whole.name() + part.suffix));
    return variable;
  }

  Module& module_;
  bool splits_arrays_;
  IdMap<std::uint64_t> bindings_;
  std::map<std::pair<Id, std::vector<Word>>, Value> parts_;
};

bool is_array(Type type) { return type.is(Op::TypeArray) || type.is(Op::TypeRuntimeArray); }

// The binding stays, and has as many descriptors as before.
class Flattener {
 public:
  explicit Flattener(Module& module) : module_(module) {}

  bool run() {
    return replace_variables(module_, is_flattened,
                             [&](Builder& builder, const Deref& path) { return rebuild(builder, path); });
  }

 private:
  // Saturating; 0 if a length is not known.
  static std::uint64_t element_count(Type type) {
    std::uint64_t count = 1;
    for (; is_array(type); type = type.element()) count = std::min(count * type.length(), max_binding);
    return count;
  }

  static bool is_flattened(Type type) {
    return is_array(type) && is_array(type.element()) && element_count(type.element()) != 0 &&
           (type.is(Op::TypeRuntimeArray) || type.length() != 0);
  }

  Value flat_variable(Variable nested) {
    if (const Value earlier = flat_.get(nested)) return earlier;
    const Type type = nested.data_type();
    const Type element = type.without_arrays();
    const auto count = static_cast<Word>(element_count(type));
    return flat_[nested] = add_sibling(nested, count ? module_.array_type(element, module_.uint_constant(count))
                                                     : Type(module_.intern(Op::TypeRuntimeArray, {}, {element})));
  }

  Value rebuild(Builder& builder, const Deref& path) {
    const Variable variable(path.root());
    const Type word = module_.uint_type();
    std::span<const DerefStep> steps = path.steps();
    Value flat;
    for (Type type = variable.data_type(); is_array(type); type = type.element(), steps = steps.subspan(1)) {
      if (steps.empty())
        throw error_at(builder.cursor.next(), name_in_messages(variable) + " is an array of arrays that is used whole");
      const Value index =
          steps[0].index.type().width() == 32 ? steps[0].index : builder.compute(Op::SConvert, word, {steps[0].index});
      if (flat) flat = builder.compute(Op::IMul, word, {flat, module_.uint_constant(type.length())});
      flat = flat ? builder.compute(Op::IAdd, word, {flat, index}) : index;
    }
    return chain_from(builder, flat_variable(variable), {flat}, steps);
  }

  Module& module_;
  IdMap<Value> flat_;
};

bool is_loaded_group(Value value) {
  const auto load = value.as<Load>();
  if (!load || !is_descriptor_variable(root_of(load.pointer()))) return false;
  // Within a buffer, an array is data.
  const Deref path(load.pointer());
  for (std::size_t count = 0; count <= path.steps().size(); ++count)
    if (const Type type = path.prefix(count).type(); !is_array(type) && !is_struct_of_descriptors(type)) return false;
  return true;
}

}  // namespace

bool load_descriptors_singly(Module& module) {
  std::vector<Value> groups;
  for_each_instruction(module, Preserves::control_flow, [&](Builder& builder, Instruction instruction) {
    const auto extract = instruction.as<Extract>();
    if (!extract || !is_loaded_group(extract.composite())) return false;
    const Load group(extract.composite());
    Deref part(group.pointer());
    for (const Word index : extract.path()) part = part.child(index);
    // A buffer may change between the two.
    builder.stand_before(group);
    extract.replace_with(builder.load(part.pointer(builder), group.memory_operands()));
    groups.push_back(group);
    return true;
  });
  if (groups.empty()) return false;
  IdMap<std::uint32_t> counts(module);
  for (const Function function : module.functions()) count_uses(function, counts);
  for (const Value group : groups)
    if (!group.is_erased() && counts.get(group) == 0) group.erase();
  return true;
}

bool legalize_descriptor_shapes(Module& module) {
  const bool split = Splitter(module, false).run();
  return Flattener(module).run() || split;
}

bool split_descriptor_arrays(Module& module) {
  const bool loaded_singly = load_descriptors_singly(module);
  return Splitter(module, true).run() || loaded_singly;
}

}  // namespace hone::passes
