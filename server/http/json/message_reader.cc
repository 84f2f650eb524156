#include "server/http/json/message_reader.h"

#include <algorithm>
#include <set>
#include <string_view>
#include <utility>

#include "absl/strings/str_join.h"
#include "base/names.h"
#include "base/status.h"
#include "proto/fields.h"

namespace akin::http {
namespace {

using google::protobuf::Descriptor;
using google::protobuf::FieldDescriptor;
using google::protobuf::Message;

absl::Status UnknownField(const std::vector<std::string>& names, std::string_view name) {
  return Invalid("there is no field \"{}\". The fields are: {}.{}", name,
                 absl::StrJoin(names, ", "), Suggestion(names, name));
}

Message& AddOrGetMessage(Message& message, const FieldDescriptor& field) {
  const google::protobuf::Reflection& fields = *message.GetReflection();
  return field.is_repeated() ? *fields.AddMessage(&message, &field)
                             : *fields.MutableMessage(&message, &field);
}

absl::Status ReadField(const JsonValue& json, Message& message, const FieldDescriptor& field,
                       RowBinder* rows);

absl::Status ReadValue(const JsonValue& json, Message& message, const FieldDescriptor& field,
                       RowBinder* rows) {
  if (field.message_type() == nullptr) {
    if (!json.has_text()) return Invalid("give one text, number or boolean.");
    return SetField(message, field, json.text);
  }
  Message& part = AddOrGetMessage(message, field);
  if (auto* const row = google::protobuf::DynamicCastToGenerated<v1::Row>(&part)) {
    return rows != nullptr ? rows->Bind(json, *row) : Invalid("it cannot be given here.");
  }
  if (json.is_object()) return ReadMessage(json, part, rows);
  return ReadField(json, part, *field.message_type()->field(0), rows);
}

absl::Status ReadMap(const JsonValue& json, Message& message, const FieldDescriptor& field) {
  if (!json.is_object()) return Invalid("give an object that is keyed by column.");
  const Descriptor& type = *field.message_type();
  for (const JsonValue& member : json.items) {
    Message& entry = AddOrGetMessage(message, field);
    AKIN_RETURN_IF_ERROR(SetField(entry, *type.map_key(), member.key));
    AKIN_RETURN_IF_ERROR(At(member.key, ReadValue(member, entry, *type.map_value(), nullptr)));
  }
  return absl::OkStatus();
}

absl::Status ReadField(const JsonValue& json, Message& message, const FieldDescriptor& field,
                       RowBinder* rows) {
  if (field.is_map()) return ReadMap(json, message, field);
  if (!field.is_repeated() || !json.is_array()) return ReadValue(json, message, field, rows);
  for (const JsonValue& item : json.items) {
    AKIN_RETURN_IF_ERROR(ReadValue(item, message, field, rows));
  }
  return absl::OkStatus();
}

// Sets `field` of `message`, or what `rest` names inside it.
absl::Status ReadParameter(Message& message, const FieldDescriptor& field, std::string_view rest,
                           const std::string& text) {
  JsonValue value{.type = JsonValue::Type::kString, .text = text};
  if (rest.empty()) {
    if (field.type() == FieldDescriptor::TYPE_BOOL && text.empty()) value.text = "true";
    if (field.message_type() != nullptr && (text.starts_with('{') || text.starts_with('['))) {
      AKIN_ASSIGN_OR_RETURN(value, ParseJson(text));
    }
    return ReadField(value, message, field, nullptr);
  }
  if (field.is_map()) {
    value.key = rest;
    return ReadMap({.type = JsonValue::Type::kObject, .items = {value}}, message, field);
  }
  if (field.message_type() == nullptr || field.is_repeated()) return Invalid("it has no fields.");
  return ReadQuery({{std::string(rest), text}}, AddOrGetMessage(message, field));
}

}  // namespace

absl::Status ReadMessage(const JsonValue& json, Message& message, RowBinder* rows) {
  if (!json.is_object()) return Invalid("give an object.");
  const Descriptor& type = *message.GetDescriptor();
  std::set<const FieldDescriptor*> seen;
  for (const JsonValue& member : json.items) {
    const FieldDescriptor* const field = type.FindFieldByName(member.key);
    if (field == nullptr) {
      std::vector<std::string> names(type.field_count());
      for (int i = 0; i < type.field_count(); ++i) names[i] = type.field(i)->name();
      return UnknownField(names, member.key);
    }
    if (!seen.insert(field).second) {
      return Invalid("{}: it is given twice. Give it once.", member.key);
    }
    if (member.is_null()) continue;
    AKIN_RETURN_IF_ERROR(At(member.key, ReadField(member, message, *field, rows)));
  }
  return absl::OkStatus();
}

std::vector<FieldPath> QueryFields(const Descriptor& type) {
  std::vector<FieldPath> paths;
  for (int i = 0; i < type.field_count(); ++i) {
    if (type.field(i)->message_type() != v1::Row::descriptor()) paths.push_back({type.field(i)});
  }
  for (const char* const name : {"options", "definition"}) {
    const FieldDescriptor* const outer = type.FindFieldByName(name);
    for (int i = 0; outer != nullptr && i < outer->message_type()->field_count(); ++i) {
      paths.push_back({outer, outer->message_type()->field(i)});
    }
  }
  return paths;
}

std::string QueryName(const FieldDescriptor& field) {
  return field.full_name() == "akin.v1.SuggestRequest.text" ? "q" : field.name();
}

absl::Status ReadQuery(const Fields& query, Message& message) {
  if (query.empty()) return absl::OkStatus();
  const std::vector<FieldPath> paths = QueryFields(*message.GetDescriptor());
  std::vector<std::string> names(paths.size());
  for (size_t i = 0; i < paths.size(); ++i) names[i] = QueryName(*paths[i].back());
  for (const auto& [name, text] : query) {
    const std::string_view first = std::string_view(name).substr(0, name.find('.'));
    const auto known = std::ranges::find(names, first);
    if (known == names.end()) return UnknownField(names, first);
    const FieldPath& path = paths[known - names.begin()];
    Message& owner = path.size() == 1 ? message : AddOrGetMessage(message, *path.front());
    const std::string rest = name.substr(std::min(first.size() + 1, name.size()));
    AKIN_RETURN_IF_ERROR(At(first, ReadParameter(owner, *path.back(), rest, text)));
  }
  return absl::OkStatus();
}

}  // namespace akin::http
