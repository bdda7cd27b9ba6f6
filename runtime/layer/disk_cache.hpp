// Bytes by key, kept between launches in a folder that all of the user's processes share.
//
// An entry is a file, which is renamed into place whole and starts with a checksum of its key and bytes. So there are
// no locks, and whatever else lies under its name is a miss. Sixteen shards each keep to their share of the size, which
// makes the pause for trimming one short. A shard's ledger grows by a byte for each block written: appending is atomic,
// so its length counts for every process at once.
#pragma once

#include <atomic>
#include <cstdint>
#include <filesystem>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>

#include "runtime/layer/hash.hpp"
#include "runtime/layer/log.hpp"

namespace hone::layer {

// Safe to use from many threads. Its first failure is logged, and none is thrown.
class DiskCache {
 public:
  DiskCache(const Settings& settings, const Log& log);

  [[nodiscard]] std::optional<std::string> find(const Hash& key);
  void store(const Hash& key, std::string_view bytes);

 private:
  bool is_usable();
  [[nodiscard]] std::filesystem::path path_of(const Hash& key) const;
  void make_room(const std::filesystem::path& shard, std::uintmax_t blocks) const;
  void report(const std::exception& error);

  std::filesystem::path folder_;  // empty if there is no cache
  std::uintmax_t blocks_per_shard_;
  const Log& log_;
  std::once_flag folder_is_checked_;
  std::atomic<bool> has_reported_ = false;
};

}  // namespace hone::layer
