// The instructions of a SPIR-V binary, one after another, for code that reads words and needs no IR.
#pragma once

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "spirv/binary.hpp"
#include "spirv/grammar.hpp"

namespace hone::spirv {

struct RawInstruction {
  std::span<const std::uint32_t> words;  // all of them, the opcode's first
  std::size_t offset = 0;                // in words, from the start of the module

  [[nodiscard]] std::uint32_t opcode() const { return words[0] & 0xffff; }
  // Op::Nop for a number that SPIR-V lacks and Op uses for something else.
  [[nodiscard]] Op op() const { return opcode() < first_glsl_opcode ? static_cast<Op>(opcode()) : Op::Nop; }
  // Every word after the first, so the result type and result too.
  [[nodiscard]] std::span<const std::uint32_t> operands() const { return words.subspan(1); }

  // Past the end these give 0 and "", so that an invalid module needs no further checks.
  std::uint32_t operator[](std::size_t index) const { return index + 1 < words.size() ? words[index + 1] : 0; }
  [[nodiscard]] std::string_view string_at(std::size_t index) const {
    const std::string_view bytes = index + 1 < words.size() ? as_bytes(words.subspan(index + 1)) : "";
    return bytes.substr(0, bytes.find('\0'));
  }
};

// Takes any words in the host's order, header included. It ends early at a word count that is 0 or passes the end.
class Instructions {
 public:
  class Iterator {
   public:
    using value_type = RawInstruction;
    using difference_type = std::ptrdiff_t;

    Iterator() = default;
    explicit Iterator(std::span<const std::uint32_t> module) : module_(module) {}

    RawInstruction operator*() const { return {module_.subspan(offset_, length()), offset_}; }
    Iterator& operator++() {
      offset_ += length();
      return *this;
    }
    void operator++(int) { ++*this; }
    bool operator==(std::default_sentinel_t) const {
      return offset_ >= module_.size() || length() == 0 || length() > module_.size() - offset_;
    }
    [[nodiscard]] std::size_t offset() const { return offset_; }

   private:
    [[nodiscard]] std::size_t length() const { return module_[offset_] >> 16; }

    std::span<const std::uint32_t> module_;
    std::size_t offset_ = header_words;
  };

  explicit Instructions(std::span<const std::uint32_t> module) : module_(module) {}

  [[nodiscard]] Iterator begin() const { return Iterator(module_); }
  [[nodiscard]] std::default_sentinel_t end() const { return {}; }
  // The offset at which iterating stops: the module's size, unless it is damaged there.
  [[nodiscard]] std::size_t end_offset() const {
    Iterator at = begin();
    while (at != end()) ++at;
    return at.offset();
  }
  [[nodiscard]] bool fill_the_module() const { return end_offset() == module_.size(); }
  // Throws std::invalid_argument unless they fill the module.
  [[nodiscard]] std::vector<RawInstruction> to_vector() const {
    std::vector<RawInstruction> all;
    Iterator at = begin();
    for (; at != end(); ++at) all.push_back(*at);
    if (at.offset() >= module_.size()) return all;
    throw std::invalid_argument("the SPIR-V binary is truncated or damaged at word " + std::to_string(at.offset()));
  }

 private:
  std::span<const std::uint32_t> module_;
};

}  // namespace hone::spirv
