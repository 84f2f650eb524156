#include "matcher/align/alternatives.h"

#include <algorithm>
#include <iterator>
#include <ranges>
#include <tuple>
#include <utility>

namespace akin {
namespace {

// The positions of a column's fields.
auto FieldsOf(const TokenizedRow& row, size_t column) {
  const auto fields =
      std::ranges::equal_range(row.fields, column, {}, &TokenizedRow::Field::column);
  return std::views::iota(static_cast<uint32_t>(fields.begin() - row.fields.begin()),
                          static_cast<uint32_t>(fields.end() - row.fields.begin()));
}

}  // namespace

const TokenizedRow& AlternativeChooser::Choice::Apply(const TokenizedRow& all) {
  row.Clear();
  for (const uint32_t i : fields) {
    TokenizedRow::Field& field = row.fields.emplace_back(all.fields[i]);
    field.begin = row.words.size();
    std::ranges::copy(all.WordsOf(i), std::back_inserter(row.words));
    field.end = row.words.size();
  }
  return row;
}

size_t AlternativeChooser::OriginInB(size_t i, const TokenizedRow& given) const {
  if (b_ == &given) return i;
  const size_t column = b_->words[i].column;
  return given.fields[of_b_.fields[column]].begin + i - b_->fields[column].begin;
}

const Alignment& AlternativeChooser::Align(Aligner& aligner, const TokenizedRow& a,
                                           const TokenizedRow& b) {
  const size_t columns = aligner.column_count();
  a_ = &a;
  b_ = &b;
  if (a.fields.size() == columns && b.fields.size() == columns) return aligner.Align(a, b);

  of_a_.fields.clear();
  of_b_.fields.clear();
  for (size_t column = 0; column < columns; ++column) {
    of_a_.fields.push_back(FieldsOf(a, column).front());
    of_b_.fields.push_back(FieldsOf(b, column).front());
  }
  const auto align = [&]() -> const Alignment& {
    a_ = &of_a_.Apply(a);
    b_ = &of_b_.Apply(b);
    return aligner.Align(*a_, *b_);
  };
  for (size_t column = 0; column < columns; ++column) {
    if (FieldsOf(a, column).size() * FieldsOf(b, column).size() == 1) continue;
    float most = -1;
    std::pair<uint32_t, uint32_t> best;
    for (const uint32_t i : FieldsOf(a, column)) {
      for (const uint32_t j : FieldsOf(b, column)) {
        of_a_.fields[column] = i;
        of_b_.fields[column] = j;
        const float similarity = align().columns[column].similarity;
        if (similarity <= most) continue;
        most = similarity;
        best = {i, j};
      }
    }
    std::tie(of_a_.fields[column], of_b_.fields[column]) = best;
  }
  return align();
}

}  // namespace akin
