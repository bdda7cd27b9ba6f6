#include "ir/arena.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include "ir/error.hpp"

namespace hone::ir {
namespace {

constexpr std::size_t least_chunk = 8 << 10;

}  // namespace

void Arena::add_chunk(std::size_t least) {
  size_ -= std::exchange(left_, 0);
  const std::size_t allowed = max_bytes - size_;
  if (least > allowed)
    throw UnsupportedModule("optimizing it takes more than " + std::to_string(max_bytes >> 20) + " MiB");
  const std::size_t wanted = std::max({least, least_chunk, size_ / 4, std::exchange(expected_, 0)});
  const std::size_t bytes = std::min(wanted, allowed) / alignment * alignment;
  // Not make_unique, which would fill it with zeros.
  std::unique_ptr<std::byte[]> chunk(new std::byte[bytes]);
  next_ = chunks_.emplace_back(std::move(chunk)).get();
  left_ = bytes;
  size_ += bytes;
}

}  // namespace hone::ir
