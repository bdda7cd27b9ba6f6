#include <cstdio>
#include <hone/hone.hpp>

int main() {
  const hone::CompileResult result = hone::compile("#version 450\nvoid main() {}", "sample.comp");
  if (result.status != hone::Status::success) return 1;
  std::printf("%08x\n", result.spirv[0]);
}
