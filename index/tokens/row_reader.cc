#include "index/tokens/row_reader.h"

#include <numeric>

#include "absl/strings/str_cat.h"

namespace akin {

std::vector<FuzzyColumn> FuzzyColumnsOf(const Definition& definition) {
  std::vector<FuzzyColumn> columns;
  for (const Column& column : definition.columns) {
    if (column.exact) continue;
    columns.push_back(
        {column.weight, column.text.numerals, Synonyms(definition.synonyms, column.text)});
  }
  double mean = 0;
  for (const FuzzyColumn& column : columns) {
    mean += column.weight / static_cast<double>(columns.size());
  }
  for (FuzzyColumn& column : columns) column.weight /= mean;
  return columns;
}

RowReader::RowReader(const Definition& definition, Cells cells)
    : definition_(definition),
      width_(definition.header.size()),
      positions_(ComparedPositions(definition)) {
  if (cells == Cells::kComparedOnly) {
    width_ = positions_.size();
    std::iota(positions_.begin(), positions_.end(), 0);
  }
  for (const Column& column : definition.columns) {
    if (!column.exact) fuzzy_.push_back(tokenizers_.size());
    tokenizers_.emplace_back(column.text);
  }
}

absl::Status RowReader::Read(Row row, size_t number) {
  row.Unpack(cells_);
  if (cells_.size() != width_) {
    return absl::InvalidArgumentError(
        absl::StrCat("row ", number, " has ", cells_.size(), " values, not ", width_, "."));
  }
  tokenized_.Clear();
  unused_.Clear();
  key_ = {};
  blank_ = true;
  for (size_t i = 0; i < positions_.size(); ++i) {
    const Column& column = definition_.columns[i];
    const std::string_view value = cells_[positions_[i]];
    const auto refuse = [&](const auto&... cause) {
      return absl::InvalidArgumentError(
          absl::StrCat("row ", number, ", column \"", column.name, "\": the value ", cause...));
    };
    if (value.size() > kMaxValueBytes) {
      return refuse("has ", value.size(), " bytes, and at most ", kMaxValueBytes,
                    " can be compared. Shorten it, or leave the column out.");
    }
    if (!tokenizers_[i].Append(value, column.exact ? unused_ : tokenized_)) {
      return refuse("is not UTF-8.");
    }
    std::u16string_view text = tokenizers_[i].normalised();
    if (!column.exact && tokenized_.fields.back().blank()) text = {};
    uint64_t& hash = column.exact ? key_.exact : key_.fuzzy;
    hash = HashOf(text, hash + 1);
    blank_ = blank_ && text.empty();
  }
  return absl::OkStatus();
}

std::string_view RowReader::Source(size_t first, size_t last) const {
  const size_t column = tokenized_.words[first].column;
  const size_t begin = tokenized_.fields[column].begin;
  return tokenizers_[fuzzy_[column]].Source(first - begin, last - begin);
}

}  // namespace akin
