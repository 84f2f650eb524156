#include "table/parquet/types.h"

#include <algorithm>
#include <array>

#include "fmt/format.h"

namespace akin::parquet {
namespace {

constexpr std::array<std::string_view, 7> kCountTypes = {
    "TINYINT", "SMALLINT", "INTEGER", "BIGINT", "UTINYINT", "USMALLINT", "UINTEGER"};

bool IsNested(std::string_view type) {
  return type.ends_with(']') || type.starts_with("STRUCT(") || type.starts_with("MAP(");
}

// The length of a type at the start of `text` that DuckDB's JSON would change, or else 0.
size_t LossyTypeLength(std::string_view text) {
  if (text.starts_with("DECIMAL(")) return text.find(')') + 1;
  const std::string_view word = text.substr(0, text.find_first_of(",)["));
  return word == "BLOB" ? word.size() : 0;
}

// A nested type with text in place of its decimals and bytes.
std::string WithTextLeaves(std::string_view type) {
  std::string changed;
  bool quoted = false;
  while (!type.empty()) {
    const bool starts_word = changed.empty() || changed.back() == ' ' || changed.back() == '(';
    const size_t length = starts_word && !quoted ? LossyTypeLength(type) : 0;
    quoted ^= type.front() == '"';
    changed += length > 0 ? "VARCHAR" : type.substr(0, 1);
    type.remove_prefix(std::max<size_t>(length, 1));
  }
  return changed;
}

CellType::Family FamilyOf(std::string_view type) {
  if (IsNested(type) || type == "JSON") return CellType::kJson;
  if (std::ranges::count(kCountTypes, type) > 0) return CellType::kCount;
  if (type == "FLOAT" || type == "DOUBLE" || type == "UBIGINT" || type.starts_with("DECIMAL(")) {
    return CellType::kNumber;
  }
  return type == "BOOLEAN" ? CellType::kBoolean : CellType::kText;
}

}  // namespace

CellType CellTypeOf(std::string_view type) { return {FamilyOf(type), std::string(type)}; }

std::string ToText(std::string_view value, std::string_view type) {
  if (!IsNested(type)) return fmt::format("{}::VARCHAR", value);
  return fmt::format("to_json({}::{})::VARCHAR", value, WithTextLeaves(type));
}

std::string FromText(std::string_view text, std::string_view type) {
  if (type == "VARCHAR" || type == "BLOB") return fmt::format("{}::{}", text, type);
  if (!IsNested(type)) return fmt::format("nullif({}, '')::{}", text, type);
  return fmt::format("nullif({}, '')::JSON::{}::{}", text, WithTextLeaves(type), type);
}

}  // namespace akin::parquet
