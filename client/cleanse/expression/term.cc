#include "client/cleanse/expression/term.h"

#include <algorithm>
#include <set>
#include <vector>

#include "absl/strings/str_join.h"
#include "client/cleanse/expression/tokens.h"
#include "fmt/core.h"

namespace akin::cleanse {
namespace {

using enum Term::Kind;
using Names = std::set<std::string_view>;

const Names kTakeNumbers = {"abs",  "avg",   "ceil", "ceiling", "exp",  "floor", "ln",
                            "log",  "log10", "log2", "mod",     "pow",  "power", "round",
                            "sign", "sqrt",  "sum",  "total",   "trunc"};
const Names kGiveNumbers = {"count",  "cume_dist", "dense_rank", "instr",
                            "length", "ntile",     "number",     "percent_rank",
                            "random", "rank",      "row_number", "unicode"};
const Names kTakeDates = {"date", "datetime", "julianday", "strftime", "time", "unixepoch"};

std::string Label(std::string_view source) { return Quoted(source, '\''); }

// A number if it spells one, and otherwise as it is, so that it equals no number.
std::string IfNumber(const Term& term) {
  return term.is_number() ? term.sql : fmt::format("akin_if_number({})", term.sql);
}

std::string AsText(const Term& term) {
  const bool plain = term.kind == kLiteralText || term.kind == kVerbatim;
  return plain ? term.sql : fmt::format("akin_text({})", term.sql);
}

std::string Filled(const Term& term) {
  return fmt::format("akin_number(akin_filled({0}, {1}), {1})", term.sql, Label(term.source));
}

std::string Equal(const Term& left, const Term& right) {
  return fmt::format("akin_equal({}, {})", left.sql, right.sql);
}

Term Ordered(const Term& left, std::string_view op, const Term& right, std::string_view source) {
  if (left.is_number() || right.is_number()) {
    Term term{fmt::format("({} {} {})", AsNumber(left), op, AsNumber(right))};
    term.strict_sql = op[0] == '<' ? fmt::format("({} {} {})", Filled(left), op, AsNumber(right))
                                   : fmt::format("({} {} {})", AsNumber(left), op, Filled(right));
    return term;
  }
  const bool literal = left.kind == kLiteralText || right.kind == kLiteralText;
  return {fmt::format("(akin_compare{}({}, {}, {}) {} 0)", literal ? "_text" : "", left.sql,
                      right.sql, Label(source), op)};
}

// IN and CASE evaluate their subject once, which matters if it has random() in it. That is kept
// unless the subject must be taken for a number with some items and for text with others.
enum class Sides : uint8_t { kAsTheyAre, kNumbers, kMixed };

Sides Classify(const Term& subject, std::span<const Term> items) {
  if (subject.kind == kVerbatim || items.empty()) return Sides::kAsTheyAre;
  if (subject.is_number() || std::ranges::all_of(items, &Term::is_number)) return Sides::kNumbers;
  return std::ranges::any_of(items, &Term::is_number) ? Sides::kMixed : Sides::kAsTheyAre;
}

std::string JoinedAs(std::span<const Term> terms, const char* between, const auto& convert) {
  return absl::StrJoin(terms, between,
                       [&](std::string* out, const Term& term) { *out += convert(term); });
}

}  // namespace

std::string Joined(std::span<const Term> terms) {
  return JoinedAs(terms, ", ", [](const Term& term) { return term.sql; });
}

std::string AsNumber(const Term& term) {
  if (term.is_number()) return term.sql;
  return fmt::format("akin_number({}, {})", term.sql, Label(term.source));
}

Term Binary(const Term& left, std::string_view op, const Term& right, std::string_view source) {
  const bool verbatim = left.kind == kVerbatim || right.kind == kVerbatim;
  const bool equality = op == "=" || op == "==" || op == "<>" || op == "!=";
  const bool ordering = op == "<" || op == "<=" || op == ">" || op == ">=";
  if (op == "||") {
    return {fmt::format("{} || {}", AsText(left), AsText(right)), verbatim ? kVerbatim : kUnknown};
  }
  if (!equality && !ordering && !op.starts_with("->")) {
    return {fmt::format("{} {} {}", AsNumber(left), op, AsNumber(right)), kNumber};
  }
  if (ordering && !verbatim) return Ordered(left, op, right, source);
  // SQLite builds an index for a join only if it sees the columns.
  if (equality && !verbatim && (left.kind != kColumn || right.kind != kColumn)) {
    return {fmt::format("({} {} 1)", Equal(left, right), op)};
  }
  return {fmt::format("{} {} {}", left.sql, op, right.sql)};
}

Term Is(const Term& left, const std::string& op, const Term& right) {
  if (!right.is_number()) return {fmt::format("{} {} {}", left.sql, op, right.sql)};
  return {fmt::format("{} {} {}", IfNumber(left), op, right.sql)};
}

Term Between(const Term& value, const Term& low, const Term& high, std::string_view source) {
  if (value.kind == kVerbatim) {
    return {fmt::format("({} BETWEEN {} AND {})", value.sql, low.sql, high.sql)};
  }
  if (!value.is_number() && !low.is_number() && !high.is_number()) {
    return {fmt::format("({} AND {})", Ordered(value, ">=", low, source).sql,
                        Ordered(value, "<=", high, source).sql)};
  }
  const std::string bounds = fmt::format("BETWEEN {} AND {}", AsNumber(low), AsNumber(high));
  return {.sql = fmt::format("({} {})", AsNumber(value), bounds),
          .strict_sql = fmt::format("({} {})", Filled(value), bounds)};
}

Term In(const Term& value, std::span<const Term> items) {
  const Sides sides = Classify(value, items);
  if (sides == Sides::kAsTheyAre) return {fmt::format("({} IN ({}))", value.sql, Joined(items))};
  if (sides == Sides::kNumbers) {
    return {fmt::format("({} IN ({}))", IfNumber(value), JoinedAs(items, ", ", IfNumber))};
  }
  std::vector<Term> numbers;
  std::vector<Term> others;
  for (const Term& item : items) (item.is_number() ? numbers : others).push_back(item);
  return {fmt::format("({} OR {})", In(value, numbers).sql, In(value, others).sql)};
}

Term Case(const Term& subject, std::span<const Term> whens, std::span<const Term> thens,
          const Term& otherwise) {
  const Sides sides = subject.sql.empty() ? Sides::kAsTheyAre : Classify(subject, whens);
  std::string sql = "CASE ";
  if (sides != Sides::kMixed) sql += sides == Sides::kNumbers ? IfNumber(subject) : subject.sql;
  for (const Term& when : whens) {
    std::string condition = when.sql;
    if (sides == Sides::kNumbers) condition = IfNumber(when);
    if (sides == Sides::kMixed) condition = Equal(subject, when);
    // After rising bands, ELSE is the top band, and an empty cell must not slip into it.
    if (&when == &whens.back() && !otherwise.sql.empty() && !when.strict_sql.empty()) {
      condition = when.strict_sql;
    }
    sql += fmt::format(" WHEN {} THEN {}", condition, thens[&when - whens.data()].sql);
  }
  if (!otherwise.sql.empty()) sql += " ELSE " + otherwise.sql;
  const bool number = std::ranges::all_of(thens, &Term::is_number) &&
                      (otherwise.sql.empty() || otherwise.is_number());
  return {sql + " END", number ? kNumber : kUnknown};
}

Term Call(const std::string& name, std::string_view distinct, std::span<const Term> arguments,
          std::string_view source) {
  if (kTakeNumbers.contains(name)) {
    return {fmt::format("{}({} {})", name, distinct, JoinedAs(arguments, ", ", AsNumber)), kNumber};
  }
  const std::string all = Joined(arguments);
  if (name == "iif" && arguments.size() == 3) {
    return Case({}, arguments.first(1), arguments.subspan(1, 1), arguments[2]);
  }
  const std::string call = fmt::format("{}({} {})", name, distinct, all);
  if (name == "min" || name == "max") {
    if (std::ranges::all_of(arguments, &Term::is_number)) return {call, kNumber};
    if (arguments.size() > 1) return {fmt::format("akin_{}({}, {})", name, all, Label(source))};
    if (arguments[0].kind == kVerbatim) return {call};
    return {fmt::format("{}(nullif({}, '') COLLATE akin_cells)", name, all)};
  }
  if (const size_t date = name == "strftime" ? 1 : 0;
      kTakeDates.contains(name) && date < arguments.size()) {
    return {fmt::format("akin_dated({}, {}, {})", call, arguments[date].sql, Label(source)),
            name == "julianday" || name == "unixepoch" ? kNumber : kUnknown};
  }
  return {call, kGiveNumbers.contains(name) ? kNumber : kUnknown};
}

}  // namespace akin::cleanse
