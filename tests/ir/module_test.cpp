// Copying, moving and compacting a module, and its limit on memory.
#include "backend/spirv_writer.hpp"
#include "ir/builder.hpp"
#include "tests/ir/fixture.hpp"

namespace hone::ir::test {
namespace {

// With %sum replaced, the phi and the store still name it until they are next read.
class Modules : public Fixture {
 protected:
  void SetUp() override {
    load(R"(
      %v = OpLoad %uint %x
      OpBranch %header
      %header = OpLabel
      %i = OpPhi %uint %c0 %entry %sum %header
      %sum = OpIAdd %uint %i %c1
      %more = OpULessThan %bool %i %v
      OpLoopMerge %merge %header None
      OpBranchConditional %more %header %merge
      %merge = OpLabel
      OpStore %y %sum
      OpReturn)");
    const Value counter = Branch(main.entry().terminator()).target().first();
    const Value sum = counter.next();
    more = sum.next();
    sum.replace_with(Builder(sum).binary(Op::ISub, counter, main.entry().first()));
  }

  Value more;
};

TEST_F(Modules, ACopyIsWrittenAlikeAndSharesNothing) {
  Module copy = module;
  EXPECT_EQ(backend::write_spirv(copy), backend::write_spirv(module));
  const Value twin = copy[more.id()];
  EXPECT_NE(twin, more);
  EXPECT_EQ(&twin.module(), &copy);
  twin.change_opcode(Op::IEqual);
  EXPECT_TRUE(more.is(Op::ULessThan));
}

TEST_F(Modules, HandlesFollowAMove) {
  Module moved = std::move(module);
  EXPECT_EQ(&more.module(), &moved);
  EXPECT_EQ(&more.block().module(), &moved);
  EXPECT_EQ(moved[more.id()], more);
}

TEST_F(Modules, CompactingDropsWhatIsErasedAndPutsTheCodeInOrder) {
  for (int i = 0; i < 10; ++i) module.clone(more).erase();
  Module compact = module.compacted();
  EXPECT_LE(compact.bound(), module.bound() - 10);
  Id latest = 0;
  compact.functions()[0].for_each_instruction([&](Instruction instruction) {
    EXPECT_GT(instruction.id(), latest);
    latest = instruction.id();
  });
  EXPECT_EQ(backend::write_spirv(compact), backend::write_spirv(module));
}

TEST(Arena, GivesAllThatItMayAndNoMore) {
  Arena arena;
  arena.max_bytes = 1 << 20;
  for (int i = 0; i < 1 << 17; ++i) *arena.allocate<std::uint64_t>() = i;
  EXPECT_EQ(arena.size(), arena.max_bytes);
  EXPECT_THROW(arena.allocate<char>(), UnsupportedModule);
}

}  // namespace
}  // namespace hone::ir::test
