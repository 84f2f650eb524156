// JSON as it was typed: a number keeps its digits, and an object the order of its members.

#ifndef AKIN_SERVER_HTTP_JSON_VALUE_H_
#define AKIN_SERVER_HTTP_JSON_VALUE_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

namespace akin::http {

inline constexpr size_t kMaxJsonDepth = 32;
// It bounds the memory that a short text such as [0,0,0] can take.
inline constexpr size_t kMaxJsonValues = 1'000'000;

struct JsonValue {
  enum class Type : uint8_t { kNull, kBoolean, kNumber, kString, kArray, kObject };

  bool is_null() const { return type == Type::kNull; }
  bool is_array() const { return type == Type::kArray; }
  bool is_object() const { return type == Type::kObject; }
  // A boolean, a number or a string.
  bool has_text() const { return !is_null() && !is_array() && !is_object(); }

  // The first member of that name, or else a null.
  const JsonValue& operator[](std::string_view name) const;
  // Removes that member. One that is null counts as absent.
  std::optional<JsonValue> Take(std::string_view name);

  Type type = Type::kNull;
  // Its name, if it is a member of an object.
  std::string key;
  // Valid UTF-8.
  std::string text;
  // Of an array or an object.
  std::vector<JsonValue> items;
};

// Takes a byte order mark. An error gives the position, and quotes none of the text.
absl::StatusOr<JsonValue> ParseJson(std::string_view text);

}  // namespace akin::http

#endif  // AKIN_SERVER_HTTP_JSON_VALUE_H_
