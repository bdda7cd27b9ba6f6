// Any bytes through the AmberScript and VkScript parsers. A file that the script names holds the script itself.
#include <tuple>

#include "runtime/script/parse/parse.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  try {
    std::ignore = hone::script::parse(text, [&](const std::string&) { return std::string(text); });
  } catch (const hone::script::ScriptError&) {
    return 0;
  } catch (const hone::script::Unsupported&) {
    return 0;
  }
  return 0;
}
