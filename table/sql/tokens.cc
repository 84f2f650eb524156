#include "table/sql/tokens.h"

#include <algorithm>
#include <string>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"

namespace akin::sql {
namespace {

std::vector<std::string_view> SignificantTokens(std::string_view sql, Vendor vendor) {
  std::vector<std::string_view> tokens;
  while (!sql.empty()) {
    const std::string_view token = sql.substr(0, TokenLength(sql, vendor));
    sql.remove_prefix(token.size());
    if (absl::ascii_isspace(token[0]) || token.starts_with("--") || token.starts_with("/*")) {
      continue;
    }
    tokens.push_back(token);
  }
  return tokens;
}

bool IsNameToken(std::string_view token) {
  const bool quoted = token[0] == '"' || token[0] == '`' || token[0] == '[';
  return IsWordByte(token[0]) || (quoted && token.size() > 2);
}

// As the database stores it.
std::string StoredName(std::string_view token, Vendor vendor) {
  if (!IsWordByte(token[0])) {
    const std::string quote(1, token.back());
    return absl::StrReplaceAll(std::string(token.substr(1, token.size() - 2)),
                               {{quote + quote, quote}});
  }
  std::string name(token);
  if (vendor == Vendor::kPostgres) absl::AsciiStrToLower(&name);
  if (vendor == Vendor::kOracle) absl::AsciiStrToUpper(&name);
  return name;
}

// Reads a name with dots, and leaves `i` at its last token.
TableName ReadDottedName(const std::vector<std::string_view>& tokens, size_t& i, Vendor vendor) {
  TableName table{.name = StoredName(tokens[i], vendor)};
  while (i + 2 < tokens.size() && tokens[i + 1] == ".") {
    table.catalog = std::exchange(table.schema, std::exchange(table.name, ""));
    ++i;
    if (IsNameToken(tokens[i + 1])) table.name = StoredName(tokens[++i], vendor);
  }
  return table;
}

}  // namespace

bool IsWordByte(char byte) {
  return absl::ascii_isalnum(byte) || byte == '_' || byte == '$' || (byte & 0x80) != 0;
}

size_t TokenLength(std::string_view sql, Vendor vendor) {
  const auto through = [&](std::string_view end) {
    return std::min(sql.find(end, 2), sql.size() - end.size()) + end.size();
  };
  if (sql.starts_with("--")) return through("\n");
  if (sql.starts_with("/*")) return through("*/");
  const bool bracket = sql[0] == '[' && vendor != Vendor::kPostgres;
  if (!bracket && sql[0] != '"' && sql[0] != '\'' && sql[0] != '`') {
    return std::max<size_t>(1, std::ranges::find_if_not(sql, IsWordByte) - sql.begin());
  }
  const char quote = bracket ? ']' : sql[0];
  for (size_t i = 1; i + 1 < sql.size(); ++i) {
    const bool escape = sql[i] == '\\' && vendor == Vendor::kMariaDb && quote != '`';
    if (escape || (sql[i] == quote && sql[i + 1] == quote)) {
      ++i;
    } else if (sql[i] == quote) {
      return i + 1;
    }
  }
  return sql.size();
}

std::vector<Reference> ReferencesIn(std::string_view sql, Vendor vendor) {
  const std::vector<std::string_view> tokens = SignificantTokens(sql, vendor);
  std::vector<Reference> references;
  // For each level of parentheses, whether a comma there is followed by a table.
  std::vector<bool> in_from = {false};
  bool table_is_next = false;
  for (size_t i = 0; i < tokens.size(); ++i) {
    const std::string word = absl::AsciiStrToUpper(std::string(tokens[i]));
    const auto is = [&](auto... words) { return ((word == words) || ...); };
    if (is("(")) {
      in_from.push_back(table_is_next);
    } else if (is(")")) {
      if (in_from.size() > 1) in_from.pop_back();
      table_is_next = false;
    } else if (is(",")) {
      table_is_next = in_from.back();
    } else if (is("FROM", "JOIN", "STRAIGHT_JOIN", "APPLY", "TABLE", "CALL", "EXEC", "EXECUTE")) {
      in_from.back() = table_is_next = true;
    } else if (is("SELECT", "WHERE", "GROUP", "ORDER", "VALUES", ";")) {
      in_from.back() = table_is_next = false;
    } else if (IsNameToken(tokens[i]) && !is("ONLY", "LATERAL")) {
      TableName name = ReadDottedName(tokens, i, vendor);
      const bool is_call = i + 1 < tokens.size() && tokens[i + 1] == "(";
      if (table_is_next || is_call) references.push_back({std::move(name), table_is_next});
      table_is_next = false;
    }
  }
  return references;
}

}  // namespace akin::sql
