#include "server/config/file.h"

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <optional>
#include <vector>

#include "base/names.h"
#include "base/secrets.h"
#include "base/status.h"
#include "base/yaml/node.h"
#include "proto/fields.h"
#include "table/open.h"

namespace akin {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;
using std::filesystem::path;
using yaml::Node;

// Adds the names of the fields of `message` to `keys`.
void AddFieldNames(const Message& message, std::vector<std::string>& keys) {
  const google::protobuf::Descriptor& type = *message.GetDescriptor();
  for (int i = 0; i < type.field_count(); ++i) keys.push_back(type.field(i)->name());
}

absl::Status ReadField(const Node& node, Message& message, const FieldDescriptor& field);

// Sets each field that is a key of `map`, apart from `except`.
absl::Status ReadFields(const Node& map, Message& message, std::string_view except = "") {
  for (const Node& child : map.children()) {
    const FieldDescriptor* const field = message.GetDescriptor()->FindFieldByName(child.key());
    if (field == nullptr || child.key() == except) continue;
    AKIN_RETURN_IF_ERROR(ReadField(child, message, *field));
  }
  return absl::OkStatus();
}

// A message can be given as a map, or as the value of its first field.
absl::Status ReadValue(const Node& node, Message& message, const FieldDescriptor& field) {
  if (field.message_type() == nullptr) {
    AKIN_ASSIGN_OR_RETURN(const std::string text, node.Text());
    return node.Blame(SetField(message, field, text));
  }
  const google::protobuf::Reflection& fields = *message.GetReflection();
  Message& part = field.is_repeated() ? *fields.AddMessage(&message, &field)
                                      : *fields.MutableMessage(&message, &field);
  if (node.kind() != Node::Kind::kMap) {
    return ReadField(node, part, *field.message_type()->field(0));
  }
  std::vector<std::string> keys;
  AddFieldNames(part, keys);
  AKIN_RETURN_IF_ERROR(node.AllowKeys(keys));
  return ReadFields(node, part);
}

// One value will do for a list.
absl::Status ReadField(const Node& node, Message& message, const FieldDescriptor& field) {
  if (!field.is_repeated() || node.kind() != Node::Kind::kList) {
    return ReadValue(node, message, field);
  }
  for (const Node& item : node.children()) AKIN_RETURN_IF_ERROR(ReadValue(item, message, field));
  return absl::OkStatus();
}

// From the key NAME, NAME_file or NAME_env, which give the secret itself, its file or its variable.
absl::StatusOr<std::optional<std::string>> ReadSecret(const Node& source, const std::string& name,
                                                      const path& folder) {
  std::optional<std::string> secret;
  for (const std::string& key : {name, name + "_file", name + "_env"}) {
    const Node node = source[key];
    if (!node.given()) continue;
    if (secret) return node.Wrong("give only one of {0}, {0}_file and {0}_env.", name);
    AKIN_ASSIGN_OR_RETURN(secret, node.Text());
    if (key.ends_with("_file")) {
      const absl::StatusOr<std::string> text = ReadSmallFile(folder / *secret);
      if (!text.ok()) return node.Blame(text.status());
      secret = *text;
    } else if (key.ends_with("_env")) {
      const char* const value = std::getenv(secret->c_str());
      if (value == nullptr) return node.Wrong("the environment variable that it names is not set.");
      secret = value;
    }
    if (secret->empty()) return node.Wrong("the {} is empty.", name);
  }
  return secret;
}

absl::Status ReadSource(const Node& node, const path& folder, v1::Source& source) {
  std::optional<std::string> table;
  std::optional<std::string> password;
  if (node.kind() == Node::Kind::kText) {
    AKIN_ASSIGN_OR_RETURN(table, node.Text());
  } else {
    std::vector<std::string> keys = {"table_file", "table_env", "password", "password_file",
                                     "password_env"};
    AddFieldNames(source, keys);
    std::erase(keys, "name");
    AKIN_RETURN_IF_ERROR(node.AllowKeys(keys, /*secret=*/true));
    AKIN_RETURN_IF_ERROR(ReadFields(node, source, /*except=*/"table"));
    AKIN_ASSIGN_OR_RETURN(table, ReadSecret(node, "table", folder));
    AKIN_ASSIGN_OR_RETURN(password, ReadSecret(node, "password", folder));
  }
  if (!table || table->empty()) {
    return node.Wrong("the source needs table, table_file or table_env.");
  }
  absl::StatusOr<std::string> whole = Absolute(*table, folder);
  if (password) whole = WithPassword(*whole, *password);
  if (whole.ok()) source.set_table(*whole);
  return node.Blame(whole.status());
}

absl::Status ReadIndex(const Node& node, const std::vector<std::string>& sources,
                       v1::CreateIndexRequest::Start& index) {
  index.set_name(node.key());
  std::vector<std::string> keys = {"source"};
  AddFieldNames(index.definition(), keys);
  AddFieldNames(index.upkeep(), keys);
  std::erase(keys, "header");
  AKIN_RETURN_IF_ERROR(node.AllowKeys(keys));
  AKIN_RETURN_IF_ERROR(ReadFields(node, *index.mutable_definition()));
  AKIN_RETURN_IF_ERROR(ReadFields(node, *index.mutable_upkeep()));
  if (const Node source = node["source"]; source.given()) {
    AKIN_ASSIGN_OR_RETURN(const std::string name, source.Text());
    if (std::ranges::count(sources, name) == 0) {
      return source.Wrong("give the name of one of the file's `sources`.{}",
                          Suggestion(sources, name));
    }
    index.mutable_source()->set_name(name);
  }
  const v1::Definition& definition = index.definition();
  if (index.has_source() && !definition.key().empty() && !definition.columns().empty()) {
    return absl::OkStatus();
  }
  return node.Wrong("the index needs a source, a key and columns.");
}

// The entries of a map whose keys are names that the user chose. It may be empty or absent.
absl::StatusOr<std::vector<Node>> NamedEntries(const Node& section) {
  if (section.kind() == Node::Kind::kText || section.kind() == Node::Kind::kList) {
    return section.Wrong("give names with values, as in \"name: value\".");
  }
  return section.children();
}

}  // namespace

absl::StatusOr<Node> LoadConfig(const std::string& file) {
  AKIN_ASSIGN_OR_RETURN(const std::string text, ReadSmallFile(file));
  return Node::Parse(text, file, WithoutPassword);
}

absl::Status ReadSourcesAndIndexes(const Node& root, const path& folder, ServerOptions& options) {
  AKIN_ASSIGN_OR_RETURN(const std::vector<Node> sources, NamedEntries(root["sources"]));
  std::vector<std::string> names;
  for (const Node& source : sources) {
    names.push_back(source.key());
    AKIN_RETURN_IF_ERROR(ReadSource(source, folder, options.sources[source.key()]));
  }
  AKIN_ASSIGN_OR_RETURN(const std::vector<Node> indexes, NamedEntries(root["indexes"]));
  for (const Node& index : indexes) {
    AKIN_RETURN_IF_ERROR(ReadIndex(index, names, options.declared.emplace_back()));
  }
  return absl::OkStatus();
}

}  // namespace akin
