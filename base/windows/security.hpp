// Keeping other users out of pipes and folders.
#pragma once

#include <string>

#include "base/windows/system.hpp"

namespace hone::base {

// The user's security identifier, as in "S-1-5-21-...". Throws std::system_error.
const std::string& this_user();

// For an object that the user owns and no one else may open, nor what is made inside it. Throws std::system_error.
SECURITY_ATTRIBUTES* for_this_user_alone();

// These take a handle that may read the object's rights.
bool is_owned_by_this_user(const Handle& object);
// The system and its administrators do not count, as they can take any right.
bool others_can_write(const Handle& folder);

}  // namespace hone::base
