// What the reports of lookups and of groupings are both made of. Each part has a bounded size.

#ifndef AKIN_CLEANSE_REPORT_PARTS_H_
#define AKIN_CLEANSE_REPORT_PARTS_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/column_expression.h"
#include "cleanse/report/html.h"
#include "client/cells.h"

namespace akin::cleanse {

// The compared values of a row, cut to a length that a page can show.
using Excerpt = std::vector<std::string>;

// Where a compared column is in a row. Unset if its values must not be shown.
using ShownColumn = std::optional<ColumnExpression>;

Excerpt ExcerptOf(Cells row, const std::vector<ShownColumn>& columns);

// `text`, cut after about so many bytes.
std::string Clipped(std::string_view text, size_t bytes);

// Shows `row` with a mark on each word that `other` lacks.
Html Marked(const Excerpt& row, const Excerpt& other);

Html Section(const Html& heading, const Html& introduction, const Html& content);
Html SideBySide(const Html& sections);
Html Totals(const std::vector<std::pair<std::string, uint64_t>>& counts);

using TableRow = std::vector<Html>;
Html TableOf(const TableRow& header, const std::vector<TableRow>& rows, const char* style = "");

class Histogram {
 public:
  void Add(double confidence);
  // The bars from `sure` upwards get another colour.
  Html Show(double sure) const;

 private:
  std::array<uint64_t, 20> counts_{};
};

inline constexpr size_t kShortlistLength = 20;

// The few cases that rank lowest. Of several with one rank and one text, it keeps the first.
template <typename Case>
class Shortlist {
 public:
  // Saves making a case that Add() would drop.
  bool CouldAdmit(double rank) const {
    return cases_.size() < kShortlistLength || rank < cases_.rbegin()->first.first;
  }

  void Add(double rank, Excerpt text, const Case& entry) {
    cases_.try_emplace({rank, std::move(text)}, entry);
    if (cases_.size() > kShortlistLength) cases_.erase(std::prev(cases_.end()));
  }

  // What `show` makes of each text and case, lowest first.
  std::vector<TableRow> Rows(const auto& show) const {
    std::vector<TableRow> rows;
    rows.reserve(cases_.size());
    for (const auto& [key, entry] : cases_) rows.push_back(show(key.second, entry));
    return rows;
  }

 private:
  std::map<std::pair<double, Excerpt>, Case> cases_;
};

}  // namespace akin::cleanse

#endif  // AKIN_CLEANSE_REPORT_PARTS_H_
