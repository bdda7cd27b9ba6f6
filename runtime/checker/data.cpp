#include "runtime/checker/data.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "spirv/floats.hpp"

namespace hone::checker {
namespace {

using script::Numeric;

// Small counts end loops soon and keep indices in bounds. Powers of two suit sizes and strides.
enum class Counts { few, equal, powers, tiny, some, constants, multiples, count };

void put(Bytes& bytes, const Slot& slot, std::uint64_t bits) {
  const script::Field& field = slot.field;
  std::byte* const start = bytes.data() + slot.offset + field.bit_offset / 8;
  const std::size_t length = field.end_byte() - field.bit_offset / 8;
  const std::uint32_t shift = field.bit_offset % 8;
  std::uint64_t word = 0;
  std::memcpy(&word, start, length);
  word = (word & ~(field.mask() << shift)) | (bits & field.mask()) << shift;
  std::memcpy(start, &word, length);
}

}  // namespace

struct DataMaker::Style {
  double low = 0;
  double high = 1;
  Counts counts = Counts::few;
  std::int64_t equal_count = 1;
  std::uint64_t bulk_mask = 0;
  bool has_plain_matrices = false;
  bool has_special_reals = false;  // among the bulk
};

DataMaker::DataMaker(const Scene& scene, std::uint64_t seed) : scene_(scene), random_(seed) {
  for (std::size_t i = 0; i < scene.resources.size(); ++i) {
    std::vector<Slot> slots;
    std::ranges::copy_if(scene.resources[i].slots, std::back_inserter(slots),
                         [](const Slot& slot) { return slot.role == Slot::Role::control; });
    if (!slots.empty()) controls_.emplace_back(i, std::move(slots));
  }
}

double DataMaker::between(double low, double high) {
  return low + (high - low) * static_cast<double>(random_() >> 11) * 0x1p-53;
}

// The lists' lengths share no factor, so successive numbers go through all their combinations.
DataMaker::Style DataMaker::style(std::size_t number) {
  constexpr std::pair<double, double> ranges[] = {{0.02, 1}, {-1, 1}, {0.02, 1}, {0.1, 4}, {-8, 8}};
  constexpr std::uint64_t masks[] = {15, ~std::uint64_t{0}, 1, 255};
  const auto [low, high] = ranges[number % std::size(ranges)];
  return {low,
          high,
          static_cast<Counts>(number % static_cast<std::size_t>(Counts::count)),
          one_of(std::array{1, 2, 4, 8, 16, 32, 64, 256}),
          masks[number % std::size(masks)],
          number % 3 == 0,
          number % 11 % 4 == 3};
}

std::int64_t DataMaker::control_integer(const Style& style) {
  const auto up_to = [&](std::size_t most) { return static_cast<std::int64_t>(below(most + 1)); };
  switch (style.counts) {
    case Counts::few: return 1 + up_to(3);
    case Counts::equal: return style.equal_count;
    case Counts::powers: return std::int64_t{1} << up_to(8);
    case Counts::tiny: return up_to(1);
    case Counts::some: return up_to(40);
    case Counts::constants: return one_of(scene_.integers) + one_of(std::array{0, 0, 0, 1, -1});
    default: return one_of(std::array{1, 1, 32, 256, 512, 1024});
  }
}

double DataMaker::real(const Slot& slot, const Style& style) {
  if (slot.role >= Slot::Role::diagonal && style.has_plain_matrices) {
    return (slot.role == Slot::Role::diagonal) + between(0, 0.1);
  }
  const bool may_be_special =
      slot.role == Slot::Role::control ? style.counts == Counts::constants : style.has_special_reals;
  return may_be_special && below(2) == 0 ? one_of(scene_.reals) : between(style.low, style.high);
}

std::uint64_t DataMaker::value(const Slot& slot, const Style& style) {
  const script::Field& field = slot.field;
  if (field.numeric == Numeric::sfloat) {
    const double number = real(slot, style);
    return spirv::encode_float(field.channel == 'D' ? std::abs(std::fmod(number, 1)) : number, field.bits);
  }
  // The unsigned floats of 10 and 11 bits are halves without the sign and the lowest bits.
  if (field.numeric == Numeric::ufloat)
    return spirv::encode_float(std::abs(real(slot, style)), 16) >> (15 - field.bits);
  if (field.numeric != Numeric::uint && field.numeric != Numeric::sint) return random_();
  if (slot.role != Slot::Role::bulk) return control_integer(style);
  // Narrow integers are seldom indices.
  return random_() & (field.bits < 32 && style.bulk_mask > 1 ? ~std::uint64_t{0} : style.bulk_mask);
}

Data DataMaker::fresh() {
  const Style chosen = style(made_++);
  Data data;
  for (const Resource& resource : scene_.resources) {
    Bytes bytes(resource.size);
    for (const Slot& slot : resource.slots) put(bytes, slot, value(slot, chosen));
    data.contents.push_back(std::make_shared<const Bytes>(std::move(bytes)));
  }
  // Always several workgroups, so that a race between them can show.
  constexpr std::array<std::uint32_t, 3> shapes[] = {{2, 1, 1}, {2, 2, 1}, {3, 1, 1}, {1, 2, 1}, {2, 1, 2}, {2, 1, 1}};
  data.groups = shapes[(made_ - 1) % std::size(shapes)];
  const auto [x, y, z] = scene_.workgroup_size;
  if (x * y * z < 8) data.groups[0] *= 4;
  return data;
}

Data DataMaker::changed(const Data& parent) {
  if (controls_.empty()) return fresh();
  Data data = parent;
  for (std::size_t changes = 1 + below(4); changes > 0; --changes) {
    const auto& [resource, slots] = controls_[below(controls_.size())];
    Style any = style(random_() >> 32);
    if (below(3) == 0) any.counts = Counts::constants;
    Bytes bytes = *data.contents[resource];
    for (std::size_t count = 1 + below(1 + std::min<std::size_t>(slots.size(), 64) / 8); count > 0; --count) {
      const Slot slot = one_of(slots);
      const bool gets_any_bits = !slot.field.is_float() && below(16) == 0;
      put(bytes, slot, gets_any_bits ? random_() : value(slot, any));
    }
    data.contents[resource] = std::make_shared<const Bytes>(std::move(bytes));
  }
  return data;
}

std::vector<Specialization> DataMaker::constants(const runtime::Interface& interface, bool flips_every_bool) {
  std::vector<Specialization> values;
  for (const Reflection::SpecializationConstant& constant : interface.constants) {
    std::uint64_t bits = constant.default_bits;
    const auto& size = interface.entry_point.workgroup_size;
    if (constant.type.kind == Reflection::Kind::boolean) {
      bits = flips_every_bool ? !bits : below(2);
    } else if (constant.is_ieee_float) {
      bits = spirv::encode_float(between(0.1, 2), constant.type.width);
    } else if (size && std::ranges::count(*size, constant.id, &Reflection::Extent::specialization_id) != 0) {
      bits = bits > 1 || (*size)[0].specialization_id != constant.id ? bits : 32;
    } else if (constant.type.kind != Reflection::Kind::floating_point && bits <= 1) {
      // Any other default is likely to be a size that others depend on.
      bits = bits == 1 ? 1 + below(2) : below(4) == 0 ? one_of(scene_.integers) : 1 + below(3);
    }
    values.emplace_back().id = constant.id;
    values.back().value = bits;
  }
  return values;
}

}  // namespace hone::checker
