#include "runner/job_file.hpp"

#include <cmath>

#include "runner/fields.hpp"
#include "support/error.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace pond {
namespace {

template <class T, template <class...> class Template>
constexpr bool is_a = false;
template <template <class...> class Template, class... Arguments>
constexpr bool is_a<Template<Arguments...>, Template> = true;

template <class T>
concept Text = std::same_as<T, std::string> || std::same_as<T, fs::path>;

template <class T>
concept Sequence = std::ranges::range<T> && !Text<T>;

// A source in GBK is not UTF-8, which is all that JSON can hold. So bytes outside ASCII are written as %XX.
std::string escape_bytes(std::string_view bytes) {
  std::string text;
  for (const char byte : bytes) {
    if (const auto code = static_cast<unsigned char>(byte); code >= 0x80 || byte == '%') {
      text += fmt::format("%{:02X}", code);
    } else {
      text += byte;
    }
  }
  return text;
}

std::string unescape_bytes(std::string_view text) {
  std::string bytes;
  for (size_t i = 0; i < text.size(); ++i) {
    const auto code = text[i] == '%' ? parse_number<unsigned char>(text.substr(i + 1, 2), 16) : std::nullopt;
    bytes += code ? static_cast<char>(*code) : text[i];
    if (code) i += 2;
  }
  return bytes;
}

template <class T>
T present(const std::optional<T>& value) {
  if (!value)
    throw ToolError("a job or its result lacks a field; was it written by another version of pond?");
  return *value;
}

template <class T>
Json encode(const T& value) {
  if constexpr (HasFields<T>) {
    Json object = Json::object({});
    for_each_field(value, [&](std::string_view name, const auto& field) { object.set(name, encode(field)); });
    return object;
  } else if constexpr (Text<T>) {
    return escape_bytes(std::string(value));
  } else if constexpr (Sequence<T>) {
    return Json::array(value, [](const auto& item) { return encode(item); });
  } else if constexpr (is_a<T, std::pair>) {
    return Json::array().push(encode(value.first)).push(encode(value.second));
  } else if constexpr (is_a<T, std::optional>) {
    return value ? encode(*value) : Json();
  } else if constexpr (std::is_enum_v<T>) {
    return static_cast<int64_t>(value);
  } else if constexpr (std::is_floating_point_v<T>) {
    return std::isfinite(value) ? Json(value) : Json(fmt::format("{}", value));
  } else {
    return value;
  }
}

template <class T>
void decode(const Json& json, T& value);

template <Sequence T>
void decode_items(const std::vector<Json>& items, T& sequence) {
  if constexpr (is_a<T, std::map>) {
    sequence.clear();
    for (const Json& item : items) {
      const std::vector<Json> entry = item.items();
      typename T::key_type key;
      decode(entry.at(0), key);
      decode(entry.at(1), sequence[key]);
    }
  } else {
    if constexpr (is_a<T, std::vector>) sequence.resize(items.size());
    for (size_t i = 0; i < sequence.size(); ++i) decode(items.at(i), sequence[i]);
  }
}

template <class T>
void decode(const Json& json, T& value) {
  if constexpr (HasFields<T>) {
    for_each_field(value, [&](std::string_view name, auto& field) {
      decode(present(json.has(name) ? std::optional(json[name]) : std::nullopt), field);
    });
  } else if constexpr (Text<T>) {
    value = unescape_bytes(present(json.text()));
  } else if constexpr (Sequence<T>) {
    decode_items(json.items(), value);
  } else if constexpr (is_a<T, std::optional>) {
    value.reset();
    if (!json.is_null()) decode(json, value.emplace());
  } else if constexpr (std::is_same_v<T, bool>) {
    value = present(json.boolean());
  } else if constexpr (std::is_floating_point_v<T>) {
    value = present(json.text() ? parse_number<double>(*json.text()) : json.number());
  } else {
    value = static_cast<T>(present(json.integer()));
  }
}

template <class T>
T decoded(const Json& json) {
  T value;
  decode(json, value);
  return value;
}

// The names of all the fields that a value of this type can hold.
template <class T>
std::string shape_of() {
  std::string shape;
  if constexpr (HasFields<T>) {
    const T value{};
    for_each_field(value, [&]<class Field>(std::string_view name, const Field&) {
      shape += fmt::format("{}({})", name, shape_of<Field>());
    });
  } else if constexpr (is_a<T, std::map>) {
    shape = shape_of<typename T::mapped_type>();
  } else if constexpr (Sequence<T> || is_a<T, std::optional>) {
    shape = shape_of<typename T::value_type>();
  }
  return shape;
}

template <class T>
void change_paths_in(T& value, const std::function<fs::path(const fs::path&)>& change) {
  if constexpr (HasFields<T>) {
    for_each_field(value, [&](std::string_view, auto& field) { change_paths_in(field, change); });
  } else if constexpr (std::is_same_v<T, fs::path>) {
    if (!value.empty()) value = change(value);
  } else if constexpr (Sequence<T>) {
    for (auto& item : value) change_paths_in(item, change);
  } else if constexpr (is_a<T, std::pair>) {
    change_paths_in(value.second, change);
  } else if constexpr (is_a<T, std::optional>) {
    if (value) change_paths_in(*value, change);
  }
}

}  // namespace

Json to_json(const JobContext& context) { return encode(context); }
Json to_json(const Job& job) { return encode(job); }
Json to_json(const PackedJob& packed) { return encode(packed); }
Json to_json(const JobResult& result) { return encode(result); }

Job job_from_json(const Json& json) { return decoded<Job>(json); }
PackedJob packed_job_from_json(const Json& json) { return decoded<PackedJob>(json); }
JobResult result_from_json(const Json& json) { return decoded<JobResult>(json); }

std::string job_format() {
  constexpr const char* revision = "1";  // for a change that the names of fields do not show, as to an enum
  return fingerprint({revision, shape_of<PackedJob>(), shape_of<JobResult>()}).substr(0, 12);
}

void change_paths(Job& job, const std::function<fs::path(const fs::path&)>& change) {
  change_paths_in(job, change);
}

}  // namespace pond
