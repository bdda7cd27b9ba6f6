#include "tools/common/json.hpp"

#include <nlohmann/json.hpp>
#include <stdexcept>
#include <vector>

namespace hone::tools {

using Json = nlohmann::ordered_json;

constexpr int indent = 2;
constexpr std::size_t punctuation = sizeof "\"\": \"\",";

// NOLINTNEXTLINE(bugprone-exception-escape): the library's noexcept constructor holds an unreachable throw
struct JsonWriter::Document {
  Json root;
  std::vector<Json*> open;  // only the innermost grows, so the pointers stay valid
  std::string key;
  std::size_t max_bytes = 0;
  std::size_t bytes = 0;

  Json& next_slot(std::size_t text_length = 0) {
    bytes += indent * open.size() + key.size() + text_length + punctuation;
    if (bytes > max_bytes) {
      throw std::length_error("the JSON would be larger than " + std::to_string(max_bytes >> 20) + " MiB");
    }
    if (open.empty()) return root;
    return open.back()->is_array() ? open.back()->emplace_back() : (*open.back())[key];
  }
};

JsonWriter::JsonWriter(std::size_t max_bytes) : document_(std::make_unique<Document>()) {
  document_->max_bytes = max_bytes;
}
JsonWriter::~JsonWriter() = default;

JsonWriter& JsonWriter::begin_object() {
  document_->open.push_back(&(document_->next_slot() = Json::object()));
  return *this;
}

JsonWriter& JsonWriter::begin_array() {
  document_->open.push_back(&(document_->next_slot() = Json::array()));
  return *this;
}

JsonWriter& JsonWriter::end() {
  document_->open.pop_back();
  return *this;
}

JsonWriter& JsonWriter::key(std::string_view name) {
  document_->key = name;
  return *this;
}

JsonWriter& JsonWriter::null() {
  document_->next_slot() = nullptr;
  return *this;
}

JsonWriter& JsonWriter::value(std::string_view text) {
  document_->next_slot(text.size()) = text;
  return *this;
}

JsonWriter& JsonWriter::value(double number) {
  document_->next_slot() = number;
  return *this;
}

JsonWriter& JsonWriter::boolean(bool truth) {
  document_->next_slot() = truth;
  return *this;
}

JsonWriter& JsonWriter::signed_integer(std::int64_t number) {
  document_->next_slot() = number;
  return *this;
}

JsonWriter& JsonWriter::unsigned_integer(std::uint64_t number) {
  document_->next_slot() = number;
  return *this;
}

std::string JsonWriter::text() const {
  return document_->root.dump(indent, ' ', false, Json::error_handler_t::replace) + "\n";
}

std::string to_valid_utf8(std::string_view bytes) { return Json::parse(JsonWriter().value(bytes).text()); }

}  // namespace hone::tools
