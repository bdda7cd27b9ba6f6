// Memory that a shader reads or writes, as a list of the values in it.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "ir/views.hpp"
#include "runtime/script/formats.hpp"
#include "spirv/scalars.hpp"

namespace hone::checker {

struct Slot {
  enum class Role : std::uint8_t {
    bulk,      // one of many alike
    control,   // it may steer the shader: a count, a stride, a mode
    diagonal,  // of such a matrix
    off_diagonal,
  };

  std::uint32_t offset = 0;  // of the element, in bytes
  script::Field field;
  Role role = Role::bulk;
};

// 64 bits that point into the heap.
struct AddressSlot {
  std::uint32_t offset = 0;
  std::uint32_t target = 0;
};

struct Resource {
  std::string name;   // in the script
  std::string label;  // for people
  std::size_t size = 0;
  std::vector<Slot> slots;  // by rising offset
  std::vector<AddressSlot> addresses;
  bool is_output = false;
  script::SharedLayout format;     // null for a plain buffer
  std::string shape;               // what its declaration says of an image, such as "DIM_2D WIDTH 8 HEIGHT 8"
  std::uint32_t vertex_bytes = 0;  // where it holds the outputs of vertices
};

[[nodiscard]] script::Field field_of(spirv::ScalarType type);

// `count` elements of a format.
[[nodiscard]] Resource formatted_resource(VkFormat format, std::size_t count);

// Lays blocks out by their types' decorations. What their addresses point to goes into one heap. Throws Unjudged.
class BlockLayouts {
 public:
  explicit BlockLayouts(ir::Module& module);

  // Several variables may share a buffer, and see it as different types.
  Resource block(std::span<const ir::Variable> variables, bool is_output);
  // Call last.
  Resource heap();
  // The end of the heap, in which no access may start.
  [[nodiscard]] std::size_t heap_margin() const { return largest_pointee_; }

 private:
  struct Place;
  void add_slots(Resource& resource, ir::Type type, const Place& place);
  std::uint32_t region_for(ir::Type pointee);

  // What 64-bit integers, and pairs of words, point to in a module that turns them into pointers.
  std::vector<ir::Type> integer_pointees_;
  std::vector<ir::Type> pair_pointees_;
  std::size_t integer_addresses_ = 0;
  struct Region {
    ir::Type pointee;
    std::uint32_t offset = 0;
    std::uint32_t size = 0;
  };
  std::vector<Region> regions_;
  std::map<ir::Id, std::vector<std::uint32_t>> regions_by_type_;
  std::map<ir::Id, std::size_t> addresses_by_type_;
  std::size_t largest_pointee_ = 256;
};

}  // namespace hone::checker
