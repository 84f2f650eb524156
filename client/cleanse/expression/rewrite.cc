// This finds the expressions in a statement and parses those. All else, keywords and the names of
// tables alike, is copied: some of it after passing for an expression of one word.

#include "client/cleanse/expression/rewrite.h"

#include <algorithm>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "base/status.h"
#include "client/cleanse/expression/functions.h"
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

// An expression, or a keyword between two.
struct Item {
  Term term;
  Token first;
  bool is_expression = false;
};

// Whether item `i` is an AND or an OR between conditions, and not the AND of a window's frame.
bool JoinsConditions(std::span<const Item> items, size_t i) {
  return i > 0 && i < items.size() && items[i].first.Is({"AND", "OR"}) &&
         !items[i - 1].first.Is({"FOLLOWING", "PRECEDING", "ROW"});
}

Term Assemble(std::span<const Item> items) {
  if (items.size() == 1) return items[0].term;
  Term whole{.kind = JoinsConditions(items, 1) ? kCondition : kUnknown};
  for (size_t i = 0; i < items.size(); ++i) {
    const Term& term = items[i].term;
    const bool is_condition =
        items[i].is_expression && (JoinsConditions(items, i + 1) || JoinsConditions(items, i - 1) ||
                                   (i > 0 && items[i - 1].first.Is({"HAVING", "ON", "WHERE"})));
    whole.sql.append(i > 0 ? " " : "").append(is_condition ? AsTruth(term) : term.sql);
    if (whole.kind == kCondition && !term.limited.empty()) whole.limited = term.limited;
  }
  return whole;
}

class Parser {
 public:
  explicit Parser(std::vector<Token> tokens) : tokens_(std::move(tokens)) {}

  absl::StatusOr<Rewritten> Whole() {
    const std::vector<Term> parts = List();
    AKIN_RETURN_IF_ERROR(mistake_);
    return Rewritten{Joined(parts), parts.size() == 1 && parts[0].is_number(), std::move(aliases_)};
  }

 private:
  // Where a part is, which says what ends it and what its expressions are for.
  struct Context {
    bool in_case = false;
    bool in_cast = false;
    bool in_query = false;
    // After ORDER BY, for as many parts as that has.
    bool ordering = false;
  };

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
    Context context{.in_query = Peek().Is({"SELECT", "VALUES", "WITH"})};
    while (!Accept(")") && Peek().kind != Token::Kind::kEnd) {
      parts.push_back(Part(context));
      Accept(",");
    }
    return parts;
  }

  bool EndsPart(const Context& context, bool follows_expression) const {
    if (Peek().kind == Token::Kind::kEnd || Peek().Is({",", ")"})) return true;
    if (context.in_cast) return Peek().Is({"AS"});
    // END can also name a column.
    return context.in_case &&
           (Peek().Is({"WHEN", "THEN", "ELSE"}) || (follows_expression && Peek().Is({"END"})));
  }

  // Expressions and keywords, up to a comma or the like.
  Term Part(Context& context) {
    const size_t start = next_;
    std::vector<Item> items;
    bool is_sort_key = context.ordering;
    while (true) {
      const Item last = items.empty() ? Item() : items.back();
      if (EndsPart(context, last.is_expression)) return From(start, Assemble(items));
      if (Peek().Is({"AS"}) && Peek(1).is_name()) {
        aliases_.try_emplace(Peek(1).Name(), true).first->second &= last.term.is_number();
      }
      Item item;
      item.first = Peek();
      item.is_expression = StartsExpression(Peek(), last.is_expression);
      item.term = item.is_expression ? Expression(kEquality) : Term{Take()};
      if (is_sort_key && !Peek().Is({"AND", "OR"})) {
        item.term.sql = AsSortKey(item.term, /*in_window=*/!context.in_query);
      }
      is_sort_key = item.first.Is({"BY"}) && last.first.Is({"ORDER"});
      context.ordering = is_sort_key || (context.ordering && !item.first.Is({"LIMIT"}));
      items.push_back(std::move(item));
    }
  }

  // As far as its operators have at least this precedence.
  Term Expression(int least) {
    const size_t start = next_;
    Term left = Unary();
    while (true) {
      if (const int precedence = Precedence(Peek()); precedence >= least) {
        const std::string op = Take();
        const Term right = Expression(precedence + 1);
        if (left.kind == kCondition && left.source.back() != ')' &&
            left.source.find("||") != std::string_view::npos) {
          mistake_.Update(Invalid("|| joins text. To join two conditions, write OR."));
        }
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
    if (Peek().Is({"ISNULL", "NOTNULL"}))
      return {fmt::format("{} {}", left.sql, Take()), kCondition};
    if (Peek().Is({"NOT"}) && Peek(1).Is({"BETWEEN", "GLOB", "IN", "LIKE", "NULL"})) {
      Take();
      if (Accept("NULL")) return {left.sql + " NOTNULL", kCondition};
      return {fmt::format("(NOT {})", Predicate(left, start).sql), kCondition};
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
    const Term plain{fmt::format("{} {} {}", left.sql, op, right.sql), kCondition};
    return Peek().Is({"ESCAPE"}) ? Predicate(plain, start) : plain;
  }

  Term Unary() {
    const size_t start = next_;
    if (Accept("NOT"))
      return From(start, {fmt::format("NOT {}", AsTruth(Expression(kEquality))), kCondition});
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
    if (first.Is({"CAST"}) && Peek(1).Is({"("})) return CastBody();
    if (first.kind == Token::Kind::kWord && Peek(1).Is({"("})) return Function();
    if (first.Is({"TRUE", "FALSE"})) return {Take(), kLiteralTruth};
    std::string name = Take();
    while (Accept(".")) name = fmt::format("{}.{}", name, Take());
    const auto alias = aliases_.find(tokens_[next_ - 1].Name());
    return {name, alias != aliases_.end() && alias->second ? kUnknown : kColumn};
  }

  Term CastBody() {
    next_ += 2;
    Context context{.in_cast = true};
    const Term value = Part(context);
    Accept("AS");
    const size_t start = next_;
    for (int open = 0; Peek().kind != Token::Kind::kEnd && (open > 0 || !Peek().Is({")"}));
         Take()) {
      open += Peek().Is({"("}) - Peek().Is({")"});
    }
    const std::string type(Since(start));
    Accept(")");
    return Cast(value, type);
  }

  Term CaseBody() {
    Context context{.in_case = true};
    const Term subject = Part(context);
    std::vector<Term> whens;
    std::vector<Term> thens;
    while (Accept("WHEN")) {
      whens.push_back(Part(context));
      Accept("THEN");
      thens.push_back(Part(context));
    }
    const Term otherwise = Accept("ELSE") ? Part(context) : Term();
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
    if (name == "reformat_date") CheckLiteralFormats(arguments);
    while (Peek().Is({"OVER"}) || (Peek().Is({"FILTER"}) && Peek(1).Is({"("}))) {
      const std::string clause = Take();
      call.sql += fmt::format(" {} {}", clause, Primary().sql);
    }
    return call;
  }

  void CheckLiteralFormats(std::span<const Term> arguments) {
    if (arguments.size() > 1 && arguments[1].kind == kLiteralText) {
      mistake_.Update(CheckFormatToRead(arguments[1].sql));
    }
    if (arguments.size() > 2 && arguments[2].kind == kLiteralText) {
      mistake_.Update(CheckFormatToWrite(arguments[2].sql));
    }
  }

  const std::vector<Token> tokens_;
  size_t next_ = 0;
  std::map<std::string, bool> aliases_;
  absl::Status mistake_;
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
