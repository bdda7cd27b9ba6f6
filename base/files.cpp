#include "base/files.hpp"

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <deque>
#include <filesystem>
#include <optional>
#include <system_error>

#include "base/paths.hpp"
#include "base/platform.hpp"
#include "base/signals.hpp"
#include "base/stray_characters.hpp"

namespace hone::base {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void throw_read_error(std::error_code error, const std::string& path) {
  const std::string limit =
      error == std::errc::file_too_large ? " (the limit is " + std::to_string(max_file_size >> 20) + " MiB)" : "";
  // A pasted command line has its flags taken for files.
  const bool is_pasted = path.find("\u00a0") != std::string::npos || path.starts_with("\u2013");
  const bool is_missing = error == std::errc::no_such_file_or_directory;
  const std::string stray = is_missing && is_pasted ? mention_stray_character(path) : "";
  throw std::system_error(error, "cannot read '" + path + "'" + limit + stray);
}

std::string read_to_end(int file, const std::string& path) {
  const std::error_code too_large = std::make_error_code(std::errc::file_too_large);
  const std::uintmax_t expected = platform::size_of(file);
  if (expected > max_file_size) throw_read_error(too_large, path);
  std::string bytes(static_cast<std::size_t>(expected) + 1, '\0');  // the spare byte finds the end without growing
  for (std::size_t size = 0;;) {
    std::error_code error;
    const std::size_t count = platform::read_some(file, std::span(bytes).subspan(size), error);
    if (error) throw_read_error(error, path);
    if (count == 0) {
      bytes.resize(size);
      return bytes;
    }
    size += count;
    if (size > max_file_size) throw_read_error(too_large, path);
    if (size == bytes.size()) bytes.resize(size >= max_file_size / 2 ? max_file_size + 1 : size * 2);
  }
}

bool is_standard_output(const std::string& path) { return path == "-" || path == "/dev/stdout"; }

void check_written(const std::string& path, std::error_code error) {
  if (!error) return;
  throw std::system_error(error,
                          is_standard_output(path) ? "cannot write to standard output" : "cannot write '" + path + "'");
}

// A regular file that is to be replaced.
struct Target {
  const Output* output = nullptr;
  std::string path;  // links followed
  std::optional<platform::Permissions> permissions;
};

// A new file beside its target. It is removed unless it takes the target's place. Where the folder takes no new file,
// or will not part with the old one, a target that exists is written in place.
class Temporary {
 public:
  explicit Temporary(const Target& target) : target_(target) {}
  Temporary(const Temporary&) = delete;
  Temporary& operator=(const Temporary&) = delete;
  ~Temporary() {
    if (!path_.empty()) platform::remove_file(path_);
  }

  void fill() {
    static std::atomic<unsigned> serial = 0;
    const std::string stem = target_.path.substr(0, target_.path.find_last_of(path_separators) + 1) +
                             std::string(temporary_prefix) + std::to_string(platform::process_number()) + "-";
    std::string path;
    Handle file;
    std::error_code error;
    do {
      path = stem + std::to_string(serial++);
      file = platform::create_file(path, target_.permissions, error);
    } while (!file && error == std::errc::file_exists);
    if (!file) return open_target(error);
    path_ = std::move(path);
    check_written(target_.output->path, platform::write_and_close(std::move(file), target_.output->bytes));
  }

  void replace_target() {
    if (!target_file_) {
      const std::error_code error = platform::rename_over(path_, target_.path);
      if (!error) return path_.clear();
      open_target(error);
    }
    check_written(target_.output->path, platform::overwrite(target_file_, target_.output->bytes));
  }

 private:
  // Throws `error` where that is no way out.
  void open_target(std::error_code error) {
    if (target_.permissions && platform::is_refusal(error)) target_file_ = platform::open_to_overwrite(target_.path);
    if (!target_file_) check_written(target_.output->path, error);
  }

  const Target& target_;
  std::string path_;
  Handle target_file_;
};

void replace_all(std::span<const Target> targets) {
  const InterruptGuard guard;
  std::deque<Temporary> temporaries;
  for (const Target& target : targets) temporaries.emplace_back(target).fill();
  for (Temporary& temporary : temporaries) temporary.replace_target();
}

}  // namespace

std::string read_file(const std::string& path) {
  std::error_code error;
  const Handle file = platform::open_to_read(path, error);
  if (!file) throw_read_error(error, path);
  return read_to_end(file.number(), path);
}

std::string read_standard_input() { return read_to_end(platform::standard_input(), "<stdin>"); }

std::optional<std::string> read_if_regular(const fs::path& path) try {
  return fs::is_regular_file(path) ? std::optional(read_file(from_path(path))) : std::nullopt;
} catch (const std::system_error&) {
  return std::nullopt;
}

void replace_file(const std::string& path, std::string_view bytes) {
  const Output output{path, bytes};
  const Target target{&output, path};
  Temporary temporary(target);
  temporary.fill();
  temporary.replace_target();
}

std::string read_input(const std::string& path) { return path == "-" ? read_standard_input() : read_file(path); }

std::vector<std::string> write_outputs(std::span<const Output> outputs) {
  install_signal_handlers();
  // What is written in place comes first: it may block, and an interrupt must not have to wait for that.
  std::vector<Target> targets;
  std::vector<std::string> read_only;
  for (const Output& output : outputs) {
    if (is_standard_output(output.path)) {
      std::fflush(stdout);
      check_written(output.path, platform::write_standard_output(output.bytes));
      continue;
    }
    const std::string path = follow_links(output.path);
    std::error_code error;
    const platform::Place place = platform::examine(path, error);
    check_written(output.path, error);
    if (place.kind == platform::Place::Kind::other) {
      check_written(output.path, platform::write_device(path, output.bytes));
      continue;
    }
    targets.push_back({&output, path, place.permissions});
    if (place.is_read_only) read_only.push_back(output.path);
  }
  if (!targets.empty()) replace_all(targets);
  return read_only;
}

void write_output(const std::string& path, std::string_view bytes) {
  const Output output{path, bytes};
  write_outputs({&output, 1});
}

std::vector<std::string> list_files(const std::string& folder) {
  std::vector<std::string> paths;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    if (entry.is_regular_file()) paths.push_back(entry.path().lexically_relative(folder).generic_string());
  }
  std::ranges::sort(paths);
  return paths;
}

}  // namespace hone::base
