#include "server/http/json/columns.h"

#include <string_view>

#include "akin/v1/matching.pb.h"

namespace akin::http {

ColumnNames ColumnNames::Of(const v1::Definition& definition) {
  ColumnNames names{.header = {definition.header().begin(), definition.header().end()}};
  for (const v1::Column& column : definition.columns()) {
    names.compared.push_back(column.name());
    if (!column.exact()) names.fuzzy.push_back(column.name());
  }
  return names;
}

Shape ShapeOf(const google::protobuf::FieldDescriptor& field) {
  const std::string_view name = field.name();
  if (field.message_type() == v1::Row::descriptor()) {
    return name.starts_with("input") ? Shape::kByComparedColumn : Shape::kByHeader;
  }
  if (!field.is_repeated()) return Shape::kPlain;
  if (name == "row") return Shape::kByHeader;
  if (name == "nulls") return Shape::kHidden;
  if (name == "column_similarities" || name == "rest" || name == "details" || name == "kinds") {
    return Shape::kByFuzzyColumn;
  }
  return Shape::kPlain;
}

bool IsAlwaysWritten(const google::protobuf::FieldDescriptor& field) {
  if (field.has_presence() || (field.enum_type() != nullptr && !field.is_repeated())) return false;
  // Most lookups have none of these, and their answers should be easy to read.
  const std::string_view name = field.name();
  const google::protobuf::Descriptor* const owner = field.containing_type();
  return (owner != v1::Match::descriptor() && owner != v1::Suggestion::descriptor()) ||
         (name != "rest" && name != "details" && name != "entity" && name != "decided");
}

}  // namespace akin::http
