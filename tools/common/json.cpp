#include "tools/common/json.hpp"

#include <nlohmann/json.hpp>
#include <vector>

namespace hone::tools {

using Json = nlohmann::ordered_json;

// NOLINTNEXTLINE(bugprone-exception-escape): the library's noexcept constructor holds an unreachable throw
struct JsonWriter::Document {
  Json root;
  std::vector<Json*> open;  // only the innermost grows, so the pointers stay valid
  std::string key;

  Json& next_slot() {
    if (open.empty()) return root;
    return open.back()->is_array() ? open.back()->emplace_back() : (*open.back())[key];
  }
};

JsonWriter::JsonWriter() : document_(std::make_unique<Document>()) {}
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
  document_->next_slot() = text;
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
  return document_->root.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

std::string to_valid_utf8(std::string_view bytes) { return Json::parse(JsonWriter().value(bytes).text()); }

}  // namespace hone::tools
