#include "cleanse/run/pairs.h"

#include <utility>

#include "base/status.h"
#include "cleanse/report/text.h"

namespace akin::cleanse {

PairTable::PairTable(Parameters& parameters, Output& output)
    : session_(parameters.session()), output_(output) {
  parameters.Bind({"--pairs", "TABLE", "Also writes the scored pairs, near misses included."},
                  table_);
}

absl::Status PairTable::Open(const TableReader& input,
                             const std::vector<std::string>& fuzzy_labels) {
  std::vector<Output::Column> columns = {{"_key_in", CellType::kCount},
                                         {"_other_key_in", CellType::kCount},
                                         {"_score", CellType::kScore},
                                         {"_Grouped"}};
  for (size_t i = 0; const std::string& name : input.header()) {
    const CellType type = input.type(i++).value_or(CellType::kText);
    masked_.push_back(session_.is_masked(name) || session_.is_masked(name + "_clean"));
    AddSideBySide(name, masked_.back() ? CellType::kText : type, columns);
  }
  for (const std::string& label : fuzzy_labels) {
    columns.push_back({"_Similarity_" + label, CellType::kScore});
  }
  columns.push_back({"_Confidence", CellType::kScore});
  AKIN_ASSIGN_OR_RETURN(writer_, output_.OpenPairs(table_, std::move(columns)));
  return absl::OkStatus();
}

absl::Status PairTable::Write(Cells row, Cells other, const v1::ScoredPair& pair) {
  ++rows_;
  const std::string key = std::to_string(pair.key_in());
  const std::string other_key = std::to_string(pair.other_key_in());
  cells_ = {key, other_key, ScoreText(pair.similarity()), pair.grouped() ? "yes" : "no"};
  for (size_t i = 0; i < masked_.size(); ++i) {
    for (const Cells side : {row, other}) cells_.push_back(masked_[i] ? "(masked)" : side[i]);
  }
  for (const double score : pair.column_similarities()) cells_.push_back(ScoreText(score));
  cells_.push_back(ScoreText(pair.confidence()));
  return writer_->Write(cells_);
}

}  // namespace akin::cleanse
