#include "cleanse/run/flags.h"

#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "base/status.h"
#include "proto/comments.h"
#include "proto/fields.h"

namespace akin::cleanse {
namespace {

using google::protobuf::Descriptor;
using google::protobuf::Message;
using Field = google::protobuf::FieldDescriptor;

std::string FlagName(const Field& field) {
  return "--" + absl::StrReplaceAll(field.name(), {{"_", "-"}});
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

Flags::Flags(Parameters& parameters, const Descriptor& type, const std::set<std::string>& except,
             Scope scope) {
  for (int i = 0; i < type.field_count(); ++i) {
    const Field& field = *type.field(i);
    if (except.contains(field.name())) continue;
    Flag& flag = flags_.emplace_back(Flag{&field});
    Parameters::Parameter parameter{FlagName(field), ValueName(field), CommentOf(field)};
    if (scope == Scope::kColumn) {
      parameter.value = IsSwitch(field) ? "COL" : "COL=" + parameter.value;
      parameters.Bind(parameter, flag.values);
    } else if (IsSwitch(field)) {
      parameters.Bind(parameter, flag.on);
    } else {
      parameters.Bind(parameter, flag.values, /*single=*/!field.is_repeated());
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

std::string EnumText(const google::protobuf::EnumDescriptor& type, int value) {
  const std::vector<std::string> words = Spellings(type);
  return value >= 1 && std::cmp_less_equal(value, words.size()) ? words[value - 1] : "other";
}

}  // namespace akin::cleanse
