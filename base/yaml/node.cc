#include "base/yaml/node.h"

#include <algorithm>
#include <set>

#include "absl/strings/cord.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"
#include "base/names.h"
#include "yaml-cpp/yaml.h"

namespace akin::yaml {
namespace {

constexpr char kBlamed[] = "akin/yaml-line";
// An alias can stand for a part that holds it, or for many that do likewise.
constexpr int kMaxDepth = 200;
constexpr int kMaxNodes = 200'000;

}  // namespace

class NodeBuilder {
 public:
  explicit NodeBuilder(std::string_view text) : text_(text) {}

  // `node` already has its file, line and key.
  absl::Status Fill(const YAML::Node& yaml, Node& node, int depth) {
    if (depth > kMaxDepth || ++nodes_ > kMaxNodes) {
      return node.Wrong("the file is too deep or too large. Does an alias repeat itself?");
    }
    // A quoted value has the tag "!" too.
    if (yaml.Tag().starts_with('!') && text_.substr(yaml.Mark().pos).starts_with('!')) {
      return node.Wrong("YAML takes a leading \"!\" for a tag. Put the value in double quotes.");
    }
    if (yaml.IsMap()) return FillMap(yaml, node, depth);
    if (yaml.IsSequence()) return FillList(yaml, node, depth);
    node.kind_ = yaml.IsScalar() ? Node::Kind::kText : Node::Kind::kEmpty;
    node.text_ = yaml.Scalar();
    return absl::OkStatus();
  }

 private:
  static Node& AddChild(Node& parent, const YAML::Node& start, std::string key) {
    Node& child = parent.children_.emplace_back();
    child.file_ = parent.file_;
    child.redact_ = parent.redact_;
    child.line_ = start.Mark().line + 1;
    child.key_ = std::move(key);
    return child;
  }

  absl::Status FillList(const YAML::Node& yaml, Node& node, int depth) {
    node.kind_ = Node::Kind::kList;
    for (const YAML::Node& item : yaml) {
      AKIN_RETURN_IF_ERROR(Fill(item, AddChild(node, item, node.key_), depth + 1));
    }
    return absl::OkStatus();
  }

  absl::Status FillMap(const YAML::Node& yaml, Node& node, int depth) {
    node.kind_ = Node::Kind::kMap;
    std::set<std::string> keys;
    for (const auto& entry : yaml) {
      Node& child = AddChild(node, entry.first, entry.first.Scalar());
      if (child.key_.empty()) return child.Wrong("a key is not plain text. Put it in quotes.");
      if (!keys.insert(child.key_).second) {
        return child.Wrong("this key is given twice. Keep one, or quote a value that has commas.");
      }
      AKIN_RETURN_IF_ERROR(Fill(entry.second, child, depth + 1));
    }
    return absl::OkStatus();
  }

  std::string_view text_;
  int nodes_ = 0;
};

absl::StatusOr<Node> Node::Parse(const std::string& text, const std::string& file,
                                 Redactor redact) {
  Node root;
  root.file_ = file;
  root.redact_ = redact;
  std::vector<YAML::Node> documents;
  try {
    documents = YAML::LoadAll(text);
  } catch (const YAML::Exception& error) {
    root.line_ = error.mark.line + 1;
    return root.Wrong(
        "this is not YAML: {}. Indent with spaces, and put a value that has punctuation in quotes.",
        error.msg);
  }
  std::erase_if(documents, [](const YAML::Node& document) { return document.IsNull(); });
  if (documents.empty()) return root;
  if (documents.size() > 1) {
    root.line_ = documents[1].Mark().line + 1;
    return root.Wrong("a second YAML document starts here. Remove the --- before it.");
  }
  AKIN_RETURN_IF_ERROR(NodeBuilder(text).Fill(documents[0], root, 0));
  return root;
}

Node Node::operator[](std::string_view key) const {
  const auto child = std::ranges::find(children_, key, &Node::key_);
  if (kind_ == Kind::kMap && child != children_.end()) return *child;
  Node absent;
  absent.file_ = file_;
  absent.redact_ = redact_;
  absent.line_ = line_;
  absent.key_ = key;
  return absent;
}

std::vector<Node> Node::Items() const {
  if (kind_ == Kind::kText || kind_ == Kind::kMap) return {*this};
  return children_;
}

absl::Status Node::AllowKeys(const std::vector<std::string>& keys, bool secret) const {
  if (kind_ != Kind::kMap) {
    return Wrong("give keys with values. The keys are: {}.", absl::StrJoin(keys, ", "));
  }
  for (const Node& child : children_) {
    if (std::ranges::count(keys, child.key_) > 0) continue;
    const std::string suggestion = Suggestion(keys, child.key_);
    Node unknown = child;
    if (secret && suggestion.empty()) unknown.key_ = key_;
    return unknown.Wrong("there is no such key here.{} The keys are: {}.", suggestion,
                         absl::StrJoin(keys, ", "));
  }
  return absl::OkStatus();
}

absl::StatusOr<std::string> Node::Text() const {
  switch (kind_) {
    case Kind::kText:
      return text_;
    case Kind::kAbsent:
      return Wrong("this key is missing. Add it.");
    case Kind::kEmpty:
      return Wrong("there is no value. Give one, in quotes if it has commas or is the word null.");
    default:
      return Wrong("give one value, in quotes if it has brackets or a colon.");
  }
}

absl::StatusOr<std::string> Node::TextOr(std::string fallback) const {
  if (given()) return Text();
  return fallback;
}

absl::StatusOr<bool> Node::FlagOr(bool fallback) const {
  if (!given()) return fallback;
  AKIN_ASSIGN_OR_RETURN(const std::string text, Text());
  if (bool flag = false; absl::SimpleAtob(text, &flag)) return flag;
  return Wrong("give true or false.");
}

absl::StatusOr<std::vector<std::string>> Node::Texts() const {
  std::vector<std::string> texts;
  for (const Node& item : Items()) {
    AKIN_ASSIGN_OR_RETURN(texts.emplace_back(), item.Text());
  }
  return texts;
}

absl::Status Node::Blame(const absl::Status& status) const {
  if (status.ok() || IsBlamed(status)) return status;

  absl::Status blamed =
      At(fmt::format("{}:{}", file_, line_), key_.empty() ? status : At(redact_(key_), status));
  blamed.SetPayload(kBlamed, absl::Cord());
  return blamed;
}

bool Node::IsBlamed(const absl::Status& status) { return status.GetPayload(kBlamed).has_value(); }

}  // namespace akin::yaml
