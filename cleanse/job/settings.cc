#include "cleanse/job/settings.h"

#include <algorithm>
#include <filesystem>
#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "base/status.h"
#include "table/open.h"

namespace akin::cleanse {

void Settings::Add(const Parameter& parameter, std::function<absl::Status(const Node&)> fill) {
  const std::string flag = parameter.name.substr(parameter.name.find("--"));
  const std::string key =  // In YAML, `on` is a word for true.
      flag == "--on" ? "columns"
                     : absl::StrReplaceAll(flag, {{"--output-", ""}, {"--", ""}, {"-", "_"}});
  bindings_.push_back({flag, key, std::move(fill)});
}

absl::StatusOr<std::string> Settings::Value(const Node& node, const std::string& kind) const {
  AKIN_ASSIGN_OR_RETURN(std::string text, node.Text());
  if (text.empty()) return text;
  if (kind == "TABLE" || (kind == "TABLE|NAME" && NamesTable(text))) return Absolute(text, folder_);
  if (kind == "DIR" || kind.starts_with("FILE")) {
    return (std::filesystem::path(folder_) / text).string();
  }
  return text;
}

void Settings::Bind(const Parameter& parameter, std::string& value) {
  Add(parameter, [this, &value, kind = parameter.value](const Node& node) -> absl::Status {
    AKIN_ASSIGN_OR_RETURN(value, Value(node, kind));
    return absl::OkStatus();
  });
}

void Settings::Bind(const Parameter& parameter, int& count) {
  Add(parameter, [&count](const Node& node) -> absl::Status {
    AKIN_ASSIGN_OR_RETURN(const std::string text, node.Text());
    if (absl::SimpleAtoi(text, &count) && count >= 0) return absl::OkStatus();
    return node.Wrong("give a whole number.");
  });
}

void Settings::Bind(const Parameter& parameter, bool& given) {
  Add(parameter, [&given](const Node& node) -> absl::Status {
    AKIN_ASSIGN_OR_RETURN(given, node.FlagOr(false));
    return absl::OkStatus();
  });
}

void Settings::Bind(const Parameter& parameter, std::vector<std::string>& values, bool single) {
  Add(parameter, [this, &values, single, kind = parameter.value](const Node& node) -> absl::Status {
    if (single || node.kind() == Node::Kind::kEmpty) AKIN_RETURN_IF_ERROR(node.Text().status());
    for (const Node& item : node.Items()) {
      if (item.kind() != Node::Kind::kMap) {
        AKIN_ASSIGN_OR_RETURN(values.emplace_back(), Value(item, kind));
        continue;
      }
      for (const Node& entry : item.children()) {
        AKIN_ASSIGN_OR_RETURN(const auto texts, entry.Texts());
        if (texts.empty()) return entry.Text().status();
        for (const std::string& text : texts) values.push_back(entry.key() + "=" + text);
      }
    }
    return absl::OkStatus();
  });
}

absl::Status Settings::Read(const Node& map, std::vector<std::string> other_keys) {
  map_ = map;
  for (const Binding& binding : bindings_) other_keys.push_back(binding.key);
  if (std::ranges::count(other_keys, "columns") > 0 && map["on"].given()) {
    return map["on"].Wrong("in a job, this key is `columns`.");
  }
  AKIN_RETURN_IF_ERROR(map.AllowKeys(other_keys));
  for (const Binding& binding : bindings_) {
    if (const Node node = map[binding.key]; node.given()) AKIN_RETURN_IF_ERROR(binding.fill(node));
  }
  return absl::OkStatus();
}

absl::Status Settings::Translate(const absl::Status& status) const {
  if (status.ok() || Node::IsBlamed(status)) return status;
  std::string message(status.message());
  Node subject;
  std::vector<std::pair<std::string, std::string>> keys;
  for (const Binding& binding : bindings_) {
    keys.emplace_back(binding.flag, fmt::format("`{}`", binding.key));
    // The service names an option by its field, which is also its key.
    for (const std::string& lead : {binding.flag + ": ", binding.key + ": "}) {
      if (!message.starts_with(lead) || !map_[binding.key].given()) continue;
      subject = map_[binding.key];
      message.erase(0, lead.size());
    }
  }
  // What stands in backticks is a command, and keeps its flags.
  std::vector<std::string> parts = absl::StrSplit(message, '`');
  for (size_t i = 0; i < parts.size(); i += 2) absl::StrReplaceAll(keys, &parts[i]);
  const absl::Status translated(status.code(), absl::StrJoin(parts, "`"));
  return subject.given() ? subject.Blame(translated) : translated;
}

}  // namespace akin::cleanse
