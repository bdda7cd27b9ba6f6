#pragma once

#include <concepts>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

namespace hone::tools {

// Writes one JSON document, members in the order given, and keeps nlohmann/json's compile time in one file:
//   json.begin_object().field("name", name).key("sizes").begin_array().value(1).end().end();
class JsonWriter {
 public:
  // Throws std::length_error once the text would be longer than about `max_bytes`.
  explicit JsonWriter(std::size_t max_bytes = SIZE_MAX);
  ~JsonWriter();

  JsonWriter& begin_object();
  JsonWriter& begin_array();
  JsonWriter& end();
  // Names the next value, inside an object.
  JsonWriter& key(std::string_view name);

  JsonWriter& null();
  // Bytes that are not UTF-8 become U+FFFD.
  JsonWriter& value(std::string_view text);
  JsonWriter& value(double number);
  template <std::integral T>
  JsonWriter& value(T number) {
    if constexpr (std::same_as<T, bool>) {
      return boolean(number);
    } else if constexpr (std::signed_integral<T>) {
      return signed_integer(number);
    } else {
      return unsigned_integer(number);
    }
  }

  template <typename T>
  JsonWriter& field(std::string_view name, const T& content) {
    return key(name).value(content);
  }

  // Indented, with a final newline.
  [[nodiscard]] std::string text() const;

 private:
  JsonWriter& boolean(bool truth);
  JsonWriter& signed_integer(std::int64_t number);
  JsonWriter& unsigned_integer(std::uint64_t number);

  struct Document;
  std::unique_ptr<Document> document_;
};

// Bytes that are not UTF-8 become U+FFFD.
std::string to_valid_utf8(std::string_view bytes);

}  // namespace hone::tools
