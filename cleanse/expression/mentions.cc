#include "cleanse/expression/mentions.h"

#include <algorithm>
#include <functional>
#include <utility>

#include "base/names.h"
#include "cleanse/expression/tokens.h"
#include "cleanse/run/parameters.h"

namespace akin::cleanse {
namespace {

using TextVisitor = std::function<void(const std::string& key, const std::string& text)>;

// The items of a list have no key of their own.
void ForEachText(const Node& node, const TextVisitor& visit, bool has_key = true) {
  if (node.kind() == Node::Kind::kText) visit(has_key ? node.key() : "", *node.Text());
  for (const Node& child : node.children()) {
    ForEachText(child, visit, node.kind() == Node::Kind::kMap);
  }
}

using Aliases = std::vector<std::pair<std::string, std::string>>;

// Adds the two names of each `a: b` and `a=b` that renames or copies a column.
void FindAliases(const Node& node, Aliases& aliases) {
  const bool names_columns =
      node.key() == "derive" || node.key() == "select" || node.key() == "rename";
  const bool is_map = node.kind() == Node::Kind::kMap;
  if (names_columns && node.kind() == Node::Kind::kText)
    aliases.push_back(SplitAlias(*node.Text()));
  for (const Node& child : node.children()) {
    FindAliases(child, aliases);
    if (!names_columns || !is_map || child.kind() != Node::Kind::kText) continue;
    if (node.key() == "select" && (child.key() == "drop" || child.key() == "rename")) continue;
    const std::string text = *child.Text();
    const std::vector<Token> tokens = Tokenize(text);
    if (!tokens[0].is_name()) continue;
    aliases.emplace_back(child.key(), tokens.size() == 2 ? tokens[0].Name() : text);
  }
}

}  // namespace

bool IsAmong(const std::vector<std::string>& names, const std::string& name) {
  return std::ranges::count(names, NameKey(name), NameKey) > 0;
}

std::vector<std::string> PossibleColumns(const Node& node) {
  std::vector<std::string> names;
  ForEachText(node, [&](const std::string& key, const std::string& text) {
    if (!key.empty()) names.push_back(key);
    if (!text.empty()) names.push_back(text);
    for (const Token& token : Tokenize(text)) {
      if (token.is_name()) names.push_back(token.Name());
    }
  });
  return names;
}

std::vector<std::string> MaskedColumns(const Node& node) {
  std::vector<std::string> names;
  ForEachText(node, [&](const std::string& /*key*/, const std::string& text) {
    const std::vector<Token> tokens = Tokenize(text);
    int depth = 0;  // Of parentheses, within the first argument of a mask.
    for (size_t i = 1; i < tokens.size(); ++i) {
      if (depth == 0) {
        depth = tokens[i].Is({"("}) && tokens[i - 1].Is({"MASK", "MASK_DIGITS"}) ? 1 : 0;
      } else if (tokens[i].is_name()) {
        names.push_back(tokens[i].Name());
      } else {
        depth += tokens[i].Is({"("}) - (tokens[i].Is({")"}) || (depth == 1 && tokens[i].Is({","})));
      }
    }
  });
  return names;
}

std::vector<std::string> WithAliases(std::vector<std::string> names, const Node& node) {
  Aliases aliases;
  FindAliases(node, aliases);
  for (size_t i = 0; i < names.size(); ++i) {
    const std::u32string known = NameKey(names[i]);
    for (const auto& [a, b] : aliases) {
      if (NameKey(a) == known && !IsAmong(names, b)) names.push_back(b);
      if (NameKey(b) == known && !IsAmong(names, a)) names.push_back(a);
    }
  }
  return names;
}

}  // namespace akin::cleanse
