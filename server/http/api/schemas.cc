#include "server/http/api/schemas.h"

#include <utility>

#include "absl/strings/str_replace.h"
#include "proto/comments.h"
#include "proto/fields.h"
#include "server/http/json/columns.h"

namespace akin::http {
namespace {

using google::protobuf::Descriptor;
using google::protobuf::FieldDescriptor;

Json KeyedSchema(Json value) {
  return {{"type", "object"}, {"additionalProperties", std::move(value)}};
}

}  // namespace

Json ObjectSchema(Json properties) {
  return {
      {"type", "object"}, {"properties", std::move(properties)}, {"additionalProperties", false}};
}

Json ListSchema(Json item) { return {{"type", "array"}, {"items", std::move(item)}}; }

Schemas::Schemas() {
  all_["Row"] = KeyedSchema({{"type", Json::array({"string", "number", "boolean", "null"})}});
  all_["Row"]["description"] =
      "Values by column: the compared ones for the input of a lookup, and else all. A number or a "
      "boolean is taken as the text that was typed.";
  const Json text = {{"type", "string"}};
  all_["Error"] = ObjectSchema({{"error", ObjectSchema({{"code", text}, {"message", text}})}});
  all_["Error"]["required"] = Json::array({"error"});
}

Json Schemas::Named(const std::string& name) { return {{"$ref", "#/components/schemas/" + name}}; }

Json Schemas::Reference(const Descriptor& type) {
  const std::string name = absl::StrReplaceAll(type.full_name(), {{"akin.v1.", ""}, {".", ""}});
  if (!all_.contains(name)) {
    Json schema = Of(type);
    schema["description"] = CommentOf(type);
    all_[name] = std::move(schema);
  }
  return Named(name);
}

Json Schemas::Of(const Descriptor& type) {
  Json properties = Json::object();
  for (int i = 0; i < type.field_count(); ++i) {
    const FieldDescriptor& field = *type.field(i);
    if (ShapeOf(field) != Shape::kHidden) properties[field.name()] = Of(field);
  }
  return ObjectSchema(std::move(properties));
}

Json Schemas::Of(const FieldDescriptor& field) {
  Json schema;
  if (field.is_map()) {
    schema = KeyedSchema(OfOneValue(*field.message_type()->map_value()));
  } else if (!field.is_repeated()) {
    schema = OfOneValue(field);
  } else if (ShapeOf(field) == Shape::kPlain || field.message_type() != nullptr) {
    schema = ListSchema(OfOneValue(field));
  } else {
    schema = ShapeOf(field) == Shape::kByHeader ? Named("Row") : KeyedSchema(OfOneValue(field));
  }
  schema["description"] = CommentOf(field);
  return schema;
}

Json Schemas::OfOneValue(const FieldDescriptor& field) {
  switch (field.cpp_type()) {
    case FieldDescriptor::CPPTYPE_MESSAGE:
      return Reference(*field.message_type());
    case FieldDescriptor::CPPTYPE_ENUM:
      return {{"type", "string"}, {"enum", Spellings(*field.enum_type())}};
    case FieldDescriptor::CPPTYPE_STRING:
      return {{"type", "string"}};
    case FieldDescriptor::CPPTYPE_BOOL:
      return {{"type", "boolean"}};
    case FieldDescriptor::CPPTYPE_DOUBLE:
    case FieldDescriptor::CPPTYPE_FLOAT:
      return {{"type", "number"}};
    default:
      return {{"type", "integer"}, {"format", "int64"}};
  }
}

}  // namespace akin::http
