#include "runtime/script/execute/acceleration.hpp"

#include <map>

#include "runtime/script/execute/requirements.hpp"

namespace hone::script {
namespace {

using runtime::count_of;

// Collects the geometries of one structure, then builds it.
class Builder {
 public:
  explicit Builder(runtime::Objects& objects)
      : objects_(objects), context_(objects.context()), temporaries_(context_) {}

  void add(const Geometry& geometry) {
    const VkDeviceAddress data = upload(std::as_bytes(std::span(geometry.coordinates)));
    const std::uint32_t points = count_of(geometry.coordinates) / 3;
    if (geometry.is_boxes) {
      add(VK_GEOMETRY_TYPE_AABBS_KHR, points / 2, geometry.flags).aabbs = {
          .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_AABBS_DATA_KHR,
          .data = {data},
          .stride = sizeof(VkAabbPositionsKHR)};
      return;
    }
    add(VK_GEOMETRY_TYPE_TRIANGLES_KHR, points / 3, geometry.flags).triangles = {
        .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_TRIANGLES_DATA_KHR,
        .vertexFormat = VK_FORMAT_R32G32B32_SFLOAT,
        .vertexData = {data},
        .vertexStride = 3 * sizeof(float),
        .maxVertex = points - 1,
        .indexType = VK_INDEX_TYPE_NONE_KHR};
  }

  void add(std::span<const VkAccelerationStructureInstanceKHR> instances) {
    add(VK_GEOMETRY_TYPE_INSTANCES_KHR, count_of(instances), 0).instances = {
        .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_INSTANCES_DATA_KHR,
        .data = {upload(std::as_bytes(instances))}};
  }

  VkAccelerationStructureKHR build(VkAccelerationStructureTypeKHR level) {
    VkAccelerationStructureBuildGeometryInfoKHR info{
        .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_BUILD_GEOMETRY_INFO_KHR,
        .type = level,
        .geometryCount = count_of(geometries_),
        .pGeometries = geometries_.data()};
    VkAccelerationStructureBuildSizesInfoKHR sizes{VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_BUILD_SIZES_INFO_KHR};
    HONE_LOAD(context_, vkGetAccelerationStructureBuildSizesKHR)(
        context_.device(), VK_ACCELERATION_STRUCTURE_BUILD_TYPE_DEVICE_KHR, &info, counts_.data(), &sizes);
    info.dstAccelerationStructure = objects_.create(
        HONE_LOAD(context_, vkCreateAccelerationStructureKHR), HONE_LOAD(context_, vkDestroyAccelerationStructureKHR),
        {.sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_CREATE_INFO_KHR,
         .buffer =
             objects_.buffer(sizes.accelerationStructureSize, VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_STORAGE_BIT_KHR)
                 .handle,
         .size = sizes.accelerationStructureSize,
         .type = level});
    // The strictest alignment that a device may ask for.
    constexpr std::size_t scratch_alignment = 256;
    info.scratchData = {
        round_up(temporaries_.buffer(sizes.buildScratchSize + scratch_alignment).address, scratch_alignment)};
    const VkAccelerationStructureBuildRangeInfoKHR* ranges = ranges_.data();
    context_.submit([&](VkCommandBuffer commands) {
      HONE_LOAD(context_, vkCmdBuildAccelerationStructuresKHR)(commands, 1, &info, &ranges);
    });
    return info.dstAccelerationStructure;
  }

 private:
  VkAccelerationStructureGeometryDataKHR& add(VkGeometryTypeKHR type, std::uint32_t count, VkGeometryFlagsKHR flags) {
    counts_.push_back(count);
    ranges_.push_back({count});
    geometries_.push_back(
        {.sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_KHR, .geometryType = type, .flags = flags});
    return geometries_.back().geometry;
  }

  VkDeviceAddress upload(std::span<const std::byte> bytes) {
    return temporaries_.buffer(bytes, VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_BIT_KHR).address;
  }

  runtime::Objects& objects_;
  runtime::Context& context_;
  runtime::Objects temporaries_;
  std::vector<VkAccelerationStructureGeometryKHR> geometries_;
  std::vector<std::uint32_t> counts_;
  std::vector<VkAccelerationStructureBuildRangeInfoKHR> ranges_;
};

VkDeviceAddress build_bottom_level(const AccelerationStructure& structure, runtime::Objects& objects) {
  Builder builder(objects);
  for (const Geometry& geometry : structure.geometries) builder.add(geometry);
  const VkAccelerationStructureDeviceAddressInfoKHR info{
      .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_DEVICE_ADDRESS_INFO_KHR,
      .accelerationStructure = builder.build(VK_ACCELERATION_STRUCTURE_TYPE_BOTTOM_LEVEL_KHR)};
  return HONE_LOAD(objects.context(), vkGetAccelerationStructureDeviceAddressKHR)(objects.context().device(), &info);
}

}  // namespace

VkAccelerationStructureKHR build_scene(const Script& script, Index top_level, runtime::Objects& objects) {
  require(objects.context(), "accelerationStructure");
  std::map<Index, VkDeviceAddress> addresses;
  std::vector<VkAccelerationStructureInstanceKHR> placements;
  for (const Instance& instance : script.structures[top_level].instances) {
    VkDeviceAddress& address = addresses[instance.structure];
    if (!address) address = build_bottom_level(script.structures[instance.structure], objects);
    placements.emplace_back(instance.placement).accelerationStructureReference = address;
  }
  Builder builder(objects);
  builder.add(placements);
  return builder.build(VK_ACCELERATION_STRUCTURE_TYPE_TOP_LEVEL_KHR);
}

}  // namespace hone::script
