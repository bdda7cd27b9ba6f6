// A small compute shader to build IR into.
#pragma once

#include <gtest/gtest.h>

#include <vector>

#include "ir/builder.hpp"
#include "ir/verify/verifier.hpp"

namespace hone::ir::test {

// Adds `body` to a shader that declares %uint, %bool, %c0 to %c3, and Private variables: %x and %y of %uint, and %a
// and %b of a struct { uint; uint[3]; }. The body starts inside main's entry block.
std::vector<Word> assemble(const std::string& body);

class Fixture : public testing::Test {
 protected:
  void load(const std::string& body);
  // What the verifier says of the changes since load(); empty if nothing.
  std::string complaint();
  Value named(const std::string& name);
  // The opcodes of main, in block order, with spaces between them.
  std::string opcodes();
  // Passes Hone's verifier and SPIRV-Tools' validator.
  void expect_valid();

  Module module;
  Function main;
  std::optional<Verifier> verifier;
};

}  // namespace hone::ir::test
