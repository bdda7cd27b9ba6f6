#include "base/program.hpp"

#include <dlfcn.h>
#include <link.h>
#include <unistd.h>

#include <cerrno>
#include <cstdint>
#include <cstring>
#include <vector>

namespace hone::base {
namespace {

using Bytes = std::span<const std::byte>;

Bytes find_build_note(Bytes notes) {
  const auto padded = [](std::size_t size) { return (size + 3) / 4 * 4; };
  for (ElfW(Nhdr) note; notes.size() >= sizeof note;) {
    std::memcpy(&note, notes.data(), sizeof note);
    const std::size_t start = sizeof note + padded(note.n_namesz);
    const std::size_t end = start + padded(note.n_descsz);
    if (end > notes.size()) break;
    if (note.n_type == NT_GNU_BUILD_ID) return notes.subspan(start, note.n_descsz);
    notes = notes.subspan(end);
  }
  return {};
}

// Where the linker wrote no note, the machine code itself will do.
int identify_if_own(dl_phdr_info* module, std::size_t, void* result) {
  const auto own_address = reinterpret_cast<std::uintptr_t>(&identify_if_own);
  Bytes code, note;
  for (const ElfW(Phdr) & segment : std::span(module->dlpi_phdr, module->dlpi_phnum)) {
    const std::uintptr_t start = module->dlpi_addr + segment.p_vaddr;
    const Bytes bytes(reinterpret_cast<const std::byte*>(start), segment.p_filesz);
    if (segment.p_type == PT_LOAD && own_address - start < bytes.size()) code = bytes;
    if (segment.p_type == PT_NOTE && note.empty()) note = find_build_note(bytes);
  }
  if (code.empty()) return 0;
  *static_cast<Bytes*>(result) = note.empty() ? code : note;
  return 1;
}

}  // namespace

std::filesystem::path program_folder() { return std::filesystem::read_symlink("/proc/self/exe").parent_path(); }

std::span<const std::byte> build_id() {
  Bytes result;
  dl_iterate_phdr(identify_if_own, &result);
  return result;
}

void* find_in_library(const std::string& path, const char* symbol) {
  void* library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  return library ? dlsym(library, symbol) : nullptr;
}

std::error_code become(std::span<const std::string> command) {
  std::vector<char*> words;
  for (const std::string& word : command) words.push_back(const_cast<char*>(word.c_str()));
  words.push_back(nullptr);
  execvp(words.front(), words.data());
  return {errno, std::generic_category()};
}

}  // namespace hone::base
