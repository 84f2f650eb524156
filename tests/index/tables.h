// Small tables for the engine's tests. A row is written "cell|cell", and its columns are a, b, c...

#ifndef AKIN_TESTS_INDEX_TABLES_H_
#define AKIN_TESTS_INDEX_TABLES_H_

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "index/search/index.h"

namespace akin {

using Lines = std::vector<std::string>;
using Adjust = std::function<void(Definition&)>;

inline Rows RowsOf(const Lines& lines) {
  Rows rows;
  for (const std::string& line : lines) rows.Add(Lines(absl::StrSplit(line, '|')));
  return rows;
}

inline std::string LineOf(Row row) {
  const std::vector<std::string_view> cells = row.Cells();
  return absl::StrJoin(Lines(cells.begin(), cells.end()), "|");
}

// Every column is fuzzy, unless `adjust` says otherwise.
inline std::shared_ptr<const Index> IndexOf(const Lines& lines, const Adjust& adjust = {}) {
  Rows rows = RowsOf(lines);
  Definition definition;
  for (size_t i = 0; i < rows[0].Cells().size(); ++i) {
    definition.columns.push_back({.name = definition.header.emplace_back(1, 'a' + i)});
  }
  if (adjust) adjust(definition);
  return Index::Build(std::move(definition), std::move(rows)).value();
}

inline Adjust Exact(size_t column) {
  return [=](Definition& definition) { definition.columns[column].exact = true; };
}

inline Adjust With(Numerals numerals) {
  return [=](Definition& definition) { definition.columns[0].text.numerals = numerals; };
}

// Compares `expression`, such as "a+b|c", and no other column.
inline Adjust On(const std::string& expression) {
  return [=](Definition& definition) { definition.columns = {{.name = expression}}; };
}

inline Lines Plus(Lines first, const Lines& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

// The same rows in another order. The kinds of their columns are detected afresh.
inline std::shared_ptr<const Index> Reversed(const Index& index, const Work& work) {
  Rows rows;
  for (size_t i = index.size(); i-- > 0;) rows.Add(index.row(i).Cells());
  Definition definition = index.definition();
  definition.profiles.clear();
  return Index::Build(std::move(definition), std::move(rows), work).value();
}

}  // namespace akin

#endif  // AKIN_TESTS_INDEX_TABLES_H_
