#include "table/jsonl/formatter.h"

#include <algorithm>
#include <utility>

#include "base/null.h"
#include "fmt/format.h"

namespace akin::jsonl {
namespace {

void AppendString(std::string_view text, std::string& out) {
  constexpr std::string_view kNamed = "\"\\\n\r\t";
  constexpr std::string_view kNames = "\"\\nrt";
  const auto needs_escape = [](unsigned char c) { return c < ' ' || c == '"' || c == '\\'; };
  out += '"';
  while (true) {
    const size_t plain = std::ranges::find_if(text, needs_escape) - text.begin();
    out += text.substr(0, plain);
    if (plain == text.size()) break;
    const size_t named = kNamed.find(text[plain]);
    out += named == std::string_view::npos ? fmt::format("\\u{:04x}", static_cast<int>(text[plain]))
                                           : std::string{'\\', kNames[named]};
    text.remove_prefix(plain + 1);
  }
  out += '"';
}

}  // namespace

Formatter::Formatter(const std::vector<std::string>& header, std::vector<CellType> types)
    : types_(std::move(types)) {
  for (const std::string& name : header) {
    std::string key(1, keys_.empty() ? '{' : ',');
    AppendString(name, key);
    keys_.push_back(key + ':');
  }
}

void Formatter::Append(std::span<const std::string_view> row, std::string& out) {
  for (size_t column = 0; column < row.size(); ++column) {
    out += keys_[column];
    AppendValue(row[column], types_[column].family, out);
  }
  out += "}\n";
}

void Formatter::AppendValue(std::string_view cell, CellType::Family family, std::string& out) {
  const bool may_be_text = family == CellType::kText || family == CellType::kJson;
  if (IsNull(cell) || (cell.empty() && !may_be_text)) {
    out += "null";
  } else if (family != CellType::kText && parser_.IsLiteral(cell)) {
    out += cell;
  } else {
    AppendString(cell, out);
  }
}

}  // namespace akin::jsonl
