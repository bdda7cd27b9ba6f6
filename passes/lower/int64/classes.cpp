#include "passes/lower/int64/classes.hpp"

#include <algorithm>

namespace hone::passes::int64 {
namespace {

struct NamedClasses {
  std::string_view name;
  Classes classes;
};

constexpr NamedClasses named_classes[] = {
    {"int64", op_class::all},
    {"int64-add", op_class::add},
    {"int64-neg", op_class::neg},
    {"int64-abs", op_class::abs},
    {"int64-sign", op_class::sign},
    {"int64-mul", op_class::mul},
    {"int64-mul-high", op_class::mul_high},
    {"int64-divmod", op_class::divmod},
    {"int64-logic", op_class::logic},
    {"int64-shift", op_class::shift},
    {"int64-bit-count", op_class::bit_count},
    {"int64-find-bit", op_class::find_bit},
    {"int64-bit-field", op_class::bit_field},
    {"int64-compare", op_class::compare},
    {"int64-minmax", op_class::minmax},
    {"int64-select", op_class::select},
    {"int64-dot", op_class::dot},
    {"int64-convert", op_class::convert},
    {"int64-subgroup-shuffle", op_class::subgroup_shuffle},
    {"int64-subgroup-vote", op_class::subgroup_vote},
    {"int64-subgroup-scan", op_class::subgroup_scan},
};

}  // namespace

std::vector<std::string_view> class_names() {
  std::vector<std::string_view> names;
  for (const NamedClasses& named : named_classes) names.push_back(named.name);
  return names;
}

Classes classes_named(std::span<const std::string> names) {
  Classes classes = 0;
  for (const NamedClasses& named : named_classes)
    if (std::ranges::find(names, named.name) != names.end()) classes |= named.classes;
  return classes;
}

}  // namespace hone::passes::int64
