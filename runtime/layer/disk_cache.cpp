#include "runtime/layer/disk_cache.hpp"

#include <algorithm>
#include <chrono>
#include <vector>

#include "base/environment.hpp"
#include "base/files.hpp"
#include "base/paths.hpp"
#include "base/shared_files.hpp"

namespace hone::layer {
namespace {

namespace fs = std::filesystem;

constexpr std::uintmax_t block_size = 4096;
constexpr std::uintmax_t shard_count = 16;  // one for each first digit of a key
constexpr std::string_view ledger_name = "ledger";
// Finer times of last use would cost a write for each hit.
constexpr std::chrono::hours use_time_step{1};

std::uintmax_t blocks_of(std::uintmax_t bytes) { return (bytes + block_size - 1) / block_size; }

Hash checksum(const Hash& key, std::string_view bytes) { return key.then(Hash::of(bytes)); }

fs::path choose_folder(const Settings& settings) {
  fs::path folder = base::to_path(settings.cache_dir);
  if (const fs::path shared = base::user_cache_folder(); folder.empty() && !shared.empty()) folder = shared / "hone";
  if (folder.empty() || settings.cache_mebibytes == 0) return {};
  // The application may change its working directory.
  std::error_code error;
  return fs::absolute(folder / "rewrites", error);
}

// An entry, or what a killed process left of one. No other file is ever removed.
bool is_own_file(const std::string& name) {
  return name.starts_with(base::temporary_prefix) ||
         (name.size() == 2 * sizeof(Hash) && name.find_first_not_of("0123456789abcdef") == std::string::npos);
}

// Removes the entries that were used longest ago, and returns the blocks of the rest.
std::uintmax_t trim(const fs::path& shard, std::uintmax_t most_blocks) {
  struct Entry {
    fs::file_time_type last_use;
    std::uintmax_t blocks;
    fs::path path;
  };
  std::vector<Entry> entries;
  std::uintmax_t total = 0;
  for (const fs::directory_entry& file : fs::directory_iterator(shard)) {
    std::error_code is_gone;  // another process may be trimming too
    const std::uintmax_t size = file.file_size(is_gone);
    if (is_gone || !is_own_file(base::from_path(file.path().filename()))) continue;
    total += entries.emplace_back(Entry{file.last_write_time(is_gone), blocks_of(size), file.path()}).blocks;
  }
  std::ranges::sort(entries, {}, &Entry::last_use);
  for (auto oldest = entries.begin(); total > most_blocks; total -= oldest++->blocks) fs::remove(oldest->path);
  return total;
}

}  // namespace

DiskCache::DiskCache(const Settings& settings, const Log& log)
    : folder_(choose_folder(settings)),
      blocks_per_shard_((std::uintmax_t{settings.cache_mebibytes} << 20) / block_size / shard_count),
      log_(log) {}

bool DiskCache::is_usable() {
  std::call_once(folder_is_checked_, [&] {
    try {
      if (!folder_.empty()) base::make_private_folder(folder_);
    } catch (const std::exception& error) {
      folder_.clear();
      report(error);
    }
  });
  return !folder_.empty();
}

fs::path DiskCache::path_of(const Hash& key) const {
  const std::string name = key.name();
  return folder_ / name.substr(0, 1) / name;
}

std::optional<std::string> DiskCache::find(const Hash& key) try {
  if (!is_usable()) return {};
  const fs::path path = path_of(key);
  std::error_code error;
  if (!fs::is_regular_file(fs::symlink_status(path, error))) return {};
  std::string bytes = base::read_file(base::from_path(path));
  if (bytes.size() < sizeof(Hash) ||
      !bytes.starts_with(checksum(key, std::string_view(bytes).substr(sizeof(Hash))).view())) {
    return {};
  }
  const auto now = fs::file_time_type::clock::now();
  if (fs::last_write_time(path, error) < now - use_time_step) fs::last_write_time(path, now, error);
  bytes.erase(0, sizeof(Hash));
  return bytes;
} catch (const std::system_error&) {
  return {};
}

void DiskCache::store(const Hash& key, std::string_view bytes) try {
  const std::uintmax_t size = sizeof(Hash) + bytes.size();
  const std::uintmax_t longest_ledger = 2 * blocks_per_shard_;
  if (!is_usable() || blocks_of(size) > blocks_per_shard_) return;
  if (std::max(size, longest_ledger) > base::file_size_limit()) return;
  const fs::path path = path_of(key);
  // Users clear their caches while programs run.
  base::make_private_folder(folder_);
  base::make_private_folder(path.parent_path());
  make_room(path.parent_path(), blocks_of(size));
  base::replace_file(base::from_path(path), std::string(checksum(key, bytes).view()).append(bytes));
} catch (const std::exception& error) {
  report(error);
}

// The blocks are counted before they are written, so that a kill can only make the ledger too long.
void DiskCache::make_room(const fs::path& shard, std::uintmax_t blocks) const {
  const fs::path ledger = shard / ledger_name;
  if (!base::AppendedFile(ledger).append(std::string(blocks, '\0'))) {
    throw std::runtime_error("cannot write '" + base::from_path(ledger) + "'");
  }
  const std::uintmax_t counted = fs::file_size(ledger);
  const bool ledger_is_new = counted == blocks;
  if (counted <= blocks_per_shard_ && !ledger_is_new) return;
  const std::uintmax_t kept = trim(shard, std::min(blocks_per_shard_ * 3 / 4, blocks_per_shard_ - blocks));
  const std::uintmax_t counted_since = std::max(fs::file_size(ledger), counted) - counted;
  fs::resize_file(ledger, kept + blocks + counted_since);
}

void DiskCache::report(const std::exception& error) {
  if (has_reported_.exchange(true)) return;
  log_.write(LogLevel::warning, std::string("rewrites are not kept for the next launch: ") + error.what());
}

}  // namespace hone::layer
