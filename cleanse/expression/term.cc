#include "cleanse/expression/term.h"

#include <algorithm>
#include <set>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "cleanse/expression/tokens.h"
#include "fmt/format.h"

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
const Names kGiveAnArgument = {"coalesce",   "first_value", "ifnull", "lag",
                               "last_value", "lead",        "nullif"};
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

Term Condition(std::string sql) { return {std::move(sql), kCondition}; }

// A condition that holds only up to some value of `lesser`.
Term Limit(std::string sql, const Term& lesser) {
  return {.sql = std::move(sql),
          .kind = kCondition,
          .limited = fmt::format("{}, {}", AsNumber(lesser), Label(lesser.source))};
}

// When compared with TRUE or FALSE, a cell such as PostgreSQL's `t` is read as a boolean.
Term AsTruthIfBeside(std::span<const Term> others, const Term& term) {
  if (std::ranges::count(others, kLiteralTruth, &Term::kind) == 0) return term;
  return {AsTruth(term), kUnknown, term.source};
}

std::string Equal(const Term& left, const Term& right) {
  return fmt::format("akin_equal({}, {})", left.sql, right.sql);
}

Term Ordered(const Term& left, std::string_view op, const Term& right, std::string_view source) {
  if (left.is_number() || right.is_number()) {
    return Limit(fmt::format("({} {} {})", AsNumber(left), op, AsNumber(right)),
                 op[0] == '<' ? left : right);
  }
  const bool literal = left.kind == kLiteralText || right.kind == kLiteralText;
  return Condition(fmt::format("(akin_compare{}({}, {}, {}) {} 0)", literal ? "_text" : "",
                               left.sql, right.sql, Label(source), op));
}

// IN and CASE evaluate their subject once, which matters if it has random() in it. That is kept
// unless the subject must be taken for a number with some items and for text with others.
enum class CompareAs : uint8_t { kUnconverted, kNumbers, kMixed };

CompareAs Classify(const Term& subject, std::span<const Term> items) {
  if (subject.kind == kVerbatim || items.empty()) return CompareAs::kUnconverted;
  if (subject.is_number() || std::ranges::all_of(items, &Term::is_number))
    return CompareAs::kNumbers;
  return std::ranges::any_of(items, &Term::is_number) ? CompareAs::kMixed : CompareAs::kUnconverted;
}

std::string JoinedAs(std::span<const Term> terms, const char* between, const auto& convert) {
  return absl::StrJoin(terms, between,
                       [&](std::string* out, const Term& term) { *out += convert(term); });
}

// The term for `sql`, whose value is that of one of `choices`.
Term OneOf(std::string sql, Term::Kind kind, std::span<const Term> choices) {
  const bool has_cell = std::ranges::any_of(choices, &Term::may_be_cell);
  const bool has_number = std::ranges::any_of(choices, &Term::may_be_number);
  return {.sql = std::move(sql),
          .kind = kind,
          .is_mixed = has_cell && has_number,
          .passes_numbers = !has_cell};
}

// printf() takes text and NULL for 0 wherever its format asks for a number.
std::string Printf(std::span<const Term> arguments) {
  constexpr size_t kNowhere = std::string::npos;
  const std::string& format = arguments[0].sql;
  std::string list = format;
  std::string missing = "0";
  size_t at = arguments[0].kind == kLiteralText ? format.find('%') : kNowhere;
  for (const Term& argument : arguments.subspan(1)) {
    while (at != kNowhere && format[at + 1] == '%') at = format.find('%', at + 2);
    const size_t kind =
        at == kNowhere ? at : format.find_first_not_of("-+ #,!.0123456789l", at + 1);
    const bool number = kind != kNowhere && absl::StrContains("diufeEgGxXo", format[kind]);
    list += ", " + (number ? AsNumber(argument) : argument.sql);
    if (number) missing += fmt::format(" OR ({}) IS NULL", AsNumber(argument));
    // A * takes an argument of its own, and the rest are then left as they are.
    at = kind == kNowhere || format[kind] == '*' ? kNowhere : format.find('%', kind);
  }
  return fmt::format("iif({}, NULL, printf({}))", missing, list);
}

}  // namespace

bool Term::is_one_token() const { return Tokenize(source).size() == 2; }

bool Term::may_be_cell() const {
  if (sql.empty() || absl::EqualsIgnoreCase(sql, "NULL")) return false;
  if (kind == kUnknown) return !passes_numbers && !is_one_token();
  return kind == kColumn || kind == kLiteralText;
}

bool Term::may_be_number() const {
  return !sql.empty() && kind != kColumn && kind != kLiteralText && kind != kVerbatim;
}

std::string Joined(std::span<const Term> terms) {
  return JoinedAs(terms, ", ", [](const Term& term) { return term.sql; });
}

std::string AsNumber(const Term& term) {
  if (term.is_number()) return term.sql;
  return fmt::format("akin_number({}, {})", term.sql, Label(term.source));
}

std::string AsTruth(const Term& term) {
  if (term.is_number() || term.kind == kCondition || term.kind == kLiteralTruth) return term.sql;
  return fmt::format("akin_truth({}, {})", term.sql, Label(term.source));
}

std::string AsCell(const Term& term, bool always) {
  const bool may_mix = term.kind == kUnknown && !term.is_one_token();
  if (!may_mix && (!always || term.kind == kVerbatim || term.kind == kColumn)) return term.sql;
  return fmt::format("akin_cell({})", term.sql);
}

std::string AsSortKey(const Term& term, bool in_window) {
  if (term.kind == kVerbatim) return term.sql;
  if (!in_window && (term.kind == kColumn || term.is_one_token()))
    return term.sql + " COLLATE akin_order";
  if (term.is_number()) return term.sql;
  return fmt::format("akin_sort_key({}, {})", term.sql, Label(term.source));
}

Term Cast(const Term& value, const std::string& type) {
  const std::string name = absl::AsciiStrToUpper(type);
  const auto has = [&](auto... words) { return (absl::StrContains(name, words) || ...); };
  if (has("BOOL")) return Condition(fmt::format("({} <> 0)", AsTruth(value)));
  // By SQLite's rules of affinity, any other type is a number, even DATE.
  const bool number = has("INT") || !has("CHAR", "CLOB", "TEXT", "BLOB");
  return {fmt::format("CAST({} AS {})", number ? AsNumber(value) : value.sql, type),
          number ? kNumber : kUnknown};
}

Term Binary(const Term& left, std::string_view op, const Term& right, std::string_view source) {
  const bool verbatim = left.kind == kVerbatim || right.kind == kVerbatim;
  const bool equality = op == "=" || op == "==" || op == "<>" || op == "!=";
  const bool ordering = op == "<" || op == "<=" || op == ">" || op == ">=";
  if (op == "||") {
    return {fmt::format("{} || {}", AsText(left), AsText(right)), verbatim ? kVerbatim : kUnknown};
  }
  if (op == "/" || op == "%") {
    return {fmt::format("akin_{}({}, {})", op == "/" ? "divide" : "remainder", AsNumber(left),
                        AsNumber(right)),
            kNumber};
  }
  if (!equality && !ordering && !op.starts_with("->")) {
    return {fmt::format("{} {} {}", AsNumber(left), op, AsNumber(right)), kNumber};
  }
  if (ordering && !verbatim) return Ordered(left, op, right, source);
  // SQLite builds an index for a join only if it sees the columns.
  if (equality && !verbatim && (left.kind != kColumn || right.kind != kColumn)) {
    const std::string equal =
        Equal(AsTruthIfBeside({&right, 1}, left), AsTruthIfBeside({&left, 1}, right));
    return Condition(fmt::format("({} {} 1)", equal, op));
  }
  return {fmt::format("{} {} {}", left.sql, op, right.sql),
          equality || ordering ? kCondition : kUnknown};
}

Term Is(const Term& left, const std::string& op, const Term& right) {
  const std::string value =
      right.is_number() ? IfNumber(left) : AsTruthIfBeside({&right, 1}, left).sql;
  return Condition(fmt::format("{} {} {}", value, op, AsTruthIfBeside({&left, 1}, right).sql));
}

Term Between(const Term& value, const Term& low, const Term& high, std::string_view source) {
  if (value.kind == kVerbatim) {
    return Condition(fmt::format("({} BETWEEN {} AND {})", value.sql, low.sql, high.sql));
  }
  if (!value.is_number() && !low.is_number() && !high.is_number()) {
    return Condition(fmt::format("({} AND {})", Ordered(value, ">=", low, source).sql,
                                 Ordered(value, "<=", high, source).sql));
  }
  return Limit(
      fmt::format("({} BETWEEN {} AND {})", AsNumber(value), AsNumber(low), AsNumber(high)), value);
}

Term In(const Term& value, std::span<const Term> items) {
  const CompareAs mode = Classify(value, items);
  if (mode == CompareAs::kUnconverted) {
    return Condition(fmt::format("({} IN ({}))", AsTruthIfBeside(items, value).sql, Joined(items)));
  }
  if (mode == CompareAs::kNumbers) {
    return Condition(fmt::format("({} IN ({}))", IfNumber(value), JoinedAs(items, ", ", IfNumber)));
  }
  std::vector<Term> numbers;
  std::vector<Term> others;
  for (const Term& item : items) (item.is_number() ? numbers : others).push_back(item);
  return Condition(fmt::format("({} OR {})", In(value, numbers).sql, In(value, others).sql));
}

Term InQuery(const Term& value, const std::string& query) {
  if (!value.is_number()) return Condition(fmt::format("({} IN ({}))", value.sql, query));
  return Condition(fmt::format(
      "({} IN (WITH akin_list(item) AS ({}) SELECT akin_if_number(item) FROM akin_list))",
      value.sql, query));
}

Term Case(const Term& subject, std::span<const Term> whens, std::span<const Term> thens,
          const Term& otherwise) {
  const CompareAs mode = subject.sql.empty() ? CompareAs::kUnconverted : Classify(subject, whens);
  // Only a constant ELSE is a top band. 0 (as in a conditional count) and '' do not count as one.
  const bool has_top_band = subject.sql.empty() && otherwise.is_one_token() &&
                            (otherwise.kind == kLiteralText || otherwise.is_number()) &&
                            otherwise.source != "0" && otherwise.source != "''";
  std::string sql = "CASE ";
  if (mode == CompareAs::kNumbers) sql += IfNumber(subject);
  if (mode == CompareAs::kUnconverted && !subject.sql.empty())
    sql += AsTruthIfBeside(whens, subject).sql;
  for (const Term& when : whens) {
    std::string condition = subject.sql.empty() ? AsTruth(when) : when.sql;
    if (mode == CompareAs::kNumbers) condition = IfNumber(when);
    if (mode == CompareAs::kMixed) condition = Equal(subject, when);
    // After rising bands, ELSE is the top band, and an empty cell must not slip into it.
    if (&when == &whens.back() && has_top_band && !when.limited.empty()) {
      condition = fmt::format("akin_known({}, {})", condition, when.limited);
    }
    sql += fmt::format(" WHEN {} THEN {}", condition, thens[&when - whens.data()].sql);
  }
  if (!otherwise.sql.empty()) sql += " ELSE " + otherwise.sql;
  const bool number = std::ranges::all_of(thens, &Term::is_number) &&
                      (otherwise.sql.empty() || otherwise.is_number());
  std::vector<Term> choices(thens.begin(), thens.end());
  choices.push_back(otherwise);
  return OneOf(sql + " END", number ? kNumber : kUnknown, choices);
}

Term Call(const std::string& name, std::string_view distinct, std::span<const Term> arguments,
          std::string_view source) {
  if (kTakeNumbers.contains(name)) {
    return {fmt::format("{}({} {})", name, distinct, JoinedAs(arguments, ", ", AsNumber)), kNumber};
  }
  if ((name == "printf" || name == "format") && !arguments.empty()) {
    return {Printf(arguments)};
  }
  const std::string all = Joined(arguments);
  if (name == "iif" && arguments.size() == 3) {
    return Case({}, arguments.first(1), arguments.subspan(1, 1), arguments[2]);
  }
  const std::string call = fmt::format("{}({} {})", name, distinct, all);
  if (name == "min" || name == "max") {
    if (std::ranges::all_of(arguments, &Term::is_number)) return {call, kNumber};
    if (arguments.size() > 1) {
      return OneOf(fmt::format("akin_{}({}, {})", name, all, Label(source)), kUnknown, arguments);
    }
    if (arguments[0].kind == kVerbatim) return {call};
    return OneOf(fmt::format("{}(nullif({}, '') COLLATE akin_order)", name, AsCell(arguments[0])),
                 kUnknown, arguments);
  }
  if (const size_t date = name == "strftime" ? 1 : 0;
      kTakeDates.contains(name) && date < arguments.size()) {
    return {fmt::format("akin_dated({}, {}, {})", call, arguments[date].sql, Label(source)),
            name == "julianday" || name == "unixepoch" ? kNumber : kUnknown};
  }
  if (!kGiveAnArgument.contains(name))
    return {call, kGiveNumbers.contains(name) ? kNumber : kUnknown};
  return OneOf(call, std::ranges::all_of(arguments, &Term::is_number) ? kNumber : kUnknown,
               arguments);
}

}  // namespace akin::cleanse
