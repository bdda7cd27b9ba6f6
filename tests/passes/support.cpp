#include "tests/passes/support.hpp"

#include <spirv-tools/libspirv.hpp>

#include "base/text.hpp"
#include "runtime/device/compute.hpp"
#include "tests/messages.hpp"

namespace hone::test {

Words must_compile(const std::string& source, const std::string& name, CompileOptions options) {
  options.verify_each_pass = options.passthrough_is_error = true;
  CompileResult result = compile(source, name, options);
  if (result.status == Status::success) return std::move(result.spirv);
  throw std::runtime_error(messages_of(result));
}

std::vector<std::string> disassemble(const Words& spirv) {
  std::string text;
  spvtools::SpirvTools(SPV_ENV_UNIVERSAL_1_6)
      .Disassemble(spirv, &text, SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES | SPV_BINARY_TO_TEXT_OPTION_NO_HEADER);
  std::vector<std::string> lines = base::split(text, '\n');
  // Source text that the module carries would match its own expectations.
  std::erase_if(lines, [](const std::string& line) { return line.starts_with("//"); });
  return lines;
}

Words run(const Words& spirv, const Words& contents) {
  runtime::Device& device = runtime::Device::shared();
  const runtime::Buffer buffer(device, contents);
  runtime::ComputePipeline(device, {.spirv = spirv, .bindings = {{.binding = 0, .buffer = &buffer}}}).dispatch();
  return buffer.read<std::uint32_t>();
}

}  // namespace hone::test
