// Optimizes the module on standard input with the core alone.

#include <cstdio>
#include <hone/core.hpp>
#include <hone/reflection.hpp>

#ifdef ASKED_STANDARD  // the linter reads this file with other flags
static_assert(__cplusplus == ASKED_STANDARD, "linking Hone must not raise the standard");
#endif

int main() {
  std::vector<std::uint32_t> words(1 << 20);
  words.resize(std::fread(words.data(), sizeof(std::uint32_t), words.size(), stdin));
  const hone::Result result = hone::optimize(words);
  if (result.status != hone::Status::success || hone::reflect(result.spirv).outputs.empty()) return 1;
  std::printf("%08x\n", result.spirv[0]);
}
