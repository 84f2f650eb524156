#include "table/capture/sqlite_keys.h"

#include <algorithm>
#include <cstddef>
#include <set>
#include <string_view>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "base/status.h"
#include "table/sql/tokens.h"

namespace akin::capture {
namespace {

using Tokens = std::vector<std::string>;

using sql::IsWordByte;

size_t TokenLength(std::string_view text) { return sql::TokenLength(text, sql::Vendor::kSqlite); }

// SQLite shows an index's expressions and its WHERE only in the text that created it.
struct IndexText {
  explicit IndexText(std::string_view sql) {
    int depth = 0;
    bool closed = false;
    while (!sql.empty()) {
      std::string token(sql.substr(0, TokenLength(sql)));
      sql.remove_prefix(token.size());
      if (token.starts_with("--") || token.starts_with("/*")) token = std::string(1, ' ');
      if (closed) {
        if (token == "." && !sql.empty() && !absl::ascii_isdigit(sql[0]) &&
            !absl::ascii_isdigit(filter.back()[0])) {
          DropQualifier();
        } else if (!absl::EqualsIgnoreCase(token, "WHERE")) {
          filter.push_back(token);
        }
      } else if ((token == "(" && depth++ == 0) || (token == "," && depth == 1)) {
        terms.emplace_back();
      } else if (token == ")" && --depth == 0) {
        closed = true;
      } else if (depth > 0 && !absl::EqualsIgnoreCase(token, "ASC") &&
                 !absl::EqualsIgnoreCase(token, "DESC")) {
        terms.back().push_back(token);
      }
    }
  }

  void DropQualifier() {
    while (absl::ascii_isspace(filter.back()[0])) filter.pop_back();
    filter.back() = std::string(1, ' ');
  }

  std::vector<Tokens> terms;
  // With no table's name before a column's.
  Tokens filter;
};

// A default that is a name stands for its text, which in an expression it would not.
std::string DefaultValue(const std::string& sql) {
  static const std::set<std::string> kConstants = {
      "null", "true", "false", "current_date", "current_time", "current_timestamp"};
  if (sql.empty() || TokenLength(sql) < sql.size() || sql[0] == '\'' ||
      absl::ascii_isdigit(sql[0]) || kConstants.contains(absl::AsciiStrToLower(sql))) {
    return sql;
  }
  const std::string name = IsWordByte(sql[0]) ? sql : sql.substr(1, sql.size() - 2);
  return fmt::format("'{}'", absl::StrReplaceAll(name, {{"'", "''"}, {"\"\"", "\""}}));
}

struct Column {
  std::string name;
  std::string quoted;
  // What the column of NEW will hold once it is stored.
  std::string arriving;
  bool generated = false;
};

class KeyReader {
 public:
  KeyReader(sql::Connection& database, const std::string& table)
      : database_(database), table_(table) {}

  absl::StatusOr<SqliteKeys> Read() {
    AKIN_RETURN_IF_ERROR(ReadColumns());
    AKIN_ASSIGN_OR_RETURN(const auto indexes, database_.Fetch(R"(
        SELECT i.name, s.sql, i.origin = 'pk' AND (SELECT wr FROM pragma_table_list($1))
        FROM pragma_index_list($1) i LEFT JOIN sqlite_schema s ON s.name = i.name
        WHERE i."unique" ORDER BY i.name)",
                                                              {table_}));
    for (const auto& index : indexes) {
      AKIN_RETURN_IF_ERROR(AddIndex(index[0], IndexText(index[1]), index[2] == "1"));
    }
    if (keys_.identity.empty()) {
      AKIN_RETURN_IF_ERROR(AddRowid());
    }
    for (const Column* input : inputs_) keys_.inputs.push_back(input->quoted);
    return keys_;
  }

 private:
  absl::Status ReadColumns() {
    AKIN_ASSIGN_OR_RETURN(const auto rows, database_.Fetch(R"(
        SELECT name, iif("notnull", dflt_value, ''), hidden FROM pragma_table_xinfo($1))",
                                                           {table_}));
    for (const auto& row : rows) {
      const std::string quoted = database_.Quote(row[0]);
      // REPLACE puts the default in place of a NULL that is not allowed.
      const std::string fallback = DefaultValue(row[1]);
      columns_.push_back({row[0], quoted,
                          fallback.empty() ? fmt::format("NEW.{}", quoted)
                                           : fmt::format("ifnull(NEW.{}, {})", quoted, fallback),
                          row[2] != "0"});
    }
    return absl::OkStatus();
  }

  absl::Status AddIndex(const std::string& name, const IndexText& text, bool is_identity) {
    AKIN_ASSIGN_OR_RETURN(
        const auto terms,
        database_.Fetch("SELECT cid, coll FROM pragma_index_xinfo($1) WHERE key", {name}));
    std::vector<std::string> conditions;
    for (size_t i = 0; i < terms.size(); ++i) {
      const std::string collation = database_.Quote(terms[i][1]);
      if (const int position = std::stoi(terms[i][0]); position >= 0) {
        const Column& column = columns_[position];
        Use(column);
        conditions.push_back(
            fmt::format("{} = {} COLLATE {}", column.quoted, column.arriving, collation));
        if (is_identity) keys_.identity.push_back({column.quoted, collation});
      } else {
        conditions.push_back(fmt::format("({0}) = (SELECT {0} FROM (SELECT {1})) COLLATE {2}",
                                         absl::StrJoin(text.terms[i], ""), UseAllIn(text.terms[i]),
                                         collation));
      }
    }
    // Rows outside a partial index do not collide, and without its filter it would not be used.
    if (const std::string filter = absl::StrJoin(text.filter, "");
        !absl::StripAsciiWhitespace(filter).empty()) {
      UseAllIn(text.filter);
      conditions.push_back(fmt::format("({})", filter));
    }
    keys_.collisions.push_back(absl::StrJoin(conditions, " AND "));
    return absl::OkStatus();
  }

  absl::Status AddRowid() {
    for (const char* name : {"_rowid_", "rowid", "oid"}) {
      if (Find(name)) continue;
      keys_.identity.push_back({name, "BINARY"});
      keys_.collisions.push_back(fmt::format("{0} = NEW.{0}", name));
      keys_.inputs.emplace_back(name);
      return absl::OkStatus();
    }
    return Invalid(
        "{} has columns named rowid, _rowid_ and oid, which hide its rows' identity. "
        "Rename one of them.",
        database_.address().Label());
  }

  const Column* Find(const std::string& token) const {
    for (const Column& column : columns_) {
      for (const std::string& spelling :
           {column.name, column.quoted, fmt::format("[{}]", column.name),
            fmt::format("`{}`", column.name)}) {
        if (absl::EqualsIgnoreCase(token, spelling)) return &column;
      }
    }
    return nullptr;
  }

  void Use(const Column& column) {
    inputs_.insert(&column);
    // Before an update, SQLite generates a column from only those that some trigger names.
    if (column.generated) {
      for (const Column& other : columns_) inputs_.insert(&other);
    }
  }

  // Gives a SELECT list in which the names in `expression` stand for the cells of NEW.
  std::string UseAllIn(const Tokens& expression) {
    std::string list(1, '1');
    for (const std::string& token : expression) {
      if (const Column* column = Find(token)) {
        Use(*column);
        list += fmt::format(", {} AS {}", column->arriving, column->quoted);
      }
    }
    return list;
  }

  sql::Connection& database_;
  const std::string& table_;
  std::vector<Column> columns_;
  std::set<const Column*> inputs_;
  SqliteKeys keys_;
};

}  // namespace

absl::StatusOr<SqliteKeys> ReadSqliteKeys(sql::Connection& database, const std::string& table) {
  return KeyReader(database, table).Read();
}

}  // namespace akin::capture
