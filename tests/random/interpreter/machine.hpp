// The interpreter's state. A value is the flat list of its scalars. Memory is bytes; without decorations, members are
// packed.
#pragma once

#include <array>
#include <deque>
#include <map>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "tests/random/interface.hpp"
#include "tests/random/interpreter/lanes.hpp"

namespace hone::random::interpreter {

using Word = std::uint32_t;
using Words = std::span<const Word>;
using Value = std::vector<Lane>;

struct Instruction {
  Word op = 0;
  Word type = 0;
  Word id = 0;
  Words operands;
};

struct Type {
  struct Scalar {
    Word offset;
    Word width;
  };
  struct Member {
    Word type;
    Word offset;
    std::size_t first_scalar;
  };
  Word op = 0;
  std::vector<Scalar> scalars;
  std::vector<Member> members;
  Word size = 0;
  Word pointee = 0;
  Word storage_class = 0;
};

// A pointer is one scalar, of these parts.
struct Pointer {
  Word offset = 0;
  std::uint16_t object = 0;
  // The pointee as its struct lays it out, for a matrix or a part of one. Only an access chain can know that.
  std::uint16_t layout = 0;

  static Pointer in(Lane lane) {
    return {Word(lane.bits), std::uint16_t(lane.bits >> 32), std::uint16_t(lane.bits >> 48)};
  }
  [[nodiscard]] Lane lane() const {
    return Lane::of(std::uint64_t{layout} << 48 | std::uint64_t{object} << 32 | offset, 64);
  }
};

struct Object {
  std::vector<std::uint8_t> bytes;
  std::vector<std::uint8_t> is_defined;
};

// The objects that outlive a run. Variables follow them. An image's value is the number of its object.
namespace object {
enum : std::uint16_t { inputs, storage, extras, picture, first_page, first_variable = first_page + 2 };
}

// A call, loop or switch that an invocation is in. Invocations run together only if theirs are equal.
struct Frame {
  std::size_t position = 0;
  Word turn = 0;   // a loop's iteration, or a switch's first case
  Word merge = 0;  // 0 for a call
  Word block = 0;  // a loop's continue target, or the block of a call

  auto operator<=>(const Frame&) const = default;
};

struct Invocation {
  Word index = 0;
  std::vector<Value> values;  // by id: nothing recurses
  std::vector<Frame> frames;
  std::size_t next = 0;
  Word block = 0;
  bool has_ended = false;
  bool is_helper = false;  // or discarded
};

[[noreturn]] inline void fail(const std::string& cause) { throw std::runtime_error(cause); }

inline std::uint64_t defined(Lane lane) {
  if (!lane.is_defined) fail("an undefined value decides a branch, an index or a result");
  return lane.bits;
}

class Machine {
 public:
  Machine(Words spirv, const Launch& launch);
  Outcome run();

 private:
  Value& value(Word id) { return is_shared_[id] ? shared_values_[id] : self_->values[id]; }
  [[nodiscard]] const Instruction& definition(Word id) const { return code_[positions_[id]]; }
  [[nodiscard]] const Type& type_of(Word id) const { return types_[definition(id).type]; }

  // declarations.cpp
  void declare();
  void declare_type(const Instruction& at);
  Word with_matrix_layout(Word type, Word stride, bool is_row_major);
  void add_member(Type& type, Word member, Word offset) const;
  [[nodiscard]] std::optional<Word> decoration(Word id, Word kind, Word member = 0) const;

  // control.cpp
  void enter(Word block);
  Word switch_target(Words in);
  void leave(const Instruction& at);
  void step(const Instruction& at);
  [[nodiscard]] bool needs_the_others(const Instruction& at) const;
  void step_together(std::span<Invocation* const> group);
  [[nodiscard]] bool differs_unmarked(std::span<Invocation* const> group, Word id) const;

  // subgroups.cpp
  Value subgroup_operation(const Instruction& at, std::span<Invocation* const> group);

  // values.cpp
  Value compute(const Instruction& at);
  Value by_component(const Instruction& at, Value result);
  Value in_two_halves(const Instruction& at, Value result);
  [[nodiscard]] std::ptrdiff_t first_scalar(Word type, Words path) const;

  // memory.cpp
  Value new_object(Word size);
  [[nodiscard]] Value read(Pointer pointer, const Type& type) const;
  void write(Pointer pointer, const Type& type, const Value& stored);
  Value load(Word pointer, Words memory_operands = {});
  void store(Word pointer, const Value& stored, Words memory_operands = {});
  Value access_chain(Words in);
  Value atomic(const Instruction& at);
  Value image_operation(const Instruction& at);
  Lane texel_address(Lane image, const Value& coordinate);

  // stages.cpp
  void create_resources();
  Value variable(const Instruction& at);
  Value built_in(Word kind);
  void emit_outputs();
  Outcome outcome();

  const Launch& launch_;
  std::vector<Instruction> code_;
  std::vector<std::size_t> positions_;
  std::deque<Type> types_;  // by id, then those that with_matrix_layout() makes
  std::map<std::array<Word, 3>, Word> decorations_;
  std::vector<Word> globals_;
  std::vector<std::uint8_t> is_shared_;  // constants, and variables that all invocations share
  std::vector<Value> shared_values_;

  Word entry_point_ = 0;
  Word stage_ = 0;
  Word workgroup_size_ = invocations;
  bool has_relaxed_precision_ = false;
  bool has_subgroup_operations_ = false;
  bool rounds_doubles_toward_zero_ = false;

  std::deque<Object> objects_;
  std::vector<Invocation> all_;
  Invocation* self_ = nullptr;
};

}  // namespace hone::random::interpreter
