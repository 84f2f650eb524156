#include "server/config/file.h"

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <optional>
#include <vector>

#include "base/names.h"
#include "base/secrets.h"
#include "base/status.h"
#include "server/config/settings.h"
#include "server/yaml.h"
#include "table/open.h"

namespace akin {
namespace {

using std::filesystem::path;
using yaml::AtLineOf;

// Adds NAME, NAME_file and NAME_env, which give the secret itself, its file or its variable.
void AddSecret(const std::string& name, const path& folder, std::optional<std::string>& secret,
               yaml::Keys& keys) {
  const auto set = [name, &secret](const absl::StatusOr<std::string>& value) {
    if (secret) return Invalid("give only one of {0}, {0}_file and {0}_env.", name);
    if (!value.ok()) return value.status();
    secret = *value;
    return value->empty() ? Invalid("the {} is empty.", name) : absl::OkStatus();
  };
  keys[name] = yaml::Scalar(set);
  keys[name + "_file"] =
      yaml::Scalar([=](const std::string& file) { return set(ReadSmallFile(folder / file)); });
  keys[name + "_env"] = yaml::Scalar([=](const std::string& variable) {
    if (const char* value = std::getenv(variable.c_str())) return set(value);
    return Invalid("the environment variable that {}_env names is not set.", name);
  });
}

absl::Status ReadSource(const YAML::Node& name, const YAML::Node& node, const path& folder,
                        v1::Source& source) {
  yaml::Keys keys = yaml::FieldsOf(source, {"name", "table"});
  std::optional<std::string> table;
  std::optional<std::string> password;
  AddSecret("table", folder, table, keys);
  AddSecret("password", folder, password, keys);
  AKIN_RETURN_IF_ERROR(node.IsScalar() ? keys["table"](node) : yaml::ReadMap(node, keys));
  if (!table) return AtLineOf(name, Invalid("the source needs table, table_file or table_env."));
  absl::StatusOr<std::string> whole = Absolute(*table, folder);
  if (password) whole = WithPassword(*whole, *password);
  if (whole.ok()) source.set_table(*whole);
  return AtLineOf(name, whole.status());
}

absl::Status ReadIndex(const YAML::Node& name, const YAML::Node& node,
                       const std::vector<std::string>& sources,
                       v1::CreateIndexRequest::Start& index) {
  index.set_name(name.Scalar());
  yaml::Keys keys = yaml::FieldsOf(*index.mutable_definition(), {"header"});
  keys.merge(yaml::FieldsOf(*index.mutable_upkeep()));
  keys["source"] = yaml::Scalar([&](const std::string& source) {
    index.mutable_source()->set_name(source);
    if (std::ranges::count(sources, source) > 0) return absl::OkStatus();
    return Invalid("give the name of one of the file's `sources`.{}", Suggestion(sources, source));
  });
  AKIN_RETURN_IF_ERROR(yaml::ReadMap(node, keys));
  const v1::Definition& definition = index.definition();
  if (index.has_source() && !definition.key().empty() && !definition.columns().empty()) {
    return absl::OkStatus();
  }
  return AtLineOf(name, Invalid("the index needs a source, a key and columns."));
}

absl::Status Read(const std::string& text, const path& folder, ServerOptions& options) {
  yaml::Keys keys;
  for (const Setting& setting : SettingsOf(options)) {
    const bool is_path = setting.value == "FILE" || setting.value == "DIR";
    keys[setting.name] = yaml::Scalar([=](const std::string& value) {
      return At(setting.name,
                setting.set(is_path && !value.empty() ? (folder / value).string() : value));
    });
  }
  // They are read afterwards, so that an index can name a source that stands below it.
  keys["sources"] = keys["indexes"] = [](const YAML::Node&) { return absl::OkStatus(); };
  AKIN_ASSIGN_OR_RETURN(const YAML::Node root, yaml::Parse(text));
  AKIN_RETURN_IF_ERROR(yaml::ReadMap(root, keys, {"sources", "indexes"}));

  const auto section = [&](const char* key) {
    return root.IsMap() && root[key] ? root[key] : YAML::Node();
  };
  std::vector<std::string> sources;
  AKIN_RETURN_IF_ERROR(
      yaml::ReadEntries(section("sources"), [&](const YAML::Node& name, const YAML::Node& node) {
        return ReadSource(name, node, folder, options.sources[sources.emplace_back(name.Scalar())]);
      }));
  return yaml::ReadEntries(section("indexes"), [&](const YAML::Node& name, const YAML::Node& node) {
    return ReadIndex(name, node, sources, options.declared.emplace_back());
  });
}

}  // namespace

absl::Status ReadConfig(const std::string& file, ServerOptions& options) {
  AKIN_ASSIGN_OR_RETURN(const std::string text, ReadSmallFile(file));
  const absl::Status status = Read(text, std::filesystem::absolute(file).parent_path(), options);
  return status.ok() ? status : Error(status.code(), "{}, {}", file, std::string(status.message()));
}

}  // namespace akin
