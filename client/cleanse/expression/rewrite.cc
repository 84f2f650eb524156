// This finds the expressions in a statement and parses those. All else, keywords and the names of
// tables alike, is copied: some of it after passing for an expression of one word.

#include "client/cleanse/expression/rewrite.h"

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "base/status.h"
#include "client/cleanse/expression/term.h"
#include "client/cleanse/expression/tokens.h"

namespace akin::cleanse {
namespace {

using enum Term::Kind;

constexpr int kEquality = 1;

// Of an operator with two operands, or else 0.
int Precedence(const Token& token) {
  if (token.Is({"||", "->", "->>"})) return 6;
  if (token.Is({"*", "/", "%"})) return 5;
  if (token.Is({"+", "-"})) return 4;
  if (token.Is({"&", "|", "<<", ">>"})) return 3;
  if (token.Is({"<", "<=", ">", ">="})) return 2;
  return token.Is({"=", "==", "<>", "!="}) ? kEquality : 0;
}

bool StartsExpression(const Token& token, bool follows_one) {
  if (token.kind == Token::Kind::kSymbol) return token.Is({"(", "-", "+", "~"});
  if (token.Is({"BY", "OFFSET"})) return !follows_one;  // They can also name a column.
  return !token.Is({"ALL", "AND", "AS", "DISTINCT", "FROM", "HAVING", "JOIN", "LIMIT", "ON", "OR",
                    "SELECT", "VALUES", "WHERE"});
}

class Parser {
 public:
  explicit Parser(std::vector<Token> tokens) : tokens_(std::move(tokens)) {}

  Rewritten Whole() {
    const std::vector<Term> parts = List();
    return {Joined(parts), parts.size() == 1 && parts[0].is_number(), std::move(aliases_)};
  }

 private:
  const Token& Peek(size_t ahead = 0) const {
    return tokens_[std::min(next_ + ahead, tokens_.size() - 1)];
  }

  std::string Take() {
    std::string text(Peek().text);
    next_ = std::min(next_ + 1, tokens_.size() - 1);
    return text;
  }

  bool Accept(std::string_view spelling) { return Peek().Is({spelling}) && !Take().empty(); }

  std::string_view Since(size_t start) const {
    if (next_ == start) return {};
    const std::string_view last = tokens_[next_ - 1].text;
    return {tokens_[start].text.data(), last.data() + last.size()};
  }

  Term From(size_t start, Term term) const {
    term.source = Since(start);
    return term;
  }

  // Parts with commas between, and the closing parenthesis.
  std::vector<Term> List() {
    std::vector<Term> parts;
    while (!Accept(")") && Peek().kind != Token::Kind::kEnd) {
      parts.push_back(Part(/*in_case=*/false));
      Accept(",");
    }
    return parts;
  }

  // Expressions and keywords, up to a comma or the like.
  Term Part(bool in_case) {
    const size_t start = next_;
    Term part;
    Term last;
    bool follows_expression = false;
    while (Peek().kind != Token::Kind::kEnd && !Peek().Is({",", ")"})) {
      if (in_case && Peek().Is({"WHEN", "THEN", "ELSE"})) break;
      if (in_case && follows_expression && Peek().Is({"END"})) break;  // Or it names a column.
      if (Peek().Is({"AS"}) && Peek(1).is_name()) {
        aliases_.try_emplace(Peek(1).Name(), true).first->second &= last.is_number();
      }
      follows_expression = StartsExpression(Peek(), follows_expression);
      last = follows_expression ? Expression(kEquality) : Term{Take()};
      part = part.sql.empty() ? last : Term{fmt::format("{} {}", part.sql, last.sql)};
    }
    return From(start, part);
  }

  // As far as its operators have at least this precedence.
  Term Expression(int least) {
    const size_t start = next_;
    Term left = Unary();
    while (true) {
      if (const int precedence = Precedence(Peek()); precedence >= least) {
        const std::string op = Take();
        const Term right = Expression(precedence + 1);
        left = From(start, Binary(left, op, right, Since(start)));
        continue;
      }
      const size_t before = next_;
      if (least == kEquality) left = From(start, Predicate(left, start));
      if (next_ == before) return left;
    }
  }

  // An operator of words, if one follows `left`.
  Term Predicate(const Term& left, size_t start) {
    if (Peek().Is({"IS"})) {
      std::string op = Take();
      while (Peek().Is({"NOT", "DISTINCT", "FROM"})) op = fmt::format("{} {}", op, Take());
      return Is(left, op, Expression(kEquality + 1));
    }
    if (Peek().Is({"ISNULL", "NOTNULL"})) return {fmt::format("{} {}", left.sql, Take())};
    if (Peek().Is({"NOT"}) && Peek(1).Is({"BETWEEN", "GLOB", "IN", "LIKE", "NULL"})) {
      Take();
      if (Accept("NULL")) return {left.sql + " NOTNULL"};
      return {fmt::format("(NOT {})", Predicate(left, start).sql)};
    }
    if (Peek().Is({"IN"}) && Peek(1).Is({"("})) {
      next_ += 2;
      return In(left, List());
    }
    if (!Peek().Is({"BETWEEN", "ESCAPE", "GLOB", "IN", "LIKE"})) return left;
    const bool between = Peek().Is({"BETWEEN"});
    const std::string op = Take();
    const Term right = Expression(kEquality + 1);
    if (between && Accept("AND")) {  // If not, this is the frame of a window.
      const Term high = Expression(kEquality + 1);
      return Between(left, right, high, Since(start));
    }
    const Term plain{fmt::format("{} {} {}", left.sql, op, right.sql)};
    return Peek().Is({"ESCAPE"}) ? Predicate(plain, start) : plain;
  }

  Term Unary() {
    const size_t start = next_;
    if (Accept("NOT")) return From(start, {fmt::format("NOT {}", Expression(kEquality).sql)});
    if (Peek().Is({"-", "+", "~"})) {
      const std::string sign = Take();
      return From(start, {fmt::format("{} {}", sign, AsNumber(Unary())), kNumber});
    }
    Term term = Primary();
    while (Accept("COLLATE")) term = {fmt::format("{} COLLATE {}", term.sql, Take()), kVerbatim};
    return From(start, term);
  }

  Term Primary() {
    if (Accept("CASE")) return CaseBody();
    if (Accept("(")) {
      const bool query = Peek().Is({"SELECT", "VALUES", "WITH"});
      const std::vector<Term> parts = List();
      Term group = parts.size() == 1 ? parts[0] : Term{.kind = kVerbatim};
      if (query && parts.size() > 1) group.kind = kUnknown;
      group.sql = fmt::format("({})", Joined(parts));
      return group;
    }
    const Token first = Peek();
    if (first.kind == Token::Kind::kNumber) return {Take(), kNumber};
    if (first.kind == Token::Kind::kText) return {Take(), kLiteralText};
    if (!first.is_name()) return {Take()};
    if (first.kind == Token::Kind::kWord && Peek(1).Is({"("})) return Function();
    if (first.Is({"TRUE", "FALSE"})) return {Take()};
    std::string name = Take();
    while (Accept(".")) name = fmt::format("{}.{}", name, Take());
    const auto alias = aliases_.find(tokens_[next_ - 1].Name());
    return {name, alias != aliases_.end() && alias->second ? kUnknown : kColumn};
  }

  Term CaseBody() {
    const Term subject = Part(/*in_case=*/true);
    std::vector<Term> whens;
    std::vector<Term> thens;
    while (Accept("WHEN")) {
      whens.push_back(Part(/*in_case=*/true));
      Accept("THEN");
      thens.push_back(Part(/*in_case=*/true));
    }
    const Term otherwise = Accept("ELSE") ? Part(/*in_case=*/true) : Term();
    Accept("END");
    return Case(subject, whens, thens, otherwise);
  }

  Term Function() {
    const size_t start = next_;
    const std::string name = absl::AsciiStrToLower(Take());
    Accept("(");
    const std::string distinct = Peek().Is({"DISTINCT", "ALL"}) ? Take() : "";
    const std::vector<Term> arguments = List();
    Term call = Call(name, distinct, arguments, Since(start));
    if (name == "cast" && tokens_[next_ - 2].Is({"INT", "INTEGER", "REAL", "FLOAT", "NUMERIC"})) {
      call.kind = kNumber;
    }
    while (Peek().Is({"OVER"}) || (Peek().Is({"FILTER"}) && Peek(1).Is({"("}))) {
      const std::string clause = Take();
      call.sql += fmt::format(" {} {}", clause, Primary().sql);
    }
    return call;
  }

  const std::vector<Token> tokens_;
  size_t next_ = 0;
  std::map<std::string, bool> aliases_;
};

bool LosesDigits(const Token& token) {
  const std::string digits(token.text);
  if (token.kind != Token::Kind::kNumber || !std::ranges::all_of(digits, absl::ascii_isdigit)) {
    return false;
  }
  int64_t value = 0;
  return !absl::SimpleAtoi(digits, &value) || std::to_string(value) != digits;
}

}  // namespace

absl::StatusOr<Rewritten> Rewrite(std::string_view sql) {
  std::vector<Token> tokens = Tokenize(sql);
  if (const auto lossy = std::ranges::find_if(tokens, LosesDigits); lossy != tokens.end()) {
    return Invalid("as a number, {} would lose digits. If it is text, put it in single quotes.",
                   lossy->text);
  }
  return Parser(std::move(tokens)).Whole();
}

}  // namespace akin::cleanse
