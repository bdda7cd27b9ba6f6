#include "tools/hone/program_width.hpp"

#include <fstream>
#include <string_view>

#include "base/environment.hpp"
#include "base/text.hpp"
#include "tools/cli/terminal.hpp"

namespace hone::tools {
namespace {

namespace fs = std::filesystem;
using namespace std::string_view_literals;

bool is_file(const fs::path& path) {
  std::error_code error;
  return fs::is_regular_file(path, error);
}

// Zeros stand for what lies past the end.
std::string read_at(const fs::path& path, std::streamoff offset, std::size_t size) {
  std::string bytes(size, '\0');
  std::ifstream(path, std::ios::binary).seekg(offset).read(bytes.data(), static_cast<std::streamsize>(size));
  return bytes;
}

// An ELF file of the 32-bit class, or a Windows one for i386.
bool is_32_bit_program(const fs::path& path) {
  if (!is_file(path)) return false;
  const std::string start = read_at(path, 0, 64);
  if (!start.starts_with("MZ")) return start.starts_with("\177ELF\1");
  std::streamoff header = 0;
  for (int i = 63; i >= 60; --i) header = header << 8 | static_cast<unsigned char>(start[i]);
  return read_at(path, header, 6) == "PE\0\0\x4c\x01"sv;
}

fs::path find_command(const fs::path& name) {
  if (name.has_parent_path()) return name;
  for (const std::string& folder : base::split(base::variable("PATH"), base::path_list_separator))
    if (is_file(folder / name)) return folder / name;
  return name;
}

}  // namespace

void warn_of_missing_32_bit_layer(std::span<const std::string> command, const fs::path& manifests) {
  if (is_file(manifests / "VkLayer_hone_32.json")) return;
  for (const std::string& word : command) {
    if (!is_32_bit_program(&word == command.data() ? find_command(word) : fs::path(word))) continue;
    print_error("hone: warning: " + word + " is a 32-bit program, and may run without Hone: the 32-bit layer is not " +
                "installed beside this one (see platforms.md in the manual)\n");
    return;
  }
}

}  // namespace hone::tools
