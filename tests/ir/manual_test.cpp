// The example pass of docs/ir.md, which the build takes from that page.
#include "tests/ir/fixture.hpp"

namespace hone::passes {
bool lower_copies(ir::Module& module);
}

namespace hone::ir::test {
namespace {

using Manual = Fixture;

TEST_F(Manual, HasAnExamplePassThatKeepsMemoryOperands) {
  load("OpCopyMemory %a %b Volatile\nOpCopyMemory %x %y\nOpReturn");
  EXPECT_TRUE(passes::lower_copies(module));
  EXPECT_EQ(opcodes(), "Load Store Load Store Return");
  const Load first(main.entry().first());
  const Store second(first.next());
  EXPECT_TRUE(first.pointer() == named("b") && second.pointer() == named("a") && second.value() == first);
  constexpr auto is_volatile = static_cast<Word>(spv::MemoryAccessMask::Volatile);
  EXPECT_EQ(first.memory_operands().mask, is_volatile);
  EXPECT_EQ(second.memory_operands().mask, is_volatile);
  EXPECT_EQ(Load(second.next()).memory_operands().mask, 0U);
  EXPECT_FALSE(passes::lower_copies(module));
  expect_valid();
}

}  // namespace
}  // namespace hone::ir::test
