#include "base/program.hpp"

#include <cstdlib>

#include "base/windows/process.hpp"

namespace hone::base {
namespace {

// The executable or DLL that this code is linked into.
HMODULE own_module(DWORD flag) {
  static const wchar_t inside = 0;
  HMODULE module = nullptr;
  GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | flag, &inside, &module);
  return module;
}

}  // namespace

std::filesystem::path program_folder() { return std::filesystem::path(path_of_this_program()).parent_path(); }

// Where the linker wrote no identifier for debuggers, the header with its time will do.
std::span<const std::byte> build_id() {
  const auto* image = reinterpret_cast<const std::byte*>(own_module(GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT));
  const auto* headers =
      reinterpret_cast<const IMAGE_NT_HEADERS*>(image + reinterpret_cast<const IMAGE_DOS_HEADER*>(image)->e_lfanew);
  const IMAGE_DATA_DIRECTORY& debug = headers->OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_DEBUG];
  for (const auto& entry : std::span(reinterpret_cast<const IMAGE_DEBUG_DIRECTORY*>(image + debug.VirtualAddress),
                                     debug.Size / sizeof(IMAGE_DEBUG_DIRECTORY))) {
    if (entry.Type == IMAGE_DEBUG_TYPE_CODEVIEW && entry.AddressOfRawData != 0) {
      return {image + entry.AddressOfRawData, entry.SizeOfData};
    }
  }
  return std::as_bytes(std::span(&headers->FileHeader, 1));
}

void* find_in_library(const std::string& path, const char* symbol) {
  HMODULE library = LoadLibraryW(wide(path).c_str());
  return library != nullptr ? reinterpret_cast<void*>(GetProcAddress(library, symbol)) : nullptr;
}

// A DLL has exit handlers of its own, which run when it is unloaded.
void call_at_end(void (*work)()) {
  [[maybe_unused]] static const bool is_arranged = own_module(GET_MODULE_HANDLE_EX_FLAG_PIN) && std::atexit(work) == 0;
}

std::error_code become(std::span<const std::string> command) {
  STARTUPINFOW startup{};
  GetStartupInfoW(&startup);
  PROCESS_INFORMATION started{};
  if (!CreateProcessW(nullptr, command_line_of(command).data(), nullptr, nullptr, TRUE, 0, nullptr, nullptr, &startup,
                      &started)) {
    return last_error();
  }
  // The command gets the console's interrupts too, and decides what they mean.
  SetConsoleCtrlHandler([](DWORD) -> BOOL { return TRUE; }, TRUE);
  const Handle process = own(started.hProcess);
  tie_to_this_process(process);
  std::exit(static_cast<int>(exit_code_of(process)));
}

}  // namespace hone::base
