#include "server/http/json/message_writer.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <string_view>
#include <vector>

#include "akin/v1/admin.pb.h"
#include "fmt/format.h"
#include "proto/fields.h"
#include "server/http/core/text.h"

namespace akin::http {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;

// The position of a field that is not repeated.
constexpr int kSingle = -1;

void AppendKey(std::string_view name, std::string& out) {
  if (out.back() != '{') out += ',';
  AppendJsonString(name, out);
  out += ':';
}

void AppendNumber(auto number, std::string& out) {
  if (std::isfinite(number)) {
    fmt::format_to(std::back_inserter(out), "{}", number);
  } else {
    out += "null";
  }
}

const std::vector<std::string>& KeysOf(Shape shape, const ColumnNames& names) {
  if (shape == Shape::kByHeader) return names.header;
  return shape == Shape::kByComparedColumn ? names.compared : names.fuzzy;
}

void AppendValue(const Message& message, const FieldDescriptor& field, int i,
                 const ColumnNames& names, std::string& out);

// Appends the values of a repeated field as an object. The message's `nulls` apply to cells.
void AppendKeyed(const Message& message, const FieldDescriptor& field, Shape shape,
                 const ColumnNames& names, std::string& out) {
  const google::protobuf::Reflection& fields = *message.GetReflection();
  const std::vector<std::string>& keys = KeysOf(shape, names);
  const int size = std::min<int>(fields.FieldSize(message, &field), keys.size());
  std::vector<bool> is_null(size);
  const FieldDescriptor* const nulls =
      shape == Shape::kByFuzzyColumn ? nullptr : message.GetDescriptor()->FindFieldByName("nulls");
  for (int i = 0; nulls != nullptr && i < fields.FieldSize(message, nulls); ++i) {
    const uint32_t position = fields.GetRepeatedUInt32(message, nulls, i);
    if (position < is_null.size()) is_null[position] = true;
  }
  out += '{';
  for (int i = 0; i < size; ++i) {
    AppendKey(keys[i], out);
    if (is_null[i]) {
      out += "null";
    } else {
      AppendValue(message, field, i, names, out);
    }
  }
  out += '}';
}

void AppendPart(const Message& part, const FieldDescriptor& field, const ColumnNames& names,
                std::string& out) {
  const google::protobuf::Descriptor& type = *field.message_type();
  if (&type == v1::Row::descriptor()) {
    AppendKeyed(part, *type.field(0), ShapeOf(field), names, out);
  } else if (&type == v1::Index::descriptor()) {
    AppendMessage(part, NamesIn(part, {}), out);
  } else {
    AppendMessage(part, names, out);
  }
}

void AppendValue(const Message& message, const FieldDescriptor& field, int i,
                 const ColumnNames& names, std::string& out) {
  const google::protobuf::Reflection& fields = *message.GetReflection();
#define AKIN_GET(Type) \
  (i == kSingle ? fields.Get##Type(message, &field) : fields.GetRepeated##Type(message, &field, i))
  switch (field.cpp_type()) {
    case FieldDescriptor::CPPTYPE_MESSAGE:
      return AppendPart(AKIN_GET(Message), field, names, out);
    case FieldDescriptor::CPPTYPE_STRING:
      return AppendJsonString(AKIN_GET(String), out);
    case FieldDescriptor::CPPTYPE_ENUM:
      return AppendJsonString(Spelling(*AKIN_GET(Enum)), out);
    case FieldDescriptor::CPPTYPE_BOOL:
      out += AKIN_GET(Bool) ? "true" : "false";
      return;
    case FieldDescriptor::CPPTYPE_DOUBLE:
      return AppendNumber(AKIN_GET(Double), out);
    case FieldDescriptor::CPPTYPE_FLOAT:
      return AppendNumber(AKIN_GET(Float), out);
    case FieldDescriptor::CPPTYPE_INT32:
      return AppendNumber(AKIN_GET(Int32), out);
    case FieldDescriptor::CPPTYPE_INT64:
      return AppendNumber(AKIN_GET(Int64), out);
    case FieldDescriptor::CPPTYPE_UINT32:
      return AppendNumber(AKIN_GET(UInt32), out);
    case FieldDescriptor::CPPTYPE_UINT64:
      return AppendNumber(AKIN_GET(UInt64), out);
  }
#undef AKIN_GET
}

void AppendList(const Message& message, const FieldDescriptor& field, const ColumnNames& names,
                std::string& out) {
  const google::protobuf::Reflection& fields = *message.GetReflection();
  out += field.is_map() ? '{' : '[';
  for (int i = 0; i < fields.FieldSize(message, &field); ++i) {
    if (i > 0) out += ',';
    if (field.is_map()) {
      const Message& entry = fields.GetRepeatedMessage(message, &field, i);
      AppendValue(entry, *field.message_type()->map_key(), kSingle, names, out);
      out += ':';
      AppendValue(entry, *field.message_type()->map_value(), kSingle, names, out);
    } else {
      AppendValue(message, field, i, names, out);
    }
  }
  out += field.is_map() ? '}' : ']';
}

}  // namespace

ColumnNames NamesIn(const Message& message, ColumnNames names) {
  const google::protobuf::Reflection& fields = *message.GetReflection();
  const FieldDescriptor* const definition = message.GetDescriptor()->FindFieldByName("definition");
  if (definition != nullptr && fields.HasField(message, definition)) {
    return ColumnNames::Of(*google::protobuf::DynamicCastToGenerated<v1::Definition>(
        &fields.GetMessage(message, definition)));
  }
  const FieldDescriptor* const header = message.GetDescriptor()->FindFieldByName("header");
  if (header != nullptr && fields.FieldSize(message, header) > 0) {
    names.header.resize(fields.FieldSize(message, header));
    for (size_t i = 0; i < names.header.size(); ++i) {
      names.header[i] = fields.GetRepeatedString(message, header, i);
    }
  }
  return names;
}

void AppendMessage(const Message& message, const ColumnNames& names, std::string& out) {
  out += '{';
  AppendMembers(message, names, nullptr, out);
  out += '}';
}

void AppendMembers(const Message& message, const ColumnNames& names, const FieldDescriptor* except,
                   std::string& out) {
  const google::protobuf::Reflection& fields = *message.GetReflection();
  const google::protobuf::Descriptor& type = *message.GetDescriptor();
  for (int i = 0; i < type.field_count(); ++i) {
    const FieldDescriptor& field = *type.field(i);
    const Shape shape = ShapeOf(field);
    const bool set = field.is_repeated() ? fields.FieldSize(message, &field) > 0
                                         : fields.HasField(message, &field);
    if (&field == except || shape == Shape::kHidden || !(set || IsAlwaysWritten(field))) continue;
    AppendKey(field.name(), out);
    if (!field.is_repeated()) {
      AppendValue(message, field, kSingle, names, out);
    } else if (shape == Shape::kPlain || field.message_type() != nullptr) {
      AppendList(message, field, names, out);
    } else {
      AppendKeyed(message, field, shape, names, out);
    }
  }
}

}  // namespace akin::http
