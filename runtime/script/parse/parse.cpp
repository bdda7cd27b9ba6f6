#include "runtime/script/parse/parse.hpp"

#include <filesystem>

#include "base/files.hpp"
#include "base/text.hpp"
#include "runtime/script/parse/building.hpp"

namespace hone::script {
namespace {

bool has_vkscript_section(std::string_view text) {
  while (!text.empty()) {
    if (is_vkscript_section(base::take_line(text))) return true;
  }
  return false;
}

void check_total_size(const Script& script) {
  std::size_t total = 0;
  for (const Buffer& buffer : script.buffers) total += buffer.size * buffer.image.samples;
  if (total > max_total_bytes) fail("the buffers together are past the limit of 1 GiB");
}

std::string read_limited(const std::filesystem::path& path) {
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(path, error);
  if (error) fail("cannot read " + path.string() + ": " + error.message());
  if (size > max_script_bytes) fail(path.string() + " is past the limit of 64 MiB");
  try {
    return base::read_file(path.string());
  } catch (const std::system_error& failure) {
    fail(failure.what());
  }
}

}  // namespace

Script parse(std::string_view text, const FileReader& read_file) {
  constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
  if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
  const bool is_amber = text.starts_with("#!amber");
  Scanner in(text, is_amber ? "," : "(),|");
  try {
    if (!is_amber && !has_vkscript_section(text)) {
      fail("neither AmberScript, which starts with #!amber, nor VkScript, which has sections such as [test]");
    }
    Script script = is_amber ? parse_amber(in, read_file) : parse_vkscript(in);
    check_total_size(script);
    return script;
  } catch (const std::invalid_argument& error) {
    throw ScriptError(in.line(), error.what());
  }
}

Script parse_file(const std::string& path) {
  const std::filesystem::path folder = std::filesystem::path(path).parent_path();
  try {
    return parse(read_limited(path), [&](const std::string& name) { return read_limited(folder / name); });
  } catch (const std::invalid_argument& error) {
    throw ScriptError(0, error.what());
  }
}

}  // namespace hone::script
