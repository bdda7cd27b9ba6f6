// Matrices of doubles become arrays of vectors. A row-major member first becomes the column-major transpose that has
// the same bytes, and is transposed back wherever it is read.
//
//   layout(row_major) dmat2x3 m;  m[c][r]    =>    dvec2 m[3];  m[r][c]
#include "ir/deref.hpp"
#include "ir/pass.hpp"
#include "passes/lower/float64/steps.hpp"
#include "passes/lower/retype/rewrite_types.hpp"

namespace hone::passes::float64 {
namespace {

using ir::Decoration;

// Such a copy is unrolled.
constexpr std::uint32_t max_copied_scalars = 1U << 18;

bool holds_matrices(Type type) { return is_double_matrix(type.without_arrays()); }

bool is_row_major(Type type, Word member) {
  return type.is(Op::TypeStruct) && holds_matrices(type.element(member)) &&
         type.member_decoration(member, Decoration::RowMajor);
}

// Of a matrix, or an array of them.
Type transposed(Type type) {
  ir::Module& module = type.module();
  if (type.is(Op::TypeMatrix)) {
    const Type row = module.vector_type(type.element().scalar(), type.length());
    return Type(module.intern(Op::TypeMatrix, {}, {row, Literal(type.element().components())}));
  }
  Operands operands{transposed(type.element())};
  if (type.is(Op::TypeArray)) operands.add(type.length_constant());
  return Type(module.intern(type.op(), {}, operands, type.decoration(Decoration::ArrayStride).value_or(0)));
}

void require_known_size(Instruction user, Type type) {
  if (type.scalar_count() > max_copied_scalars)
    doubles.refuse(user,
                   "it copies too many matrices at once, or as many as a specialization constant says; freeze that "
                   "with --specialize ID=VALUE");
}

// A pointer to a row-major matrix, an array of them or a column, which is not rebuilt until something reads or writes
// through it. So is an untyped one to any matrix, whose stride only its chain knows.
struct MatrixPlace {
  Instruction chain;  // the one that enters the member
  Values indices;     // in place of that chain's
  Type type;          // as the shader sees it
  bool is_transposed = false;
  Value column;  // of a transposed matrix, whose index comes after the row's
  ir::Flags flags = 0;

  [[nodiscard]] MatrixPlace step(Value index) const {
    MatrixPlace place = *this;
    place.type = type.element();
    if (is_transposed && type.is(Op::TypeMatrix)) {
      place.column = index;
      return place;
    }
    place.indices.push_back(index);
    if (column) place.indices.push_back(std::exchange(place.column, {}));
    return place;
  }
  [[nodiscard]] bool has_pointer() const { return !column && !holds_matrices(type); }
};

class RowMajorLowering {
 public:
  explicit RowMajorLowering(WordBuilder& builder)
      : builder_(builder), module_(builder.module), contents_(module_, doubles) {}

  void run() {
    ir::for_each_instruction(module_, ir::Preserves::control_flow,
                             [&](ir::Builder&, Instruction instruction) { return expand_logical_copy(instruction); });
    const ir::Id end = module_.bound();
    for (ir::Id id = 1; id < end; ++id) {
      const Type type(Instruction(&module_, id));
      for (Word i = 0; type.is(Op::TypeStruct) && i < type.length(); ++i)
        if (is_row_major(type, i)) type.set_operand(i, transposed(type.element(i)));
    }
    for (ir::Id id = 1; id < end; ++id) {
      user_ = Instruction(&module_, id);
      if (user_.is(Op::ConstantComposite) || user_.is(Op::ConstantCompositeReplicateEXT)) transpose_members(user_);
    }
    ir::for_each_instruction(module_, ir::Preserves::control_flow,
                             [&](ir::Builder&, Instruction instruction) { return rewrite(instruction); });
    for (const ir::Function function : module_.functions())
      function.for_each_instruction([&](Instruction user) { refuse_stale_operands(user); });
    for (const Value pointer : stale_pointers_) pointer.erase();
  }

 private:
  template <class Make>
  Value from_parts(Type type, Make make) {
    require_known_size(user_, type);
    Values parts;
    for (Word i = 0; i < type.length(); ++i) parts.push_back(make(i));
    const auto is_fixed = [](Value part) { return part.is_constant() || part.is_undefined(); };
    return std::ranges::all_of(parts, is_fixed) ? module_.composite_constant(type, parts)
                                                : builder_.construct(type, parts);
  }

  Value transpose(Value value) {
    const Type type = transposed(value.type());
    return from_parts(type, [&](Word i) {
      if (type.is(Op::TypeArray)) return transpose(builder_.extract(value, i));
      return from_parts(type.element(), [&](Word j) { return builder_.extract(value, std::array{j, i}); });
    });
  }

  Value copy_as(Type type, Value value) {
    if (value.type() == type) return value;
    if (!contents_.has_matrix(type)) return builder_.emit(Op::CopyLogical, type, {value});
    return from_parts(type, [&](Word i) { return copy_as(type.element(i), builder_.extract(value, i)); });
  }

  // Its two sides may be about to differ in shape.
  bool expand_logical_copy(Instruction copy) {
    if (!copy.is(Op::CopyLogical) || !contents_.has_matrix(copy.type())) return false;
    builder_.stand_before(user_ = copy);
    builder_.replace(copy, copy_as(copy.type(), ir::Unary(copy).source()));
    return true;
  }

  bool transpose_members(Instruction composite) {
    const Type type = composite.type();
    if (!type.is(Op::TypeStruct) || !type.has_member_decoration(Decoration::RowMajor)) return false;
    Operands members;
    for (Word i = 0; i < type.length(); ++i) {
      const Value member = composite.operand(std::min(i, composite.operand_count() - 1));
      members.add(is_row_major(type, i) ? transpose(member) : member);
    }
    composite.rewrite(composite.is_constant() ? Op::ConstantComposite : Op::CompositeConstruct, members);
    return true;
  }

  // How much of the path it takes to reach a transposed matrix, or to end at an array of them. 0 if it meets none.
  static std::size_t depth_of_transposed(Type type, std::span<const Word> path) {
    bool is_inside = false;
    std::size_t depth = 0;
    for (; depth < path.size() && !type.is(Op::TypeMatrix); ++depth) {
      is_inside |= is_row_major(type, path[depth]);
      type = type.element(path[depth]);
    }
    return is_inside ? depth : 0;
  }

  // In either layout, an array of matrices is converted element by element as it enters or leaves laid out memory.
  void require_convertible(Type type) const {
    if (holds_matrices(type) && type.is_decorated()) require_known_size(user_, type);
  }

  bool rewrite_part(Value composite, std::span<const Word> path, Value inserted) {
    require_convertible(composite.type().at(path));
    const std::size_t depth = depth_of_transposed(composite.type(), path);
    if (depth == 0) return false;
    const auto outer = path.first(depth);
    const auto inner = path.subspan(depth);
    const Value old = inserted && inner.empty() ? inserted : transpose(builder_.extract(composite, outer));
    builder_.replace(user_, inserted ? builder_.insert_element(
                                           composite, transpose(builder_.insert_element(old, inserted, inner)), outer)
                                     : builder_.extract(old, inner));
    return true;
  }

  Value pointer_to(const MatrixPlace& place) {
    const ir::AnyChain chain(builder_.insert(module_.clone(place.chain)));
    chain.truncate_operands(chain.use_of_base().position + 1);
    chain.set_operands(chain.operands().add_ids(place.indices));
    chain.add_flags(place.flags);
    if (!chain.is_untyped()) chain.set_type(module_.pointer_type(chain.type().storage_class(), place.type));
    return chain;
  }

  Value load(const MatrixPlace& place, const ir::MemoryOperands& memory) {
    if (!place.has_pointer())
      return from_parts(place.type, [&](Word i) { return load(place.step(module_.uint_constant(i)), memory); });
    const Value value = builder_.load(pointer_to(place), memory);
    value.set_type(place.type);  // the pointer may be untyped
    return value;
  }

  void store(const MatrixPlace& place, Value value, const ir::MemoryOperands& memory) {
    require_known_size(user_, place.type);
    if (place.has_pointer()) builder_.store(pointer_to(place), value, memory);
    for (Word i = 0; !place.has_pointer() && i < place.type.length(); ++i)
      store(place.step(module_.uint_constant(i)), builder_.extract(value, i), memory);
  }

  [[nodiscard]] std::optional<MatrixPlace> place_of(Value pointer) const {
    const std::uint32_t index = place_index_.get(pointer);
    return index ? std::optional(places_[index - 1]) : std::nullopt;
  }

  void settle(Value pointer, MatrixPlace place) {
    place.flags |= pointer.flags() & ir::flag::non_uniform;
    if (place.has_pointer()) return builder_.replace(pointer, pointer_to(place));
    places_.push_back(place);
    place_index_[pointer] = static_cast<std::uint32_t>(places_.size());
    stale_pointers_.push_back(pointer);
  }

  bool follow(ir::AnyChain chain) {
    std::optional<MatrixPlace> place = place_of(chain.base());
    if (place && (chain.starts_with_element() || chain.base_type() != place->type))
      doubles.refuse(chain, "it reads a matrix of doubles as another type");
    Values indices;
    Type type = chain.base_type();
    for (const Value index : chain.indices()) {
      indices.push_back(index);
      if (place) {
        place = place->step(index);
      } else if (indices.size() > 1 || !chain.starts_with_element()) {
        const Type part = type.indexed_by(index);
        if (is_row_major(type, static_cast<Word>(index.bits().value_or(0))))
          place = MatrixPlace{chain, indices, transposed(part), true};
        else if (chain.is_untyped() && type.is(Op::TypeStruct) && holds_matrices(part))
          place = MatrixPlace{chain, indices, part};
        type = part;
      }
    }
    if (place) settle(chain, *place);
    return place.has_value();
  }

  bool rewrite_access(ir::Access access) {
    const auto written = access.as<ir::Store>();
    const Type type = written ? written.value().type() : access.type();
    require_convertible(type);
    const std::optional<MatrixPlace> place = place_of(access.pointer());
    if (!place) return false;
    if (type != place->type) doubles.refuse(access, "it takes a matrix of doubles as another type");
    ir::MemoryOperands memory = access.memory_operands();
    memory.alignment = std::min<Word>(memory.alignment, sizeof(double));
    if (written) {
      store(*place, written.value(), memory);
      builder_.erase(written);
    } else {
      builder_.replace(access, load(*place, memory));
    }
    return true;
  }

  bool rewrite(Instruction user) {
    builder_.stand_before(user_ = user);
    if (const auto chain = user.as<ir::AnyChain>()) return follow(chain);
    if (const auto access = user.as<ir::Access>()) return rewrite_access(access);
    if (const auto extract = user.as<ir::Extract>()) return rewrite_part(extract.composite(), extract.path(), {});
    if (const auto insert = user.as<ir::Insert>())
      return rewrite_part(insert.composite(), insert.path(), insert.element());
    if (user.is(Op::CompositeConstruct) || user.is(Op::CompositeConstructReplicateEXT)) return transpose_members(user);
    const auto place = user.is(Op::CopyObject) ? place_of(ir::Unary(user).source()) : std::nullopt;
    if (place) settle(user, *place);
    return place.has_value();
  }

  void refuse_stale_operands(Instruction user) const {
    if (place_index_.get(user) || spirv::is_debug(user.op())) return;
    user.for_each_operand([&](Value operand) {
      if (place_index_.get(operand)) doubles.refuse(user, "it takes a pointer into a row-major matrix");
    });
  }

  WordBuilder& builder_;
  ir::Module& module_;
  WideContents contents_;
  Instruction user_;  // what a refusal names
  std::vector<MatrixPlace> places_;
  ir::IdMap<std::uint32_t> place_index_;  // from 1
  std::vector<Value> stale_pointers_;
};

}  // namespace

void lower_matrices(WordBuilder& builder) {
  ir::Module& module = builder.module;
  bool has_matrices = false;
  for (ir::Id id = 1; id < module.bound(); ++id) has_matrices |= is_double_matrix(Type(Instruction(&module, id)));
  if (!has_matrices) return;
  RowMajorLowering(builder).run();
  retype::rewrite_types(
      builder, {.scalar = [](Type scalar) { return doubles(scalar) ? scalar : Type(); }, .splits_matrices = true});
}

}  // namespace hone::passes::float64
