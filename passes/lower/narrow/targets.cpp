#include "passes/lower/narrow/targets.hpp"

#include "passes/lower/lowerings.hpp"
#include "passes/lower/retype/float_modes.hpp"

namespace hone::passes::narrow {
namespace {

using enum ir::Capability;
using Capabilities = std::initializer_list<ir::Capability>;

// Older headers lack these names.
constexpr auto atomic_half_vectors = static_cast<ir::Capability>(5404);
constexpr auto half_dot_into_float = static_cast<ir::Capability>(6912);
constexpr auto half_dot_into_half = static_cast<ir::Capability>(6913);
constexpr auto bfloat_dot = static_cast<ir::Capability>(6914);
constexpr auto float8_dot = static_cast<ir::Capability>(6915);

constexpr Capabilities of_float16{Float16,
                                  Float16ImageAMD,
                                  AtomicFloat16AddEXT,
                                  AtomicFloat16MinMaxEXT,
                                  atomic_half_vectors,
                                  half_dot_into_float,
                                  half_dot_into_half};
constexpr Capabilities of_int8{Int8, DotProductInput4x8Bit};
constexpr Capabilities of_storage16{StorageBuffer16BitAccess, UniformAndStorageBuffer16BitAccess, StoragePushConstant16,
                                    StorageInputOutput16, WorkgroupMemoryExplicitLayout16BitAccessKHR};
constexpr Capabilities of_storage8{StorageBuffer8BitAccess, UniformAndStorageBuffer8BitAccess, StoragePushConstant8,
                                   WorkgroupMemoryExplicitLayout8BitAccessKHR};

}  // namespace

Targets::Targets(ir::Module& module, const Options& options) : module_(module), capabilities_(module.capabilities) {
  const auto has_any = [&](Capabilities list) { return std::ranges::any_of(list, [&](auto one) { return had(one); }); };
  const bool stores16 = has_any(of_storage16);
  const bool stores8 = has_any(of_storage8);
  storage16_ = asks_for(options, Lowering::storage16) && (stores16 || had(Int16) || has_any(of_float16));
  storage8_ = asks_for(options, Lowering::storage8) && (stores8 || has_any(of_int8));
  // A type that the module may only store goes with its storage. Such a half may also share a word with a byte, and
  // could not be built from the word's bits.
  float16_ = has_any(of_float16) ? asks_for(options, Lowering::float16) : stores16 && (storage16_ || storage8_);
  // A device without the type need not take its float controls, which ggml adds even to shaders without halves.
  float16_ |= asks_for(options, Lowering::float16) && retype::has_float_controls(module, 16);
  int16_ = had(Int16) ? asks_for(options, Lowering::int16) : storage16_;
  int8_ = has_any(of_int8) ? asks_for(options, Lowering::int8) : storage8_;
  has_work_ = float16_ || int16_ || int8_ || storage16_ || storage8_;
  if (float16_) values_.push_back(module.float_type(16));
  for (const bool is_signed : {false, true}) {
    if (int16_) values_.push_back(module.int_type(16, is_signed));
    if (int8_) values_.push_back(module.int_type(8, is_signed));
  }
}

bool Targets::removes_from(StorageClass storage, Type scalar) const {
  if (lowers_storage(scalar.width())) return true;
  if (!lowers(scalar)) return false;
  // Without its arithmetic, a type stays only where the module has declared that it may store it.
  const bool is_byte = scalar.width() == 8;
  const bool in_any_buffer = had(is_byte ? UniformAndStorageBuffer8BitAccess : UniformAndStorageBuffer16BitAccess);
  switch (storage) {
    case StorageClass::StorageBuffer:
    case StorageClass::PhysicalStorageBuffer:
      return !in_any_buffer && !had(is_byte ? StorageBuffer8BitAccess : StorageBuffer16BitAccess);
    case StorageClass::Uniform: return !in_any_buffer;
    case StorageClass::PushConstant: return !had(is_byte ? StoragePushConstant8 : StoragePushConstant16);
    case StorageClass::Input:
    case StorageClass::Output: return is_byte || !had(StorageInputOutput16);
    case StorageClass::Workgroup:
      return !had(is_byte ? WorkgroupMemoryExplicitLayout8BitAccessKHR : WorkgroupMemoryExplicitLayout16BitAccessKHR);
    default: return true;
  }
}

std::string_view Targets::feature(Type type) const {
  ir::IdMap<bool> seen;
  std::vector<Type> stack{type};
  while (!stack.empty()) {
    const Type top = stack.back();
    stack.pop_back();
    if (!top || std::exchange(seen[top], 1)) continue;
    const bool has_arithmetic = is_half(top) ? had(Float16) : had(top.width() == 8 ? Int8 : Int16);
    if (lowers_storage(top.width()) && !(lowers(top) && has_arithmetic))
      return top.width() == 8 ? "8-bit storage" : "16-bit storage";
    if (lowers(top)) return is_half(top) ? "Float16" : top.width() == 8 ? "Int8" : "Int16";
    top.for_each_operand([&](Instruction part) { stack.emplace_back(part); });
  }
  return "8- and 16-bit types";
}

void Targets::remove_capabilities() const {
  const auto remove = [&](Capabilities capabilities, std::initializer_list<const char*> extensions) {
    for (const ir::Capability capability : capabilities) std::erase(module_.capabilities, capability);
    for (const char* extension : extensions) std::erase(module_.extensions, extension);
  };
  if (float16_)
    remove(of_float16, {"SPV_AMD_gpu_shader_half_float", "SPV_AMD_gpu_shader_half_float_fetch",
                        "SPV_EXT_shader_atomic_float16_add", "SPV_NV_shader_atomic_fp16_vector"});
  if (float16_ && !had(bfloat_dot) && !had(float8_dot)) remove({}, {"SPV_VALVE_mixed_float_dot_product"});
  if (int16_) remove({Int16}, {"SPV_AMD_gpu_shader_int16"});
  if (int8_) remove(of_int8, {});
  if (storage16_) remove(of_storage16, {"SPV_KHR_16bit_storage"});
  if (storage8_) remove(of_storage8, {"SPV_KHR_8bit_storage"});
  // What they implied is still needed.
  module_.add_capability(Shader);
  if (had(WorkgroupMemoryExplicitLayout8BitAccessKHR) || had(WorkgroupMemoryExplicitLayout16BitAccessKHR))
    module_.add_capability(WorkgroupMemoryExplicitLayoutKHR);
  module_.forget_type_summaries();
}

}  // namespace hone::passes::narrow
