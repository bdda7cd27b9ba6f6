// What a module asks of the program that uses it (CMake target hone::core). Whatever depends on a specialization
// constant is given at that constant's default.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "hone/core.hpp"

namespace hone {

struct Reflection {
  // An array's length, or a workgroup's size along one axis.
  struct Extent {
    std::optional<std::uint64_t> value;              // 0 if set at run time; absent if it cannot be worked out
    std::optional<std::uint32_t> specialization_id;  // if it is a specialization constant
    bool is_computed = false;                        // from specialization constants
  };

  struct ArrayDimension {
    Extent length;
    std::optional<std::uint32_t> stride;
  };

  enum class Kind { boolean, signed_integer, unsigned_integer, floating_point, structure, pointer, opaque };

  // With the values of SPIR-V's Dim.
  enum class ImageDimension { one_d, two_d, three_d, cube, rectangle, buffer, subpass_data, tile_image_data = 4173 };

  struct Image {
    ImageDimension dimension = ImageDimension::two_d;
    bool is_arrayed = false;
    bool is_shadow = false;  // declared as a depth image, or sampled with a comparison
    bool is_multisampled = false;
    Kind sampled_kind = Kind::floating_point;
    std::uint32_t sampled_width = 32;
    std::uint32_t format = 0;  // a VkFormat; 0 where the shader names none
  };

  struct Member;

  // Of an array, all but `array` describes the element.
  struct Type {
    Kind kind = Kind::opaque;
    std::uint32_t width = 0;       // bits of a number
    std::uint32_t components = 1;  // of a vector, or of a matrix's column
    std::uint32_t columns = 1;
    bool is_vector = false;             // or a matrix; a vector may have one component
    std::vector<ArrayDimension> array;  // outermost first
    std::string name;                   // of a struct
    std::vector<Member> members;
    // Of a struct with offsets: the bytes up to the end of its last member, without a run-time array.
    std::optional<std::uint64_t> size;
    std::optional<Image> image;
  };

  struct Member {
    std::string name;
    Type type;
    std::optional<std::uint32_t> offset;
    std::optional<std::uint32_t> location;
    std::optional<std::uint32_t> matrix_stride;
    bool is_row_major = false;
  };

  struct Variable {
    std::string name;  // of a block that has none, its type's
    Type type;
    // Positions in Reflection::entry_points: of those that list an input or output, or whose code names a resource.
    std::vector<std::uint32_t> entry_points;
  };

  // With the values of VkDescriptorType.
  enum class DescriptorType {
    sampler,
    combined_image_sampler,
    sampled_image,
    storage_image,
    uniform_texel_buffer,
    storage_texel_buffer,
    uniform_buffer,
    storage_buffer,
    input_attachment = 10,
    acceleration_structure = 1000150000,
    other = 0x7fffffff,
  };

  struct Binding : Variable {
    std::uint32_t set = 0;
    std::uint32_t binding = 0;
    DescriptorType descriptor_type = DescriptorType::other;
    std::optional<std::uint64_t> count;  // the product of the array's lengths
    std::optional<std::uint32_t> input_attachment_index;
    // What its kind and its declaration allow, whatever the code does.
    bool is_readable = true;
    bool is_writable = false;
  };

  struct StageVariable : Variable {
    std::optional<std::uint32_t> location;
    std::optional<std::uint32_t> component;
    std::optional<std::uint32_t> index;
  };

  struct EntryPoint : hone::EntryPoint {
    std::optional<std::array<Extent, 3>> workgroup_size;
  };

  struct SpecializationConstant {
    std::string name;
    std::uint32_t id = 0;
    Type type;
    std::uint64_t default_bits = 0;  // zero-extended
    bool is_ieee_float = false;      // unlike bfloat16 and the 8-bit floats
  };

  std::vector<EntryPoint> entry_points;
  std::vector<Binding> bindings;
  std::vector<Variable> push_constants;
  std::vector<StageVariable> inputs;  // without the built-ins, as are the outputs
  std::vector<StageVariable> outputs;
  std::vector<SpecializationConstant> specialization_constants;
  std::string error;  // why the lists are empty, if the module could not be described

  [[nodiscard]] bool ok() const { return error.empty(); }
};

// Takes SPIR-V of either byte order, and does not validate it. Only std::bad_alloc is thrown.
[[nodiscard]] Reflection reflect(SpirvView spirv);

}  // namespace hone
