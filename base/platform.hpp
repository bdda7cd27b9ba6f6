// What posix/ and windows/ each give the files of base/ that both share. No other folder includes it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <system_error>

#include "base/channel.hpp"
#include "base/handle.hpp"
#include "base/service.hpp"

namespace hone::base::platform {

// Files. Those that are not owned go by their Handle::number().

Handle open_to_read(const std::string& path, std::error_code& error);
int standard_input();
// 0 unless it is a regular file.
std::uintmax_t size_of(int file);
// 0 at the end.
std::size_t read_some(int file, std::span<char> bytes, std::error_code& error);

// What a replacement keeps of the file before it.
using Permissions = unsigned;

struct Place {
  enum class Kind { vacant, file, other };
  Kind kind = Kind::vacant;
  std::optional<Permissions> permissions;  // of a file
  bool is_read_only = false;
};

// Follows no link.
Place examine(const std::string& path, std::error_code& error);

std::error_code write_standard_output(std::string_view bytes);
std::error_code write_device(const std::string& path, std::string_view bytes);

// Fails with errc::file_exists where the name is taken.
Handle create_file(const std::string& path, std::optional<Permissions> permissions, std::error_code& error);
std::error_code write_and_close(Handle file, std::string_view bytes);
std::error_code rename_over(const std::string& from, const std::string& to);
void remove_file(const std::string& path);

// Whether the folder, its file system or another program forbids what the file's own permissions may allow.
bool is_refusal(std::error_code error);
Handle open_to_overwrite(const std::string& path);
// The room is claimed first, so that a full disk leaves the old bytes whole.
std::error_code overwrite(const Handle& file, std::string_view bytes);

// Processes.

unsigned long process_number();

// What ends the process: this, or an interrupt's number.
inline constexpr int plain_failure = -1;
void handle_interrupts(void (*handler)(int cause));
void end_process(int cause);
[[noreturn]] void wait_for_end();

// `reset` runs in each copy of this process, which has only the thread that made it.
void call_in_copies(void (*reset)());
// Whether an exit has come so far that the system has ended every other thread.
bool other_threads_are_gone();

struct WorkerProcess {
  ProcessId id;
  Channel channel;
};

// The child runs `serve`, prints to this process's standard error, and ends with it. Throws std::system_error.
WorkerProcess start_worker(const std::function<void(Channel&)>& serve);
// Ends it if it still runs. Returns how it ended, in words for one that crashed.
std::string end_worker(ProcessId worker);

}  // namespace hone::base::platform
