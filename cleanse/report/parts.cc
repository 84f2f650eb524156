#include "cleanse/report/parts.h"

#include <unicode/uchar.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <set>

#include "base/names.h"
#include "cleanse/report/text.h"
#include "fmt/format.h"

namespace akin::cleanse {
namespace {

// For all the values of a row together.
constexpr size_t kExcerptBytes = 600;

// Its parts with a space between them, and its alternatives with a bar. Blanks are left out.
std::string TextOfColumn(Cells row, const ColumnExpression& column) {
  std::string text;
  for (const std::vector<size_t>& parts : column.alternatives) {
    const char* separator = " | ";
    for (const size_t part : parts) {
      if (row[part].empty()) continue;
      text.append(text.empty() ? "" : separator).append(row[part]);
      separator = " ";
    }
  }
  return text;
}

struct Piece {
  std::string text;
  bool is_word = false;
};

// The words and numbers of a value, and what lies between them.
std::vector<Piece> PiecesOf(const std::string& value) {
  const icu::UnicodeString text = icu::UnicodeString::fromUTF8(value);
  std::vector<Piece> pieces;
  bool in_number = false;
  for (int i = 0; i < text.length(); i = text.moveIndex32(i, 1)) {
    const UChar32 character = text.char32At(i);
    const bool is_word = !u_isUWhiteSpace(character) && !u_ispunct(character);
    const bool is_number = u_isdigit(character);
    if (pieces.empty() || pieces.back().is_word != is_word || in_number != is_number) {
      pieces.push_back({"", is_word});
    }
    in_number = is_number;
    icu::UnicodeString(character).toUTF8String(pieces.back().text);
  }
  return pieces;
}

// Short enough to stand on a bar.
std::string Rounded(uint64_t count) {
  if (count < 1000) return std::to_string(count);
  if (count < 999'500) return fmt::format("{:.0f}k", static_cast<double>(count) / 1e3);
  return fmt::format("{:.0f}M", static_cast<double>(count) / 1e6);
}

Html Each(const char* element, const TableRow& contents) {
  Html all;
  for (const Html& content : contents) all += Html::Element(element, content);
  return all;
}

}  // namespace

std::string Clipped(std::string_view text, size_t bytes) {
  if (text.size() <= bytes) return std::string(text);
  while (bytes > 0 && U8_IS_TRAIL(text[bytes])) --bytes;
  return std::string(text.substr(0, bytes)) + "…";
}

Excerpt ExcerptOf(Cells row, const std::vector<ShownColumn>& columns) {
  Excerpt excerpt;
  for (const ShownColumn& column : columns) {
    excerpt.push_back(
        Clipped(column ? TextOfColumn(row, *column) : "(masked)", kExcerptBytes / columns.size()));
  }
  return excerpt;
}

Html Marked(const Excerpt& row, const Excerpt& other) {
  std::set<std::u32string> shared;
  for (const std::string& value : other) {
    for (const Piece& piece : PiecesOf(value)) shared.insert(NameKey(piece.text));
  }
  Html lines;
  for (const std::string& value : row) {
    Html line;
    for (const auto& [text, is_word] : PiecesOf(value)) {
      line += is_word && !shared.contains(NameKey(text)) ? Html::Element("mark", text) : text;
    }
    lines += Html::Element("div", value.empty() ? Html::Element("small", "(blank)") : line);
  }
  return lines;
}

Html Section(const Html& heading, const Html& introduction, const Html& content) {
  return Html::Element("section",
                       Html::Element("h2", heading) + Html::Element("p", introduction) + content) +
         "\n";
}

Html SideBySide(const Html& sections) {
  return Html::Element("div", sections, {{"class", "beside"}});
}

Html Totals(const std::vector<std::pair<std::string, uint64_t>>& counts) {
  Html list;
  for (const auto& [name, count] : counts) {
    list += Html::Element("div", Html::Element("dt", name) + Html::Element("dd", Number(count)));
  }
  return Html::Element("dl", list);
}

Html TableOf(const TableRow& header, const std::vector<TableRow>& rows, const char* style) {
  if (rows.empty()) return "There are none.";
  Html table = Html::Element("tr", Each("th", header));
  for (const TableRow& row : rows) table += "\n" + Html::Element("tr", Each("td", row));
  return Html::Element("table", table, {{"class", style}});
}

void Histogram::Add(double confidence) {
  const double bin = confidence * counts_.size() + 1e-9;  // 0.35 belongs to its own bar.
  ++counts_[std::min(static_cast<size_t>(bin), counts_.size() - 1)];
}

Html Histogram::Show(double sure) const {
  const double tallest = std::max<uint64_t>(std::ranges::max(counts_), 1);
  Html bars;
  for (size_t i = 0; i < counts_.size(); ++i) {
    const double from = static_cast<double>(i) / counts_.size();
    const double to = static_cast<double>(i + 1) / counts_.size();
    const double height = counts_[i] == 0 ? 0 : std::max(100 * counts_[i] / tallest, 1.0);
    bars += Html::Element(
        "div", counts_[i] == 0 ? Html() : Html::Element("small", Rounded(counts_[i])),
        {{"class", from >= sure ? "sure" : ""},
         {"style", fmt::format("height: {:.1f}%", height)},
         {"title", fmt::format("{:.2f} to {:.2f}: {}", from, to, Count(counts_[i], "row"))}});
  }
  return Html::Element("div", bars, {{"class", "bars"}}) +
         Html::Element("div", Each("small", {"0", "0.25", "0.5", "0.75", "1"}),
                       {{"class", "axis"}});
}

}  // namespace akin::cleanse
