#include "cleanse/expression/tokens.h"

#include <algorithm>

#include "absl/strings/ascii.h"

namespace akin::cleanse {
namespace {

bool IsWordByte(char c) {
  return absl::ascii_isalnum(c) || c == '_' || c == '$' || !absl::ascii_isascii(c);
}

// The length of `sql` up to and with the first `end` from `start` on, or all of it.
size_t Through(std::string_view sql, std::string_view end, size_t start) {
  const size_t at = sql.find(end, start);
  return at == std::string_view::npos ? sql.size() : at + end.size();
}

size_t QuotedLength(std::string_view sql) {
  size_t length = 0;
  // A doubled quote looks like two quoted parts side by side.
  while (length < sql.size() && sql[length] == sql[0]) {
    length = Through(sql, sql.substr(0, 1), length + 1);
  }
  return length;
}

size_t NumberLength(std::string_view sql) {
  const bool hex = sql.starts_with("0x") || sql.starts_with("0X");
  size_t length = 1;
  for (; length < sql.size(); ++length) {
    const char c = sql[length];
    const bool sign = (c == '+' || c == '-') && absl::ascii_tolower(sql[length - 1]) == 'e' && !hex;
    if (!IsWordByte(c) && c != '.' && !sign) break;
  }
  return length;
}

Token First(std::string_view sql) {
  const char c = sql[0];
  const char next = sql.size() > 1 ? sql[1] : '\0';
  if (c == '\'') return {Token::Kind::kText, sql.substr(0, QuotedLength(sql))};
  if (c == '"' || c == '`') return {Token::Kind::kQuotedName, sql.substr(0, QuotedLength(sql))};
  if (c == '[') return {Token::Kind::kQuotedName, sql.substr(0, Through(sql, "]", 1))};
  if ((c == 'x' || c == 'X') && next == '\'')
    return {Token::Kind::kBlob, sql.substr(0, Through(sql, "'", 2))};
  if (absl::ascii_isdigit(c == '.' ? next : c))
    return {Token::Kind::kNumber, sql.substr(0, NumberLength(sql))};
  if (IsWordByte(c)) {
    return {Token::Kind::kWord,
            sql.substr(0, std::ranges::find_if_not(sql, IsWordByte) - sql.begin())};
  }
  for (const std::string_view symbol :
       {"->>", "->", "||", "<<", ">>", "<=", ">=", "<>", "!=", "=="}) {
    if (sql.starts_with(symbol)) return {Token::Kind::kSymbol, sql.substr(0, symbol.size())};
  }
  return {Token::Kind::kSymbol, sql.substr(0, 1)};
}

}  // namespace

bool Token::Is(std::initializer_list<std::string_view> spellings) const {
  return std::ranges::any_of(spellings, [&](std::string_view spelling) {
    return std::ranges::equal(text, spelling, {}, absl::ascii_toupper, absl::ascii_toupper);
  });
}

std::string Token::Name() const {
  if (kind != Token::Kind::kQuotedName) return std::string(text);
  std::string name;
  for (size_t i = 1; i + 1 < text.size(); ++i) {
    name += text[i];
    if (text[i] == text.back()) ++i;
  }
  return name;
}

std::vector<Token> Tokenize(std::string_view sql) {
  std::vector<Token> tokens;
  while (!sql.empty()) {
    if (absl::ascii_isspace(sql[0])) {
      sql.remove_prefix(1);
    } else if (sql.starts_with("--") || sql.starts_with("/*")) {
      sql.remove_prefix(Through(sql, sql[0] == '-' ? "\n" : "*/", 2));
    } else {
      sql.remove_prefix(tokens.emplace_back(First(sql)).text.size());
    }
  }
  tokens.push_back({Token::Kind::kEnd, sql});
  return tokens;
}

std::string Quoted(std::string_view text, char quote) {
  std::string quoted(1, quote);
  for (const char c : text) quoted.append(c == quote ? 2 : 1, c);
  return quoted += quote;
}

}  // namespace akin::cleanse
