// This finds the expressions in a statement and parses those. All else, keywords and the names of
// tables alike, is copied: some of it after passing for an expression of one word.

#include "cleanse/expression/rewrite.h"

#include <algorithm>
#include <cstdint>
#include <set>
#include <span>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "base/status.h"
#include "cleanse/expression/functions.h"
#include "cleanse/expression/term.h"
#include "cleanse/expression/tokens.h"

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

// What the parts of a UNION or the like put in each of its columns.
class CompoundColumns {
 public:
  void StartPart() { position_ = 0; }

  // A * stands for any number of columns of cells.
  void AddStar() { has_star_ = true; }

  // Gives whether the column of `term` may have both cells and computed numbers.
  bool Add(const Term& term) {
    if (term.sql.ends_with(".*")) AddStar();
    if (term.may_be_number()) numbers_.insert(position_);
    if (term.may_be_cell()) cells_.insert(position_);
    return IsMixed(position_++);
  }

  bool AnyIsMixed() const {
    return std::ranges::any_of(numbers_, [&](size_t position) { return IsMixed(position); });
  }

 private:
  bool IsMixed(size_t position) const {
    return numbers_.contains(position) && (has_star_ || cells_.contains(position));
  }

  size_t position_ = 0;
  bool has_star_ = false;
  std::set<size_t> numbers_;
  std::set<size_t> cells_;
};

class Parser {
 public:
  explicit Parser(std::vector<Token> tokens) : tokens_(std::move(tokens)) {}

  absl::StatusOr<Rewritten> Parse() {
    const std::vector<Term> parts = List();
    AKIN_RETURN_IF_ERROR(error_);
    return Rewritten{Joined(parts), parts.size() == 1 && parts[0].is_number(), std::move(aliases_)};
  }

 private:
  enum class Clause : uint8_t { kOther, kSelect, kGroupBy, kOrderBy };

  // Where a part is, which says what ends it and what its expressions are for.
  struct Context {
    bool in_case = false;
    bool in_cast = false;
    bool in_query = false;
    // The query has a UNION or the like.
    bool is_compound = false;
    // Its results leave SQLite, and become text in any case.
    bool is_outermost = false;
    Clause clause = Clause::kOther;
    CompoundColumns columns;
  };

  bool AtQuery() const { return Peek().Is({"SELECT", "VALUES", "WITH"}); }

  bool AtCompound() const {
    int open = 0;
    for (size_t i = 0; open >= 0 && Peek(i).kind != Token::Kind::kEnd; ++i) {
      if (open == 0 && Peek(i).Is({"EXCEPT", "INTERSECT", "UNION"})) return true;
      open += Peek(i).Is({"("}) - Peek(i).Is({")"});
    }
    return false;
  }

  // The SQL of one of the terms that a clause lists.
  static std::string ListItemSql(const Term& term, Context& context) {
    // A subquery keeps its numbers exact, except in a column that also has cells.
    const bool joins_cells =
        context.is_compound && context.clause == Clause::kSelect && context.columns.Add(term);
    std::string result = context.is_outermost || term.is_mixed || joins_cells
                             ? AsCell(term, context.is_compound)
                             : term.sql;
    if (context.clause == Clause::kSelect) return result;
    if (context.clause == Clause::kGroupBy) return AsCell(term);
    // A compound is ordered only by what it selects, in the same words.
    const bool repeats = context.is_compound && term.kind != kVerbatim && !term.is_one_token();
    return repeats ? result + " COLLATE akin_order" : AsSortKey(term, !context.in_query);
  }

  // Whether a term of a list comes next.
  static bool UpdateClause(const Token& last, const Token& token, Clause& clause) {
    if (token.Is({"SELECT"})) clause = Clause::kSelect;
    if (token.Is({"BY"}) && last.Is({"GROUP"})) clause = Clause::kGroupBy;
    if (token.Is({"BY"}) && last.Is({"ORDER"})) clause = Clause::kOrderBy;
    if (token.Is({"EXCEPT", "FROM", "GROUP", "HAVING", "INTERSECT", "LIMIT", "ORDER", "UNION",
                  "WHERE", "WINDOW"})) {
      clause = Clause::kOther;
    }
    return clause != Clause::kOther && token.Is({"ALL", "BY", "DISTINCT", "SELECT"});
  }

  void NoteAlias(const std::string& name, const Term& term) {
    aliases_.try_emplace(name, true).first->second &= term.is_number();
    if (term.is_number()) kinds_.try_emplace(name, kUnknown);
    if (term.kind == kVerbatim) kinds_[name] = kVerbatim;
  }

  const Token& Peek(size_t ahead = 0) const {
    return tokens_[std::min(next_ + ahead, tokens_.size() - 1)];
  }

  std::string Take() {
    std::string text(Peek().text);
    next_ = std::min(next_ + 1, tokens_.size() - 1);
    return text;
  }

  bool Accept(std::string_view spelling) { return Peek().Is({spelling}) && !Take().empty(); }

  std::string_view SourceSince(size_t start) const {
    if (next_ == start) return {};
    return {tokens_[start].text.begin(), tokens_[next_ - 1].text.end()};
  }

  // BETWEEN and some functions repeat an operand, so each that is nested doubles the SQL.
  Term WithSource(size_t start, Term term) {
    constexpr size_t kMostGrowth = 1000;
    term.source = SourceSince(start);
    if (term.sql.size() > kMostGrowth * (term.source.size() + 1)) {
      error_.Update(Invalid("this is nested too deeply. Compute a part of it in an earlier step."));
    }
    if (!error_.ok()) term.sql = "NULL";
    return term;
  }

  // Parts with commas between, and the closing parenthesis.
  std::vector<Term> List() {
    const size_t start = next_;
    Context context{.in_query = AtQuery(),
                    .is_compound = AtQuery() && AtCompound(),
                    .is_outermost = next_ == 0};
    std::vector<Term> parts = Parts(context);
    if (context.is_outermost || !context.columns.AnyIsMixed()) return parts;
    next_ = start;  // Only now is it known which columns of the first SELECT must become text.
    context.clause = Clause::kOther;
    return Parts(context);
  }

  std::vector<Term> Parts(Context& context) {
    std::vector<Term> parts;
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
    bool is_listed = context.clause != Clause::kOther;
    while (true) {
      const Item last = items.empty() ? Item() : items.back();
      if (EndsPart(context, last.is_expression)) return WithSource(start, Assemble(items));
      Item item;
      item.first = Peek();
      item.is_expression =
          StartsExpression(Peek(), last.is_expression) && !Peek(1).Is({"MATERIALIZED"});
      const bool lists_next =
          UpdateClause(last.first, item.first, context.clause) && !item.is_expression;
      if (item.first.Is({"SELECT"})) context.columns.StartPart();
      if (is_listed && context.is_compound && item.first.Is({"*"})) context.columns.AddStar();
      if (Peek().Is({"AS"}) && Peek(1).is_name()) NoteAlias(Peek(1).Name(), last.term);
      if (context.clause == Clause::kSelect && last.is_expression && item.is_expression) {
        NoteAlias(Peek().Name(), last.term);
      }
      item.term = item.is_expression ? Expression(kEquality) : Term{Take()};
      if (is_listed && item.is_expression && !Peek().Is({"AND", "OR"})) {
        item.term.sql = ListItemSql(item.term, context);
        // A column of the result keeps its name, for ORDER BY.
        if (context.clause == Clause::kSelect && item.term.kind == kUnknown &&
            item.term.is_one_token() && Peek().Is({",", "FROM"})) {
          item.term.sql += fmt::format(" AS {}", Quoted(item.first.Name(), '"'));
        }
      }
      is_listed = lists_next;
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
          error_.Update(Invalid("|| joins text. To join two conditions, write OR."));
        }
        left = WithSource(start, Binary(left, op, right, SourceSince(start)));
        continue;
      }
      const size_t before = next_;
      if (least == kEquality) left = WithSource(start, Predicate(left, start));
      if (next_ == before) return left;
      left = WithSource(start, Collated(left));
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
      return AtQuery() ? InQuery(left, Joined(List())) : In(left, List());
    }
    if (!Peek().Is({"BETWEEN", "ESCAPE", "GLOB", "IN", "LIKE"})) return left;
    const bool between = Peek().Is({"BETWEEN"});
    const std::string op = Take();
    const Term right = Expression(between ? kEquality : kEquality + 1);
    if (between && Accept("AND")) {  // If not, this is the frame of a window.
      const Term high = Expression(kEquality + 1);
      return Between(left, right, high, SourceSince(start));
    }
    const Term plain{fmt::format("{} {} {}", left.sql, op, right.sql), kCondition};
    return Peek().Is({"ESCAPE"}) ? Predicate(plain, start) : plain;
  }

  Term Unary() {
    const size_t start = next_;
    if (Accept("NOT"))
      return WithSource(start, {fmt::format("NOT {}", AsTruth(Expression(kEquality))), kCondition});
    if (Peek().Is({"-", "+", "~"})) {
      const std::string sign = Take();
      return WithSource(start, {fmt::format("{} {}", sign, AsNumber(Unary())), kNumber});
    }
    return WithSource(start, Collated(Primary()));
  }

  // With any COLLATE that follows it.
  Term Collated(Term term) {
    while (Accept("COLLATE")) term = {fmt::format("{} COLLATE {}", term.sql, Take()), kVerbatim};
    return term;
  }

  Term Primary() {
    if (Accept("CASE")) return CaseBody();
    if (Accept("(")) {
      const bool query = AtQuery();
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
    const auto known = kinds_.find(tokens_[next_ - 1].Name());
    return {name, known == kinds_.end() ? kColumn : known->second};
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
    const std::string type(SourceSince(start));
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
    Term call = Call(name, distinct, arguments, SourceSince(start));
    if (name == "json_each" || name == "json_tree")
      kinds_.insert({{"key", kUnknown}, {"value", kUnknown}});
    if (name == "reformat_date") CheckLiteralFormats(arguments);
    while (Peek().Is({"OVER"}) || (Peek().Is({"FILTER"}) && Peek(1).Is({"("}))) {
      const std::string clause = Take();
      call.sql += fmt::format(" {} {}", clause, Primary().sql);
    }
    return call;
  }

  void CheckLiteralFormats(std::span<const Term> arguments) {
    if (arguments.size() > 1 && arguments[1].kind == kLiteralText) {
      error_.Update(CheckFormatToRead(arguments[1].sql, arguments.size() > 3));
    }
    if (arguments.size() > 2 && arguments[2].kind == kLiteralText) {
      error_.Update(CheckFormatToWrite(arguments[2].sql));
    }
    const auto is_literal = [](const Term& term) { return term.kind == kLiteralText; };
    if (arguments.size() > 1 && is_literal(arguments[1]) &&
        (arguments.size() == 2 || is_literal(arguments[2]))) {
      const std::string_view to =
          arguments.size() == 2 ? kIsoDateFormat : std::string_view(arguments[2].sql);
      error_.Update(CheckNothingIsInvented(arguments[1].sql, to));
    }
  }

  const std::vector<Token> tokens_;
  size_t next_ = 0;
  std::map<std::string, bool> aliases_;
  // The names that may not stand for plain cells.
  std::map<std::string, Term::Kind> kinds_;
  absl::Status error_;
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
  return Parser(std::move(tokens)).Parse();
}

}  // namespace akin::cleanse
