#include "index/tokens/layers.h"

#include <algorithm>
#include <set>
#include <string_view>

#include "absl/container/flat_hash_map.h"
#include "base/status.h"
#include "index/tokens/row_reader.h"

namespace akin {
namespace {

// Building so few rows takes about as long as making a change durable.
constexpr size_t kFewRows = 1'000;
// Once one row in this many has changed, the old rarities would mislead.
constexpr size_t kMostRowsPerChange = 4;

// Rows that are to be left out, each as many times as it was given.
class Omissions {
 public:
  explicit Omissions(const Rows& rows) : left_(rows.size()) {
    for (size_t i = 0; i < rows.size(); ++i) ++counts_[rows[i].packed()];
  }

  // Adds `row` to `kept`, unless it is one of them.
  void Sift(Row row, Rows& kept) {
    if (!Take(row)) kept.Add(row);
  }

  bool Take(Row row) {
    const auto entry = counts_.find(row.packed());
    if (entry == counts_.end() || entry->second == 0) return false;
    --entry->second;
    --left_;
    return true;
  }

  absl::Status AllFound() const {
    if (left_ == 0) return absl::OkStatus();
    return absl::InternalError("a row that was to be removed is not in the index.");
  }

 private:
  absl::flat_hash_map<std::string_view, size_t> counts_;
  size_t left_;
};

// `more`, and then the rows of `index` less `omitted`.
absl::StatusOr<Rows> RowsWithout(const TokenIndex& index, const Rows& omitted, Rows more) {
  Omissions omissions(omitted);
  for (size_t i = 0; i < index.row_count(); ++i) omissions.Sift(index.row(i), more);
  AKIN_RETURN_IF_ERROR(omissions.AllFound());
  return more;
}

absl::StatusOr<Layers> BuildAfresh(const Definition& definition, absl::StatusOr<Rows> rows,
                                   const Work& work) {
  AKIN_RETURN_IF_ERROR(rows.status());
  AKIN_ASSIGN_OR_RETURN(auto built, TokenIndex::Build(definition, *std::move(rows), work));
  return Layers(std::move(built));
}

}  // namespace

size_t Layers::row_count() const {
  if (!changes_) return built_->row_count();
  return built_->row_count() - changes_->hidden_rows.size() + changes_->recent->row_count();
}

size_t Layers::pending() const {
  return changes_ ? std::max(changes_->hidden_rows.size(), changes_->recent->row_count()) : 0;
}

std::optional<RecordId> Layers::Find(RecordKey key) const {
  if (changes_) {
    const std::optional<RecordId> record = recent()->Find(key, recent()->Passing(key.exact));
    if (record) return *record + built_->record_count();
  }
  const std::optional<RecordId> record = built_->Find(key, built_->Passing(key.exact));
  return record && std::ranges::binary_search(hidden(), *record) ? std::nullopt : record;
}

std::optional<FoundRow> Layers::FindRow(size_t column, std::string_view key) const {
  const auto find_in = [&](const TokenIndex& layer) {
    return layer.attachments().Get<KeyTable>(layer, column).Find(key);
  };
  if (changes_) {
    if (std::optional<FoundRow> found = find_in(*recent())) {
      if (found->record) *found->record += built_->record_count();
      return found;
    }
  }
  const std::optional<FoundRow> found = find_in(*built_);
  if (!found || !changes_) return found;
  if (found->record)
    return std::ranges::binary_search(hidden(), *found->record) ? std::nullopt : found;
  for (size_t i = 0; i < changes_->hidden_rows.size(); ++i) {
    if (changes_->hidden_rows[i].packed() == found->row.packed()) return std::nullopt;
  }
  return found;
}

absl::StatusOr<Layers> Layers::Change(const Definition& definition, const Rows& removed,
                                      const Rows& added, const Work& work) const {
  Changes next = changes_ ? *changes_ : Changes();
  Omissions omissions(removed);
  Rows recent = added;  // First, so that a message numbers them as the caller does.
  for (size_t i = 0; next.recent && i < next.recent->row_count(); ++i) {
    omissions.Sift(next.recent->row(i), recent);
  }

  std::set<RecordId> touched;
  RowReader reader(definition, RowReader::Cells::kWholeHeader);
  for (const Rows* rows : {&added, &removed}) {
    for (size_t i = 0; i < rows->size(); ++i) {
      const Row row = (*rows)[i];
      AKIN_RETURN_IF_ERROR(reader.Read(row, i + 1));
      if (reader.blank()) {
        if (rows == &removed && omissions.Take(row)) next.hidden_rows.Add(row);
        continue;
      }
      const auto record = built_->Find(reader.key(), built_->Passing(reader.key().exact));
      if (record && !std::ranges::binary_search(next.hidden, *record)) touched.insert(*record);
    }
  }
  for (const RecordId record : touched) {
    for (const uint32_t row : built_->RowsOf(record)) {
      next.hidden_rows.Add(built_->row(row));
      omissions.Sift(built_->row(row), recent);
    }
  }
  AKIN_RETURN_IF_ERROR(omissions.AllFound());
  std::ranges::inplace_merge(next.hidden,
                             next.hidden.insert(next.hidden.end(), touched.begin(), touched.end()));

  const size_t changed = std::max(recent.size(), next.hidden_rows.size());
  if (changed == 0) return Layers(built_);
  if (built_->row_count() <= std::max(kFewRows, kMostRowsPerChange * changed)) {
    return BuildAfresh(definition, RowsWithout(*built_, next.hidden_rows, std::move(recent)), work);
  }
  AKIN_ASSIGN_OR_RETURN(next.recent,
                        TokenIndex::Build(definition, std::move(recent), work, built_.get()));
  Layers layers(built_);
  layers.changes_ = std::make_shared<const Changes>(std::move(next));
  return layers;
}

absl::StatusOr<Rows> Layers::AllRows() const {
  if (!changes_) return RowsWithout(*built_, {}, {});
  Rows recent;
  for (size_t i = 0; i < changes_->recent->row_count(); ++i) recent.Add(changes_->recent->row(i));
  return RowsWithout(*built_, changes_->hidden_rows, std::move(recent));
}

absl::StatusOr<Layers> Layers::Flatten(const Definition& definition, const Work& work) const {
  return changes_ ? BuildAfresh(definition, AllRows(), work) : *this;
}

}  // namespace akin
