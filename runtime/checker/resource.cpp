#include "runtime/checker/resource.hpp"

#include <algorithm>

#include "runtime/checker/unjudged.hpp"

namespace hone::checker {
namespace {

using namespace ir;
using script::Numeric;

constexpr double most_bytes = 16 << 20;

// What a member's decorations say of the matrices in it.
struct MatrixLayout {
  Word stride = 0;
  bool is_row_major = false;
};

MatrixLayout matrix_layout(Type structure, Word member) {
  return {structure.member_decoration(member, Decoration::MatrixStride).value_or(0),
          structure.member_decoration(member, Decoration::RowMajor).has_value()};
}

Word offset_of(Type structure, Word member) {
  return structure.member_decoration(member, Decoration::Offset).value_or(0);
}
Word stride_of(Type array) { return std::max(array.decoration(Decoration::ArrayStride).value_or(0), 1U); }

// Enough for every invocation of a run to have several elements of its own.
double open_array_bytes(double stride) {
  constexpr double least = 64 << 10;
  return std::max(std::clamp(4096 * stride, least, 2 * least), 16 * stride);
}

// A double cannot overflow.
double size_of(Type type, MatrixLayout matrix = {}) {
  if (type.is_pointer()) return sizeof(std::uint64_t);
  if (type.is(Op::TypeRuntimeArray)) return open_array_bytes(stride_of(type));
  if (type.is(Op::TypeArray)) return static_cast<double>(stride_of(type)) * type.length();
  if (type.is(Op::TypeMatrix)) return 1.0 * matrix.stride * (matrix.is_row_major ? type.element() : type).length();
  if (!type.is(Op::TypeStruct)) return type.components() * type.width() / 8.0;
  double size = 0;
  for (Word i = 0; i < type.length(); ++i) {
    size = std::max(size, offset_of(type, i) + size_of(type.element(i), matrix_layout(type, i)));
  }
  return size;
}

std::uint32_t checked_size(double bytes) {
  if (bytes > most_bytes) throw Unjudged("it needs a buffer of more than 16 MiB");
  return script::round_up(std::max(static_cast<std::size_t>(bytes), std::size_t{1}), sizeof(std::uint64_t));
}

bool has_floats(Type type) {
  if (type.scalar().is_scalar() || type.is_pointer()) return type.scalar().is_float();
  for (Word i = 0; i < (type.is(Op::TypeStruct) ? type.length() : 1); ++i) {
    if (has_floats(type.element(i))) return true;
  }
  return false;
}

bool is_open(Type type) {
  if (type.is(Op::TypeStruct) && type.length() > 0) return is_open(type.element(type.length() - 1));
  return type.is(Op::TypeRuntimeArray);
}

bool is_written(Variable variable) {
  const Type block = variable.data_type().without_arrays();
  if (variable.has_decoration(Decoration::NonWritable) || !block.is(Op::TypeStruct)) return false;
  return !block.member_decoration(block.length() - 1, Decoration::NonWritable);
}

void sort_slots(Resource& resource) { std::ranges::stable_sort(resource.slots, {}, &Slot::offset); }

}  // namespace

script::Field field_of(spirv::ScalarType type) {
  return {.bits = static_cast<std::uint8_t>(type.width),
          .numeric = type.kind == spirv::ScalarType::floating         ? Numeric::sfloat
                     : type.kind == spirv::ScalarType::signed_integer ? Numeric::sint
                                                                      : Numeric::uint};
}

Resource formatted_resource(VkFormat format, std::size_t count) {
  Resource resource{.format = script::format_layout(format)};
  if (!resource.format) throw Unjudged("it names an image format that the check does not know");
  resource.size = count * resource.format->stride;
  for (std::uint32_t offset = 0; offset < resource.size; offset += resource.format->stride) {
    for (const script::Field& channel : resource.format->channels) resource.slots.push_back({offset, channel});
  }
  return resource;
}

struct BlockLayouts::Place {
  std::uint32_t offset = 0;
  std::uint32_t end = 0;  // of an open array
  Slot::Role role = Slot::Role::control;
  MatrixLayout matrix;

  [[nodiscard]] Place moved(std::uint32_t bytes) const { return {offset + bytes, end, role, matrix}; }
};

BlockLayouts::BlockLayouts(Module& module) {
  for (const Function function : module.functions()) {
    function.for_each_instruction([&](Instruction cast) {
      if ((!cast.is(Op::ConvertUToPtr) && !cast.is(Op::Bitcast)) || !cast.type().is(Op::TypePointer)) return;
      const Type source = Unary(cast).source().type();
      if (!source.is_pointer())
        (source.is_vector() ? pair_pointees_ : integer_pointees_).push_back(cast.type().pointee());
    });
  }
}

// The first few addresses of a type have a region each, and the others share those.
std::uint32_t BlockLayouts::region_for(Type pointee) {
  constexpr std::size_t most_of_a_type = 4;
  constexpr std::size_t alignment = 256;
  std::vector<std::uint32_t>& offsets = regions_by_type_[pointee.id()];
  if (offsets.size() < most_of_a_type) {
    const std::uint32_t size = checked_size(size_of(pointee));
    largest_pointee_ = std::max<std::size_t>(largest_pointee_, size);
    const std::size_t start = regions_.empty() ? 0 : regions_.back().offset + regions_.back().size;
    offsets.push_back(checked_size(static_cast<double>(script::round_up(start, alignment) + alignment)));
    // Arithmetic on an address steps through an array that no type declares.
    regions_.push_back({pointee, offsets.back(), is_open(pointee) ? size : checked_size(open_array_bytes(size))});
  }
  return offsets[addresses_by_type_[pointee.id()]++ % offsets.size()];
}

void BlockLayouts::add_slots(Resource& resource, Type type, const Place& place) {
  const std::vector<Type>& pointees = type.is_vector() ? pair_pointees_ : integer_pointees_;
  const bool may_be_address = type.scalar().is_int() && type.components() * type.width() == 64 && type.width() >= 32 &&
                              place.role == Slot::Role::control && !pointees.empty();
  if (type.is_pointer() || may_be_address) {
    const Type pointee = may_be_address ? pointees[integer_addresses_++ % pointees.size()] : type.pointee();
    if (!pointee) throw Unjudged("the check cannot tell what an untyped pointer points to");
    resource.addresses.push_back({place.offset, region_for(pointee)});
  } else if (type.is_scalar()) {
    const auto numeric = type.is_float() ? Numeric::sfloat : type.is_signed() ? Numeric::sint : Numeric::uint;
    resource.slots.push_back({place.offset, {0, static_cast<std::uint8_t>(type.width()), numeric}, place.role});
  } else if (type.is_vector()) {
    for (Word i = 0; i < type.components(); ++i) add_slots(resource, type.scalar(), place.moved(i * type.width() / 8));
  } else if (type.is(Op::TypeMatrix)) {
    const Type column = type.element();
    for (Word i = 0; i < type.length() * column.length(); ++i) {
      const Word x = i / column.length(), y = i % column.length();
      const auto [major, minor] = place.matrix.is_row_major ? std::pair(y, x) : std::pair(x, y);
      Place cell = place.moved(major * place.matrix.stride + minor * column.width() / 8);
      cell.role = x == y ? Slot::Role::diagonal : Slot::Role::off_diagonal;
      add_slots(resource, column.scalar(), cell);
    }
  } else if (type.is(Op::TypeStruct)) {
    for (Word i = 0; i < type.length(); ++i) {
      Place member = place.moved(offset_of(type, i));
      member.matrix = matrix_layout(type, i);
      add_slots(resource, type.element(i), member);
    }
  } else {
    constexpr Word longest_control = 64;
    const Word length = type.is(Op::TypeArray) ? type.length() : (place.end - place.offset) / stride_of(type);
    for (Word i = 0; i < length; ++i) {
      Place element = place.moved(i * stride_of(type));
      if (length > longest_control || !type.is(Op::TypeArray)) element.role = Slot::Role::bulk;
      add_slots(resource, type.element(), element);
    }
  }
}

Resource BlockLayouts::block(std::span<const Variable> variables, bool is_output) {
  const auto type_of = [](Variable variable) {
    Type type = variable.data_type();
    if (!type) throw Unjudged("the check cannot tell what an untyped variable holds");
    while (type.is(Op::TypeArray) || type.is(Op::TypeRuntimeArray)) type = type.element();
    return type;
  };
  Resource resource{.is_output = is_output};
  for (const Variable variable : variables) {
    resource.size = std::max<std::size_t>(resource.size, checked_size(size_of(type_of(variable))));
  }
  // Floats are the more particular about their bits.
  const Variable view = std::ranges::max(variables, {}, [&](Variable variable) {
    return std::pair(is_output && is_written(variable), has_floats(type_of(variable)));
  });
  add_slots(resource, type_of(view), {.end = static_cast<std::uint32_t>(resource.size)});
  sort_slots(resource);
  return resource;
}

Resource BlockLayouts::heap() {
  Resource heap{.name = "heap", .label = "the memory behind addresses", .is_output = true};
  // Laying a region out may add more.
  for (std::size_t done = 0; done < regions_.size();) {
    const auto [pointee, start, size] = regions_[done++];
    const auto stride = is_open(pointee) ? size : std::max(static_cast<std::uint32_t>(size_of(pointee)), 1U);
    for (std::uint32_t offset = start; offset + stride <= start + size; offset += stride) {
      add_slots(heap, pointee, {offset, start + size, offset == start ? Slot::Role::control : Slot::Role::bulk});
    }
    heap.size = start + size;
  }
  heap.size += 2 * largest_pointee_;
  sort_slots(heap);
  return heap;
}

}  // namespace hone::checker
