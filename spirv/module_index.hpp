// The global declarations of a SPIR-V binary, by id. What the module lacks reads as empty.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <spirv/unified1/spirv.hpp11>
#include <string_view>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "spirv/instructions.hpp"

namespace hone::spirv {

class ModuleIndex {
 public:
  // In place of a member's number: the id itself.
  static constexpr std::uint32_t whole = ~0U;

  struct Decoration {
    std::uint32_t member = whole;
    std::uint32_t kind = 0;
    std::span<const std::uint32_t> operands;
    bool operands_are_ids = false;
  };

  // Takes any words, which must outlive it. Throws std::invalid_argument.
  explicit ModuleIndex(std::span<const std::uint32_t> spirv);

  [[nodiscard]] const std::vector<RawInstruction>& instructions() const { return instructions_; }
  // Of a type, a constant or a global variable; else an OpNop.
  [[nodiscard]] RawInstruction definition(std::uint32_t id) const;
  [[nodiscard]] std::string_view name(std::uint32_t id, std::uint32_t member = whole) const;
  // The decoration's first operand, or 0 for one that has none.
  [[nodiscard]] std::optional<std::uint32_t> decoration(std::uint32_t id, spv::Decoration kind,
                                                        std::uint32_t member = whole) const;
  // Those of its members too.
  [[nodiscard]] std::vector<Decoration> decorations(std::uint32_t id) const;
  // The bits of a scalar constant; of a specialization constant, its default.
  [[nodiscard]] std::optional<std::uint64_t> constant(std::uint32_t id) const;

 private:
  void add_decoration(const RawInstruction& in, bool is_of_member);
  void copy_decorations(std::uint32_t group, std::uint32_t id, std::uint32_t member);

  std::vector<RawInstruction> instructions_;
  std::unordered_map<std::uint32_t, RawInstruction> definitions_;
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::string_view> names_;
  std::map<std::tuple<std::uint32_t, std::uint32_t, std::uint32_t>, Decoration> decorations_;  // id, member, kind
  std::size_t decorations_copied_ = 0;
};

}  // namespace hone::spirv
