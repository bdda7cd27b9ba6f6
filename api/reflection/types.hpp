// Describes the types of a module's interface.
#pragma once

#include "api/reflection/defaults.hpp"

namespace hone::api {

class TypeDescriber {
 public:
  using Id = std::uint32_t;

  // Both must outlive it.
  TypeDescriber(const spirv::ModuleIndex& module, const Defaults& defaults) : module_(module), defaults_(defaults) {}

  // A few bytes of types can unfold without end. These three throw std::length_error once too much has been described.
  Reflection::Type describe(Id type, int depth = 0);
  std::string name(std::string_view text, int depth = 0);
  void count_lines(std::size_t lines, int depth = 0, std::size_t other_bytes = 0);

  [[nodiscard]] Id without_arrays(Id type) const;

 private:
  void add_members(Reflection::Type& type, const spirv::RawInstruction& structure, int depth);
  void add_scalar(Reflection::Type& type, Id scalar) const;
  [[nodiscard]] Reflection::Image describe_image(const spirv::RawInstruction& image) const;

  const spirv::ModuleIndex& module_;
  const Defaults& defaults_;
  std::size_t bytes_ = 0;
};

}  // namespace hone::api
