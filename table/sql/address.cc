#include "table/sql/address.h"

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "base/bytes.h"
#include "base/status.h"

namespace akin::sql {
namespace {

constexpr size_t kNoPosition = std::string_view::npos;

// A target, taken apart.
struct Parts {
  std::string shown;
  std::vector<std::string> secrets;
};

bool IsSecret(const std::string& key) {
  const std::string lower = absl::AsciiStrToLower(key);
  return std::ranges::any_of(std::initializer_list<const char*>{"pwd", "pass", "secret", "token"},
                             [&](const char* word) { return absl::StrContains(lower, word); });
}

std::string PercentDecoded(const std::string& text) {
  std::string plain;
  for (size_t i = 0; i < text.size(); ++i) {
    const bool may_escape = text[i] == '%' && i + 2 < text.size();
    const auto byte = may_escape ? ParseBytes("\\x" + text.substr(i + 1, 2)) : std::nullopt;
    plain += byte ? byte->front() : text[i];
    if (byte) i += 2;
  }
  return plain;
}

// A port that is not a number may be a password whose @host was forgotten.
bool HasValidPort(const std::string& host) {
  const size_t colon = host.find_last_of(":]");
  return colon == kNoPosition || host.find_first_not_of("0123456789", colon + 1) == kNoPosition;
}

// scheme://[user[:password]@][host[:port],...][/database][?key=value&...]
std::optional<Parts> SplitUrl(const std::string& url) {
  const size_t start = url.find("://") + 3;
  Parts parts{url.substr(0, start)};
  std::string rest = url.substr(start);
  if (const size_t at = rest.find_first_of("@/?"); at != kNoPosition && rest[at] == '@') {
    const size_t colon = std::min(rest.find(':'), at);
    parts.shown += rest.substr(0, colon) + '@';
    if (colon < at) parts.secrets.push_back(PercentDecoded(rest.substr(colon + 1, at - colon - 1)));
    rest.erase(0, at + 1);
  }
  const std::vector<std::string> hosts =
      absl::StrSplit(rest.substr(0, rest.find_first_of("/?")), ',');
  if (rest.find('@') != kNoPosition || !std::ranges::all_of(hosts, HasValidPort))
    return std::nullopt;

  const auto [path, query] =
      std::pair<std::string, std::string>(absl::StrSplit(rest, absl::MaxSplits('?', 1)));
  if (path.find('=') != kNoPosition) return std::nullopt;
  parts.shown += path;
  char separator = '?';
  for (const absl::string_view setting : absl::StrSplit(query, '&', absl::SkipEmpty())) {
    const std::vector<std::string> sides = absl::StrSplit(setting, '=');
    if (sides.size() != 2) return std::nullopt;
    if (PercentDecoded(sides[0]).ends_with("password")) {
      parts.secrets.push_back(PercentDecoded(sides[1]));
    } else {
      parts.shown += fmt::format("{}{}={}", std::exchange(separator, '&'), sides[0], sides[1]);
    }
  }
  return parts;
}

// A DSN, or key=value;key={value};... Within braces, }} stands for }.
std::optional<Parts> SplitConnectionString(const std::string& text) {
  if (text.find('=') == kNoPosition) {
    return text.find_first_of("@;{") == kNoPosition ? std::optional(Parts{text}) : std::nullopt;
  }
  Parts parts;
  std::vector<std::string> shown;
  for (size_t start = 0; (start = text.find_first_not_of("; ", start)) != kNoPosition;) {
    const size_t equals = text.find_first_of("=;", start);
    if (equals == kNoPosition || text[equals] != '=') return std::nullopt;
    size_t end = std::min(text.find(';', equals), text.size());
    std::string value = text.substr(equals + 1, end - equals - 1);
    if (value.starts_with('{')) {
      end = text.find('}', equals);
      while (end != kNoPosition && text[end + 1] == '}') end = text.find('}', end + 2);
      if (end == kNoPosition || (++end < text.size() && text[end] != ';')) return std::nullopt;
      value = absl::StrReplaceAll(text.substr(equals + 2, end - equals - 3), {{"}}", "}"}});
    }
    // A value may hold settings of its own, or the next setting if a semicolon is missing.
    const size_t last_equals = text.rfind('=', end);
    const size_t key_end = last_equals < end ? last_equals : equals;
    if (IsSecret(text.substr(start, key_end - start))) {
      parts.secrets.push_back(value.substr(value.rfind('=') + 1));
      parts.secrets.push_back(std::move(value));
    } else {
      shown.push_back(text.substr(start, end - start));
    }
    start = end;
  }
  parts.shown = absl::StrJoin(shown, ";");
  return parts;
}

std::optional<Parts> Split(const Address& address) {
  if (address.target.empty()) return std::nullopt;
  if (address.dialect == Dialect::kPostgres) return SplitUrl(address.target);
  if (address.dialect == Dialect::kOdbc) return SplitConnectionString(address.target);
  return Parts{address.target};
}

// name, schema.name or catalog.schema.name. Each part may be in double quotes.
std::optional<TableName> ParseTableName(std::string_view text, Dialect dialect) {
  const bool on_server = dialect != Dialect::kSqlite;
  const bool is_odbc = dialect == Dialect::kOdbc;
  std::vector<std::string> names(1);
  char closer = 0;  // What ends the quotes that are open.
  for (size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (closer != 0) {
      const bool doubled = c == closer && i + 1 < text.size() && text[i + 1] == closer;
      if (c != closer || doubled) names.back() += c;
      if (c == closer && !doubled) closer = 0;
      i += doubled;
    } else if (c == '"' || (is_odbc && c == '[' && names.back().empty())) {
      closer = c == '[' ? ']' : c;
    } else if (on_server && c == '.') {
      names.emplace_back();
    } else if (on_server && std::string_view("@;=&}").find(c) != kNoPosition) {
      return std::nullopt;  // The # was in a password.
    } else {
      names.back() += c;
    }
  }
  if (closer != 0 || names.size() > (is_odbc ? 3 : 2)) return std::nullopt;
  names.insert(names.begin(), 3 - names.size(), "");
  if (names[2].empty() && !(names[0] + names[1]).empty()) return std::nullopt;
  return TableName{.schema = names[1], .name = names[2], .catalog = names[0]};
}

bool NeedsQuotes(const std::string& name) {
  return name.find_first_of("\".#()@;=&}") != kNoPosition || name.starts_with('[');
}

std::optional<Dialect> DialectOf(const std::string& table) {
  if (absl::StartsWithIgnoreCase(table, "sqlite:")) return Dialect::kSqlite;
  if (absl::StartsWithIgnoreCase(table, "odbc:")) return Dialect::kOdbc;
  if (table.starts_with("postgresql://") || table.starts_with("postgres://")) {
    return Dialect::kPostgres;
  }
  return std::nullopt;
}

absl::Status Malformed(Dialect dialect) {
  if (dialect == Dialect::kSqlite) {
    return Invalid("a SQLite address is malformed. Write sqlite:FILE#TABLE.");
  }
  if (dialect == Dialect::kPostgres) {
    return Invalid(
        "a PostgreSQL address is malformed. Write postgresql://USER@HOST:PORT/DATABASE#TABLE, and "
        "any other @ / ? # & = as %40 %2F %3F %23 %26 %3D. A password is best left to PGPASSWORD.");
  }
  return Invalid(
      "an ODBC address is malformed. Write odbc:DSN#TABLE or odbc:KEY=VALUE;KEY=VALUE#TABLE, with "
      "{{braces}} around a value that has a semicolon.");
}

}  // namespace

std::string TableName::Label() const {
  // A # in a name is told from the one before the table only if quotes start and end the whole.
  const bool has_mark = absl::StrContains(catalog + schema + name, '#');
  const auto spelt = [&](const std::string& part) {
    if (!has_mark && !NeedsQuotes(part)) return part;
    return fmt::format("\"{}\"", absl::StrReplaceAll(part, {{"\"", "\"\""}}));
  };
  std::string label = catalog.empty() ? "" : spelt(catalog) + '.';
  if (!label.empty() || !schema.empty()) label += spelt(schema) + '.';
  return label + spelt(name);
}

std::string Address::DatabaseLabel() const {
  std::string shown = Split(*this).value_or(Parts()).shown;
  if (dialect == Dialect::kPostgres) return shown;
  return fmt::format("{}:{}", dialect == Dialect::kSqlite ? "sqlite" : "odbc", shown);
}

std::string Address::Label() const {
  if (!query.empty()) return fmt::format("{}#({})", DatabaseLabel(), query);
  std::string database = DatabaseLabel();
  if (table.name.empty() && !absl::StrContains(database, '#')) return database;
  return fmt::format("{}#{}", database, table.Label());
}

void Address::AddPassword(std::string_view password) {
  if (dialect == Dialect::kPostgres) {
    target += absl::StrContains(target, '?') ? "&password=" : "?password=";
    for (const unsigned char byte : password) target += fmt::format("%{:02X}", byte);
  } else if (dialect == Dialect::kOdbc) {
    target = fmt::format("{};PWD={{{}}}", ConnectionString(),
                         absl::StrReplaceAll(std::string(password), {{"}", "}}"}}));
  }
}

std::string Address::ConnectionString() const {
  if (!absl::StrContains(target, '=')) return fmt::format("DSN={}", target);
  return target.substr(0, target.find_last_not_of("; ") + 1);
}

std::string Address::Censor(std::string_view message) const {
  const Parts parts = Split(*this).value_or(Parts());
  std::vector<std::pair<std::string, std::string>> replacements;
  replacements.reserve(parts.secrets.size());
  for (const std::string& secret : parts.secrets) replacements.emplace_back(secret, "***");
  return absl::StrReplaceAll(std::string(message), replacements);
}

bool IsAddress(std::string_view table) {
  const std::string lower = absl::AsciiStrToLower(std::string(table));
  // Mistyped ones count too: as the name of a missing file, a password would be shown.
  const size_t colon = lower.find(':');
  const bool is_url = colon != kNoPosition && lower.find('/') > colon &&
                      (lower.find("://") != kNoPosition || lower.find('@', colon) != kNoPosition);
  return DialectOf(lower) || is_url || lower.starts_with("postgresql:") ||
         absl::StrContains(lower, "password=") || absl::StrContains(lower, "pwd=");
}

absl::StatusOr<Address> ParseAddress(std::string_view table) {
  const std::string text(table);
  const std::optional<Dialect> dialect = DialectOf(text);
  if (!dialect) {
    return Invalid(
        "akin does not know this kind of address. Write sqlite:FILE#TABLE, "
        "postgresql://HOST/DATABASE#TABLE or, for any other database, odbc:DSN#TABLE.");
  }
  Address address{*dialect};
  size_t mark = text.ends_with(')') ? text.find("#(") : kNoPosition;
  if (mark != kNoPosition) {
    address.query = text.substr(mark + 2, text.size() - mark - 3);
  } else {
    mark = text.ends_with('"') ? text.find("#\"") : kNoPosition;
    if (mark == kNoPosition) mark = text.rfind('#');
    const auto name = ParseTableName(mark == kNoPosition ? "" : table.substr(mark + 1), *dialect);
    if (!name) return Malformed(*dialect);
    address.table = *name;
  }
  address.target =
      text.substr(0, mark).substr(*dialect == Dialect::kPostgres ? 0 : text.find(':') + 1);
  const std::optional<Parts> parts = Split(address);
  // Its Label() must name a database, and be cut at the right #.
  if (!parts || parts->shown.empty() || absl::StrContains(parts->shown, "#\"")) {
    return Malformed(*dialect);
  }
  return address;
}

std::string DatabaseFile(std::string_view table) {
  const absl::StatusOr<Address> address = ParseAddress(table);
  return address.ok() && address->is_file() ? address->target : "";
}

std::string WithoutPassword(const std::string& table) {
  if (!IsAddress(table)) return table;
  const absl::StatusOr<Address> address = ParseAddress(table);
  return address.ok() ? address->Label() : "(a malformed address)";
}

}  // namespace akin::sql
