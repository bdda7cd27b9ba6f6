#include "runtime/checker/device_constants.hpp"

#include <algorithm>
#include <bit>
#include <cctype>
#include <map>

#include "frontend/reader/spirv_reader.hpp"
#include "runtime/checker/watch/watcher.hpp"
#include "runtime/device/context.hpp"
#include "runtime/script/errors.hpp"

namespace hone::checker {
namespace {

using namespace ir;
using Constant = Reflection::SpecializationConstant;
using ValuesById = std::map<std::uint32_t, std::uint64_t>;

// One operand of a product that the device has.
struct MatrixShape {
  Word use = 0;
  Word component = 0;  // a VkComponentTypeKHR
  std::array<Word, 2> sides{};
};

// Those of each product.
std::vector<std::vector<MatrixShape>> matrix_shapes([[maybe_unused]] runtime::Device& device) {
  std::vector<std::vector<MatrixShape>> products;
#ifdef VK_KHR_cooperative_matrix
  const auto query = reinterpret_cast<PFN_vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR>(
      device.context().instance().function("vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR"));
  std::uint32_t count = 0;
  if (!query || query(device.context().physical(), &count, nullptr) < 0) return products;
  std::vector<VkCooperativeMatrixPropertiesKHR> listed(count, {VK_STRUCTURE_TYPE_COOPERATIVE_MATRIX_PROPERTIES_KHR});
  if (query(device.context().physical(), &count, listed.data()) < 0) return products;
  for (const VkCooperativeMatrixPropertiesKHR& product : listed) {
    if (product.scope != VK_SCOPE_SUBGROUP_KHR) continue;
    products.push_back({{0, product.AType, {product.MSize, product.KSize}},
                        {1, product.BType, {product.KSize, product.NSize}},
                        {2, product.CType, {product.MSize, product.NSize}},
                        {2, product.ResultType, {product.MSize, product.NSize}}});
  }
#endif
  return products;
}

std::vector<MatrixType> matrix_types(Module& module) {
  std::vector<MatrixType> types;
  for (const Id id : module.globals) {
    if (module[id].is(Op::TypeCooperativeMatrixKHR)) types.emplace_back(module[id]);
  }
  return types;
}

// Whether the type is that shape, if its sides that are specialization constants are set to suit.
bool fits(MatrixType type, const MatrixShape& shape) {
  // VkComponentTypeKHR counts floats from 16 bits, then signed and unsigned integers from 8.
  const Type scalar = type.element();
  const Word doublings = std::countr_zero(scalar.width() / 8);
  const bool has_component =
      scalar.is_float() ? shape.component == doublings - 1
                        : scalar.is_int() && (shape.component == 3 + doublings || shape.component == 7 + doublings);
  const auto may_be = [](Value value, Word wanted) { return !value.is(Op::Constant) || value.bits() == wanted; };
  return has_component && may_be(type.scope(), static_cast<Word>(spv::Scope::Subgroup)) &&
         may_be(type.use(), shape.use) && may_be(type.rows(), shape.sides[0]) && may_be(type.columns(), shape.sides[1]);
}

// The product that suits the most types gives them their sides.
void choose_matrix_sides(std::span<const MatrixType> types, runtime::Device& device, ValuesById& values) {
  std::size_t most = 0;
  for (const std::vector<MatrixShape>& product : matrix_shapes(device)) {
    ValuesById sides;
    std::size_t suited = 0;
    for (const MatrixType type : types) {
      const auto shape = std::ranges::find_if(product, std::bind_front(fits, type));
      if (shape == product.end()) continue;
      ++suited;
      if (const auto id = type.rows().decoration(Decoration::SpecId)) sides[*id] = shape->sides[0];
      if (const auto id = type.columns().decoration(Decoration::SpecId)) sides[*id] = shape->sides[1];
    }
    if (suited <= most) continue;
    most = suited;
    values = std::move(sides);
  }
}

// Nothing but its name tells.
bool is_subgroup_size(const Constant& constant) {
  std::string name;
  for (const unsigned char letter : constant.name) {
    if (letter != '_') name += static_cast<char>(std::tolower(letter));
  }
  return constant.default_bits != 0 &&
         (name == "warp" || name.ends_with("warpsize") || name.ends_with("wavesize") || name.ends_with("subgroupsize"));
}

}  // namespace

VkPhysicalDeviceSubgroupProperties subgroups_of(const runtime::Device& device) {
  return runtime::query_properties<VkPhysicalDeviceSubgroupProperties>(
      device.context().physical(), VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES);
}

std::vector<Specialization> constants_for_device(std::span<const std::uint32_t> spirv,
                                                 const runtime::Interface& interface,
                                                 std::span<const Specialization> frozen, runtime::Device& device) {
  if (interface.constants.empty()) return {};
  Module module;
  frontend::read_spirv(spirv, module);
  if (!depends_on_neighbours(module)) return {};
  const auto is_frozen = [&](std::uint32_t id) { return std::ranges::count(frozen, id, &Specialization::id) != 0; };
  ValuesById values;
  if (const std::vector<MatrixType> types = matrix_types(module); !types.empty())
    choose_matrix_sides(types, device, values);

  const auto subgroup = std::ranges::find_if(interface.constants, is_subgroup_size);
  if (subgroup != interface.constants.end() && !is_frozen(subgroup->id)) {
    const std::uint64_t size = values[subgroup->id] = subgroups_of(device).subgroupSize;
    // The workgroup keeps its number of subgroups. Several constants may share its id, and one be a placeholder.
    const auto& workgroup = interface.entry_point.workgroup_size;
    for (const Constant& constant : interface.constants) {
      if (!workgroup || (*workgroup)[0].specialization_id != constant.id) continue;
      const std::uint64_t subgroups = std::max<std::uint64_t>(constant.default_bits / subgroup->default_bits, 1);
      values[constant.id] = std::max(values[constant.id], subgroups * size);
    }
  }
  std::vector<Specialization> constants;
  for (const auto& [id, value] : values) {
    if (is_frozen(id)) continue;
    constants.emplace_back().id = id;
    constants.back().value = value;
  }
  return constants;
}

void require_matrix_shapes(std::span<const std::uint32_t> spirv, std::uint32_t workgroup_width,
                           runtime::Device& device) {
  Module module;
  frontend::read_spirv(spirv, module);
  const std::vector<MatrixType> types = matrix_types(module);
  if (types.empty()) return;
  const auto products = matrix_shapes(device);
  for (const MatrixType type : types) {
    const auto has_it = [&](const auto& product) { return std::ranges::any_of(product, std::bind_front(fits, type)); };
    if (type.rows().bits() && type.columns().bits() && std::ranges::any_of(products, has_it)) continue;
    throw script::Unsupported("cooperative matrices of " + std::to_string(type.rows().bits().value_or(0)) + " by " +
                              std::to_string(type.columns().bits().value_or(0)) + " with its type of component");
  }
  if (workgroup_width % subgroups_of(device).subgroupSize != 0)
    throw script::Unsupported("subgroups that fill its workgroup, for cooperative matrices");
}

}  // namespace hone::checker
