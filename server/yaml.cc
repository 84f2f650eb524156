#include "server/yaml.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "base/names.h"
#include "base/status.h"
#include "proto/fields.h"

namespace akin::yaml {
namespace {

using google::protobuf::Message;
using Field = google::protobuf::FieldDescriptor;

absl::Status ReadField(const YAML::Node& node, Message& message, const Field& field);

absl::Status ReadOne(const YAML::Node& node, Message& message, const Field& field) {
  if (field.message_type() == nullptr) {
    return Scalar([&](const std::string& text) { return SetField(message, field, text); })(node);
  }
  const google::protobuf::Reflection& fields = *message.GetReflection();
  Message& part = field.is_repeated() ? *fields.AddMessage(&message, &field)
                                      : *fields.MutableMessage(&message, &field);
  if (node.IsMap()) return ReadMap(node, FieldsOf(part));
  return ReadField(node, part, *field.message_type()->field(0));
}

absl::Status ReadField(const YAML::Node& node, Message& message, const Field& field) {
  if (!field.is_repeated() || !node.IsSequence()) return ReadOne(node, message, field);
  for (const YAML::Node& item : node) AKIN_RETURN_IF_ERROR(ReadOne(item, message, field));
  return absl::OkStatus();
}

absl::Status Unknown(const std::string& name, const Keys& keys) {
  std::vector<std::string> names;
  for (const auto& entry : keys) names.push_back(entry.first);
  // Inside braces, a comma in a password turns the rest of it into a key.
  const std::string suggestion = Suggestion(names, name);
  const bool quotable =
      !suggestion.empty() || (!keys.contains("password") && std::ranges::all_of(name, [](char c) {
        return absl::ascii_isalnum(c) || c == '_' || c == '-';
      }));
  return Invalid("unknown key{}.{}", quotable ? fmt::format(" \"{}\"", name) : "",
                 suggestion.empty()
                     ? fmt::format(" The keys here are: {}.", absl::StrJoin(names, ", "))
                     : suggestion);
}

}  // namespace

absl::Status AtLineOf(const YAML::Node& node, const absl::Status& status) {
  return At(fmt::format("line {}", node.Mark().line + 1), status);
}

absl::StatusOr<YAML::Node> Parse(const std::string& text) {
  try {
    const std::vector<YAML::Node> documents = YAML::LoadAll(text);
    if (documents.size() <= 1) return documents.empty() ? YAML::Node() : documents[0];
    return AtLineOf(documents[1], Invalid("a second document starts. Remove the --- before it."));
  } catch (const YAML::Exception& error) {
    return Invalid("line {}: this is not YAML ({}). Indent with spaces, and quote odd values.",
                   error.mark.line + 1, error.msg);
  }
}

Reader Scalar(std::function<absl::Status(const std::string&)> take) {
  return [take = std::move(take)](const YAML::Node& node) {
    return AtLineOf(node, node.IsScalar() ? take(node.Scalar()) : Invalid("give a single value."));
  };
}

absl::Status ReadEntries(
    const YAML::Node& map,
    const std::function<absl::Status(const YAML::Node& key, const YAML::Node& value)>& take) {
  if (map.IsNull()) return absl::OkStatus();
  if (!map.IsMap()) return AtLineOf(map, Invalid("give keys and values, as in \"key: value\"."));
  std::set<std::string> seen;
  for (const auto& entry : map) {
    if (!seen.insert(entry.first.Scalar()).second) {
      return AtLineOf(entry.first, Invalid("\"{}\" is given twice.", entry.first.Scalar()));
    }
    AKIN_RETURN_IF_ERROR(take(entry.first, entry.second));
  }
  return absl::OkStatus();
}

absl::Status ReadMap(const YAML::Node& map, const Keys& keys,
                     const std::set<std::string>& sections) {
  return ReadEntries(map, [&](const YAML::Node& key, const YAML::Node& value) {
    const auto known = keys.find(key.Scalar());
    if (known == keys.end()) return AtLineOf(key, Unknown(key.Scalar(), keys));
    if (!value.IsNull() || sections.contains(known->first)) return known->second(value);
    return AtLineOf(key, Invalid("\"{}\" has no value. Give one, or remove it.", known->first));
  });
}

Keys FieldsOf(Message& message, const std::set<std::string>& except) {
  Keys keys;
  for (int i = 0; i < message.GetDescriptor()->field_count(); ++i) {
    const Field& field = *message.GetDescriptor()->field(i);
    if (except.contains(field.name())) continue;
    keys[field.name()] = [&](const YAML::Node& node) { return ReadField(node, message, field); };
  }
  return keys;
}

}  // namespace akin::yaml
