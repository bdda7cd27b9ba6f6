// The contents of a script's buffers on the device. One that serves as an image has two copies, and each use brings
// the copy that it needs up to date.
#pragma once

#include <map>
#include <span>
#include <tuple>
#include <vector>

#include "runtime/device/objects.hpp"
#include "runtime/script/check.hpp"
#include "runtime/script/leniency.hpp"
#include "runtime/script/script.hpp"

namespace hone::script {

enum class Access { read, write };

// Images stay in this layout.
inline constexpr VkImageLayout image_layout = VK_IMAGE_LAYOUT_GENERAL;

// Throws Unsupported unless buffers of this format have the feature. `use` names it.
void require_buffer_format(const runtime::Context& context, const Layout& layout, VkFormatFeatureFlags feature,
                           std::string_view use);

class Storage {
 public:
  Storage(const Script& script, runtime::Objects& objects, const Leniency& leniency, bool needs_whole_words)
      : script_(script),
        objects_(objects),
        leniency_(leniency),
        slots_(script.buffers.size()),
        unit_(needs_whole_words ? 4 : 1) {}

  // Lowered 8- and 16-bit storage takes the last word of a buffer whole.
  [[nodiscard]] VkDeviceSize padded(VkDeviceSize bytes) const { return (bytes + unit_ - 1) / unit_ * unit_; }

  const runtime::MappedBuffer& buffer(Index index, Access access);
  VkBufferView texel_view(Index index, Access access);
  VkImageView attachment_view(const Attachment& attachment, Access access);
  // For sampling from `level` on, or for storing to it.
  VkImageView shader_view(Index index, std::uint32_t level, Access access);
  void clear(const Attachment& attachment, const SetClearValue& values);
  // Valid until the buffer is next written.
  Contents contents(Index index);

 private:
  struct Slot {
    runtime::MappedBuffer buffer;
    VkBufferView texels = VK_NULL_HANDLE;
    VkImage image = VK_NULL_HANDLE;
    bool buffer_is_current = true;
    bool image_is_current = false;
    // The host reads a GPU's memory very slowly, so it does so once.
    std::vector<std::byte> host_copy;
  };

  VkImage image(Index index, Access access);
  VkImage create_image(const Buffer& buffer);
  VkImageView view(Index index, const VkImageSubresourceRange& range, Access access);

  const Script& script_;
  runtime::Objects& objects_;
  Leniency leniency_;
  std::vector<Slot> slots_;
  VkDeviceSize unit_;
  std::map<std::tuple<Index, VkImageAspectFlags, std::uint32_t, std::uint32_t>, VkImageView> views_;
};

}  // namespace hone::script
