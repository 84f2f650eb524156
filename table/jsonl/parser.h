// Takes a JSON object apart, and leaves each value as it was written.

#ifndef AKIN_TABLE_JSONL_PARSER_H_
#define AKIN_TABLE_JSONL_PARSER_H_

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

#include "absl/status/statusor.h"

namespace akin::jsonl {

enum class ValueType : uint8_t { kNull, kString, kNumber, kBoolean, kNested };

struct Member {
  std::string_view key;
  ValueType type = ValueType::kNull;
  // The characters of a string, kNull of base/null.h, or else the value's JSON: 1.50 stays 1.50.
  std::string_view text;
};

bool IsNumber(std::string_view text);
// Whether a number is an integer of 64 bits.
bool IsCount(std::string_view number);

class ObjectParser {
 public:
  ObjectParser();
  ~ObjectParser();

  // Valid until the next call. Of what Python adds to JSON, NaN is null and Infinity a number. An
  // error leaves the place to the caller.
  absl::StatusOr<std::span<const Member>> Parse(std::string_view json);

  // Whether `text` is just a number, a boolean, an array or an object, on one line.
  bool IsLiteral(std::string_view text);

 private:
  class Impl;
  const std::unique_ptr<Impl> impl_;
};

}  // namespace akin::jsonl

#endif  // AKIN_TABLE_JSONL_PARSER_H_
