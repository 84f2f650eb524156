#include "client/cli/flags.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "base/status.h"
#include "google/protobuf/descriptor.pb.h"

namespace akin::cli {
namespace {

using google::protobuf::Descriptor;
using google::protobuf::DescriptorPool;
using google::protobuf::Message;
using Field = google::protobuf::FieldDescriptor;
using std::string_view_literals::operator""sv;

// The API with its comments, which protoc leaves out of the code that it generates.
constexpr std::string_view kDescriptors =
#include "akin.binpb.inc"
    ;

std::string CommentOf(const Field& field) {
  static const auto kCommented = [] {
    google::protobuf::FileDescriptorSet files;
    files.ParseFromArray(kDescriptors.data(), kDescriptors.size());
    auto pool = std::make_unique<DescriptorPool>();
    for (const auto& file : files.file()) pool->BuildFile(file);
    return pool;
  }();
  google::protobuf::SourceLocation source;
  kCommented->FindFieldByName(field.full_name())->GetSourceLocation(&source);
  return absl::StrReplaceAll(absl::StripAsciiWhitespace(source.leading_comments), {{"\n ", "\n"}});
}

std::string FlagName(const Field& field) {
  return "--" + absl::StrReplaceAll(field.name(), {{"_", "-"}});
}

// Of each value but the first, which means unspecified.
std::vector<std::string> Spellings(const google::protobuf::EnumDescriptor& type) {
  std::vector<std::string> words;
  for (int i = 1; i < type.value_count(); ++i) {
    const std::string& name = type.value(i)->name();
    words.push_back(absl::AsciiStrToLower(name.substr(name.rfind('_') + 1)));
  }
  return words;
}

bool IsSwitch(const Field& field) { return field.cpp_type() == Field::CPPTYPE_BOOL; }

std::string ValueName(const Field& field) {
  if (field.is_map()) return "COL=" + ValueName(*field.message_type()->map_value());
  if (field.enum_type() != nullptr) return absl::StrJoin(Spellings(*field.enum_type()), "|");
  return field.cpp_type() == Field::CPPTYPE_STRING ? "TEXT" : "NUMBER";
}

// At the last "=", since only the column's name can hold another.
absl::StatusOr<std::pair<std::string, std::string>> SplitSetting(const std::string& text) {
  const size_t equals = text.rfind('=');
  if (equals == std::string::npos) return Invalid("give COLUMN=VALUE, not \"{}\".", text);
  return std::pair(text.substr(0, equals), text.substr(equals + 1));
}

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

absl::Status SetField(Message& message, const Field& field, const std::string& text) {
  const google::protobuf::Reflection& fields = *message.GetReflection();
  switch (field.cpp_type()) {
    case Field::CPPTYPE_ENUM:
      return SetEnum(message, field, text);
    case Field::CPPTYPE_STRING:
      fields.SetString(&message, &field, text);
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
      fields.SetDouble(&message, &field, value);
      return absl::OkStatus();
    }
    case Field::CPPTYPE_UINT32: {
      uint32_t value = 0;
      if (!absl::SimpleAtoi(text, &value)) return Invalid("give a count, not \"{}\".", text);
      fields.SetUInt32(&message, &field, value);
      return absl::OkStatus();
    }
    default:
      return absl::InternalError(field.full_name() + " cannot be given as text.");
  }
}

absl::Status AddEntry(Message& message, const Field& map, const std::string& text,
                      const Flags::Rename& rename) {
  AKIN_ASSIGN_OR_RETURN(const auto setting, SplitSetting(text));
  Message& entry = *message.GetReflection()->AddMessage(&message, &map);
  AKIN_RETURN_IF_ERROR(SetField(entry, *map.message_type()->map_key(), rename(setting.first)));
  return SetField(entry, *map.message_type()->map_value(), setting.second);
}

absl::Status SetForColumn(const Field& field, const std::string& text, const Flags::Find& find) {
  std::pair<std::string, std::string> setting(text, "true");
  if (!IsSwitch(field)) {
    AKIN_ASSIGN_OR_RETURN(setting, SplitSetting(text));
  }
  AKIN_ASSIGN_OR_RETURN(Message* const column, find(setting.first));
  return SetField(*column, field, setting.second);
}

}  // namespace

Flags::Flags(Command command, const Descriptor& type, const std::set<std::string>& except,
             Scope scope) {
  for (int i = 0; i < type.field_count(); ++i) {
    const Field& field = *type.field(i);
    if (except.contains(field.name())) continue;
    Flag& flag = flags_.emplace_back(Flag{&field});
    Command::Parameter parameter{FlagName(field), ValueName(field), CommentOf(field)};
    if (scope == Scope::kColumn) {
      parameter.value = IsSwitch(field) ? "COL" : "COL=" + parameter.value;
      command.Bind(parameter, flag.values);
    } else if (IsSwitch(field)) {
      command.Bind(parameter, flag.on);
    } else {
      command.Bind(parameter, flag.values, /*single=*/!field.is_repeated());
    }
  }
}

absl::Status Flags::ApplyTo(Message& message, const Rename& rename) const {
  for (const Flag& flag : flags_) {
    const Field& field = *flag.field;
    if (flag.on) AKIN_RETURN_IF_ERROR(SetField(message, field, "true"));
    for (const std::string& text : flag.values) {
      AKIN_RETURN_IF_ERROR(At(FlagName(field), field.is_map()
                                                   ? AddEntry(message, field, text, rename)
                                                   : SetField(message, field, text)));
    }
  }
  return absl::OkStatus();
}

absl::Status Flags::ApplyToColumns(const Find& find) const {
  for (const Flag& flag : flags_) {
    for (const std::string& text : flag.values) {
      AKIN_RETURN_IF_ERROR(At(FlagName(*flag.field), SetForColumn(*flag.field, text, find)));
    }
  }
  return absl::OkStatus();
}

std::string Flags::AnyGiven() const {
  for (const Flag& flag : flags_) {
    if (flag.on || !flag.values.empty()) return FlagName(*flag.field);
  }
  return "";
}

}  // namespace akin::cli
