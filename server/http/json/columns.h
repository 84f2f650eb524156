// The names that the API's lists of values go by in JSON.

#ifndef AKIN_SERVER_HTTP_JSON_COLUMNS_H_
#define AKIN_SERVER_HTTP_JSON_COLUMNS_H_

#include <cstdint>
#include <string>
#include <vector>

#include "akin/v1/table.pb.h"

namespace akin::http {

struct ColumnNames {
  static ColumnNames Of(const v1::Definition& definition);

  bool operator==(const ColumnNames&) const = default;

  std::vector<std::string> header;
  std::vector<std::string> compared;
  std::vector<std::string> fuzzy;
};

// How a field of a reply is written, where that is not as its type suggests.
enum class Shape : uint8_t {
  kPlain,
  kHidden,
  // Each of these is an object, keyed by those names.
  kByHeader,
  kByComparedColumn,
  kByFuzzyColumn,
};

Shape ShapeOf(const google::protobuf::FieldDescriptor& field);

// Whether a reply has the field even if it is zero or empty.
bool IsAlwaysWritten(const google::protobuf::FieldDescriptor& field);

}  // namespace akin::http

#endif  // AKIN_SERVER_HTTP_JSON_COLUMNS_H_
