#include "runtime/layer/files.hpp"

#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstdio>

namespace hone::layer {

std::optional<std::string> read_file(const std::filesystem::path& path) {
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(path, error);
  if (error) return {};
  std::string bytes(size, '\0');
  std::FILE* file = std::fopen(path.c_str(), "rbe");
  if (!file) return {};
  bytes.resize(std::fread(bytes.data(), 1, bytes.size(), file));
  std::fclose(file);
  return bytes;
}

std::error_code write_file(const std::filesystem::path& path, std::span<const std::byte> bytes) {
  std::error_code error;
  std::filesystem::create_directories(path.parent_path(), error);
  if (error) return error;

  static std::atomic<unsigned> files_written = 0;
  const std::string partial = path.string() + "." + std::to_string(getpid()) + "-" + std::to_string(files_written++);
  std::FILE* file = std::fopen(partial.c_str(), "wbe");
  if (!file) return {errno, std::generic_category()};
  const bool written = std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size();
  if (std::fclose(file) != 0 || !written || std::rename(partial.c_str(), path.c_str()) != 0) {
    error.assign(errno, std::generic_category());
    std::remove(partial.c_str());
  }
  return error;
}

}  // namespace hone::layer
