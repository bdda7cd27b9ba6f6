// Loads and stores of bytes that lie in a run of words.
#pragma once

#include "passes/lower/narrow/builder.hpp"
#include "passes/lower/narrow/memory_types.hpp"

namespace hone::passes::narrow {

// A byte of a run: 4 * words + bytes + constant from its start. The parts are kept apart so that what is known of the
// position in the word stays known.
struct Site {
  Value root;
  Type untyped_base;  // what the root is taken to point at, if it does not say
  Run run = Run::none;
  std::optional<Word> member;  // of the struct at `root`, which is otherwise the run itself
  Value words;                 // both null for 0
  Value bytes;
  Word granule = 4;  // `bytes` is a multiple of this
  Word constant = 0;
  ir::Flags flags = 0;
};

// An access chain from the site's root, to a value of type `pointee`.
Value chain_from(NarrowBuilder& builder, const Site& site, const Values& indices, Type pointee);

// An index as term + constant, where the term is a multiple of `alignment`. Neighbours then have the same term.
struct SplitIndex {
  Value term;  // null for 0
  Word constant = 0;
  Word alignment = 4;
};
SplitIndex split_index(NarrowBuilder& builder, Value index);
// Moves the site by index * stride bytes.
void advance(NarrowBuilder& builder, Site& site, Value index, Word stride);

// Reads the bytes near one site, and loads no word twice.
class SiteReader {
 public:
  SiteReader(NarrowBuilder& builder, const Site& site, const ir::MemoryOperands& memory)
      : builder_(builder), site_(site), memory_(memory) {}
  // The byte at `offset` from the site's variable part comes lowest, and those of its granule follow.
  Expr read(Word offset);

 private:
  NarrowBuilder& builder_;
  const Site& site_;
  ir::MemoryOperands memory_;
  std::map<Word, Expr> granules_;
};

// Gathers bytes to store, of one instruction or several, so that those which fill a word become one plain store.
// Other invocations may own the rest of any other word, so that takes an atomic and, then an atomic or.
class SiteWriter {
 public:
  explicit SiteWriter(NarrowBuilder& builder) : builder_(builder) {}

  // Emits what is gathered first, unless it has the same variable part.
  void move_to(const Site& site, const ir::MemoryOperands& memory);
  // `value` has nothing above its `size` bytes.
  void write(Word offset, Word size, Expr value);
  // At the builder's cursor.
  void flush();
  [[nodiscard]] bool is_empty() const { return granules_.empty(); }

 private:
  struct Granule {
    Expr value;
    Word mask = 0;
  };
  void update_atomically(Op op, Value pointer, Expr operand);

  NarrowBuilder& builder_;
  Site site_;
  ir::MemoryOperands memory_;
  std::map<Word, Granule> granules_;
};

}  // namespace hone::passes::narrow
