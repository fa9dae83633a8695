#include "support/json.hpp"

#include <nlohmann/json.hpp>

#include "support/error.hpp"
#include "support/json_texts.hpp"
#include "support/text.hpp"

namespace pond {

struct Json::Value {
  nlohmann::ordered_json json;
  bool strict = false;

  bool expect(bool found, std::string_view what) const {
    if (strict && !found) throw ToolError("expected {} in {}", what, shortened(json.dump(), 2000));
    return found;
  }

  template <class T>
  std::optional<T> get_if(bool right_type, std::string_view what) const {
    return expect(right_type, what) ? std::optional(json.get<T>()) : std::nullopt;
  }
};

Json::Json() : value_(std::make_unique<Value>()) {}
Json::Json(bool value) : Json() { value_->json = value; }
Json::Json(int64_t value) : Json() { value_->json = value; }
Json::Json(double value) : Json() { value_->json = value; }
Json::Json(std::string_view text) : Json() { value_->json = text; }
Json::Json(const Json& other) : value_(std::make_unique<Value>(*other.value_)) {}
Json::~Json() = default;

Json& Json::operator=(const Json& other) {
  if (this != &other) *value_ = *other.value_;
  return *this;
}

Json Json::object(std::initializer_list<Member> members) {
  Json result;
  result.value_->json = nlohmann::ordered_json::object();
  for (const auto& [key, value] : members) result.set(key, value);
  return result;
}

Json Json::array() {
  Json result;
  result.value_->json = nlohmann::ordered_json::array();
  return result;
}

std::optional<Json> Json::parse(std::string_view text) {
  // Copying a value recurses, so what nests deeper than any real document is dropped.
  const auto shallow = [](int depth, auto, auto&) { return depth < 100; };
  Json result;
  result.value_->json = nlohmann::ordered_json::parse(text, shallow, false);
  if (result.value_->json.is_discarded()) return std::nullopt;
  return result;
}

std::optional<std::map<std::string, std::string>> parse_json_texts(std::string_view text) {
  const auto object = nlohmann::json::parse(text, nullptr, false);
  if (object.is_discarded()) return std::nullopt;
  std::map<std::string, std::string> texts;
  for (const auto& member : object.items())
    if (member.value().is_string()) texts.emplace(member.key(), member.value().get<std::string>());
  return texts;
}

Json& Json::set(std::string_view key, const Json& value) {
  value_->json[std::string(key)] = value.value_->json;
  return *this;
}

Json& Json::push(const Json& item) {
  value_->json.push_back(item.value_->json);
  return *this;
}

Json Json::strict() const {
  Json result = *this;
  result.value_->strict = true;
  return result;
}

bool Json::has(std::string_view key) const { return value_->json.contains(std::string(key)); }

Json Json::operator[](std::string_view key) const {
  Json result;
  if (value_->expect(has(key), key)) *result.value_ = {value_->json.at(std::string(key)), value_->strict};
  return result;
}

std::vector<Json> Json::items() const {
  std::vector<Json> result(value_->expect(value_->json.is_array(), "an array") ? value_->json.size() : 0);
  for (size_t i = 0; i < result.size(); ++i) *result[i].value_ = {value_->json[i], value_->strict};
  return result;
}

bool Json::is_null() const { return value_->json.is_null(); }
std::optional<bool> Json::boolean() const {
  return value_->get_if<bool>(value_->json.is_boolean(), "a boolean");
}
std::optional<double> Json::number() const {
  return value_->get_if<double>(value_->json.is_number(), "a number");
}
std::optional<std::string> Json::text() const {
  return value_->get_if<std::string>(value_->json.is_string(), "text");
}
std::optional<int64_t> Json::integer() const {
  return value_->get_if<int64_t>(value_->json.is_number_integer(), "a whole number");
}

std::string Json::dump(int indent) const {
  return value_->json.dump(indent, ' ', false, nlohmann::ordered_json::error_handler_t::replace);
}

}  // namespace pond
