#include "proto/fields.h"

#include <algorithm>
#include <cstdint>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"
#include "base/status.h"

namespace akin {
namespace {

using google::protobuf::Message;
using Field = google::protobuf::FieldDescriptor;

absl::Status SetEnum(Message& message, const Field& field, const std::string& text) {
  const std::vector<std::string> words = Spellings(*field.enum_type());
  const auto word = std::ranges::find(words, text);
  if (word == words.end()) {
    return Invalid("give one of {}, not \"{}\".", absl::StrJoin(words, ", "), text);
  }
  const auto* value = field.enum_type()->value(static_cast<int>(word - words.begin()) + 1);
  if (field.is_repeated()) {
    message.GetReflection()->AddEnum(&message, &field, value);
  } else {
    message.GetReflection()->SetEnum(&message, &field, value);
  }
  return absl::OkStatus();
}

}  // namespace

std::string Spelling(const google::protobuf::EnumValueDescriptor& value) {
  return absl::AsciiStrToLower(value.name().substr(value.name().find('_') + 1));
}

std::vector<std::string> Spellings(const google::protobuf::EnumDescriptor& type) {
  std::vector<std::string> words;
  for (int i = 1; i < type.value_count(); ++i) words.push_back(Spelling(*type.value(i)));
  return words;
}

absl::Status SetField(Message& message, const Field& field, const std::string& text) {
  const google::protobuf::Reflection& fields = *message.GetReflection();
  switch (field.cpp_type()) {
    case Field::CPPTYPE_ENUM:
      return SetEnum(message, field, text);
    case Field::CPPTYPE_STRING:
      if (field.is_repeated()) {
        fields.AddString(&message, &field, text);
      } else {
        fields.SetString(&message, &field, text);
      }
      return absl::OkStatus();
    case Field::CPPTYPE_BOOL: {
      bool value = false;
      if (!absl::SimpleAtob(text, &value)) return Invalid("give true or false, not \"{}\".", text);
      fields.SetBool(&message, &field, value);
      return absl::OkStatus();
    }
    case Field::CPPTYPE_DOUBLE: {
      double value = 0;
      if (!absl::SimpleAtod(text, &value)) return Invalid("give a number, not \"{}\".", text);
      if (field.is_repeated()) {
        fields.AddDouble(&message, &field, value);
      } else {
        fields.SetDouble(&message, &field, value);
      }
      return absl::OkStatus();
    }
    case Field::CPPTYPE_UINT32: {
      uint32_t value = 0;
      if (!absl::SimpleAtoi(text, &value)) return Invalid("give a count, not \"{}\".", text);
      fields.SetUInt32(&message, &field, value);
      return absl::OkStatus();
    }
    case Field::CPPTYPE_UINT64: {
      uint64_t value = 0;
      if (!absl::SimpleAtoi(text, &value)) return Invalid("give a count, not \"{}\".", text);
      fields.SetUInt64(&message, &field, value);
      return absl::OkStatus();
    }
    case Field::CPPTYPE_INT64: {
      int64_t value = 0;
      if (!absl::SimpleAtoi(text, &value)) return Invalid("give a whole number, not \"{}\".", text);
      fields.SetInt64(&message, &field, value);
      return absl::OkStatus();
    }
    default:
      return absl::InternalError(field.full_name() + " cannot be given as text.");
  }
}

}  // namespace akin
