// What only a Unix socket can do.
#pragma once

#include "base/channel.hpp"

namespace hone::base {

// Gives the other end its own copy of a channel. Both throw ChannelError.
void send_channel(const Channel& over, const Channel& channel);
Channel receive_channel(const Channel& over);

[[nodiscard]] bool leads_to_this_user(const Channel& channel);

}  // namespace hone::base
