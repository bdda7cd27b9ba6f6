// Characters that come with text pasted from a web page or a document, and look like ASCII or like nothing.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace hone::base {

// What a message says of the character that starts `text`, such as "a no-break space (U+00A0)". Nothing for ASCII.
std::optional<std::string> describe_stray_character(std::string_view text);

// "; it holds a no-break space (U+00A0)" for the first character beyond ASCII, or else nothing.
std::string mention_stray_character(std::string_view text);

}  // namespace hone::base
