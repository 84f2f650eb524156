#include "index/store/edits.h"

#include <algorithm>
#include <string_view>

#include "base/status.h"
#include "index/store/keys.h"

namespace akin {

absl::StatusOr<Rows> Rearrange(const Rows& rows, const std::vector<std::string>& from,
                               const std::vector<std::string>& to) {
  if (rows.empty()) return Rows();
  std::vector<size_t> positions;
  for (const std::string& name : to) {
    const auto count = std::ranges::count(from, name);
    if (count != 1) {
      return Invalid("the rows have {} column \"{}\". Give each of the index's columns once.",
                     count == 0 ? "no" : "more than one", name);
    }
    positions.push_back(std::ranges::find(from, name) - from.begin());
  }
  Rows rearranged;
  std::vector<std::string_view> cells;
  for (size_t i = 0; i < rows.size(); ++i) {
    rows[i].Unpack(cells);
    if (cells.size() != from.size()) {
      return Invalid("reference row {}: give {} values, not {}.", i + 1, from.size(), cells.size());
    }
    for (const size_t position : positions) rearranged.AddCell(cells[position]);
    rearranged.EndRow();
  }
  return rearranged;
}

absl::StatusOr<Edits> EditsFor(const Definition& definition, const Rows& upserts,
                               std::span<const std::string> removals) {
  AKIN_ASSIGN_OR_RETURN(const std::vector<KeyedRow> sorted, SortByKey(definition, upserts));
  Edits edits;
  for (const KeyedRow& upsert : sorted) {
    edits.emplace_hint(edits.end(), upsert.key, upserts[upsert.row].packed());
  }
  for (const std::string& key : removals) edits.try_emplace(key);
  return edits;
}

absl::StatusOr<Edits> EditsBetween(const Definition& definition, const Rows& stored,
                                   const Rows& wanted) {
  AKIN_ASSIGN_OR_RETURN(const std::vector<KeyedRow> sorted, SortByKey(definition, wanted));
  KeyReader key_of(definition);
  Edits edits;
  auto next = sorted.begin();
  const auto upsert = [&] { edits.emplace(next->key, wanted[next->row].packed()); };
  for (size_t i = 0; i < stored.size(); ++i) {
    const std::string_view key = key_of(stored[i]);
    for (; next != sorted.end() && next->key < key; ++next) upsert();
    if (next == sorted.end() || next->key != key) {
      edits.try_emplace(std::string(key));
      continue;
    }
    if (wanted[next->row].packed() != stored[i].packed()) upsert();
    ++next;
  }
  for (; next != sorted.end(); ++next) upsert();
  return edits;
}

absl::StatusOr<Edits> Translate(const Edits& edits, const Definition& from, const Definition& to) {
  Rows upserts;
  std::vector<std::string> removals;
  for (const auto& [key, row] : edits) {
    if (row.empty()) {
      removals.push_back(key);
    } else {
      upserts.Add(Row(row));
    }
  }
  const absl::StatusOr<Rows> rearranged = Rearrange(upserts, from.header, to.header);
  if (rearranged.ok() && (from.key == to.key || edits.empty())) {
    return EditsFor(to, *rearranged, removals);
  }
  return absl::AbortedError(
      "rows changed during the rebuild, and do not fit its new columns or key. The index is as it "
      "was, with those changes. Pause the changes, and rebuild it again.");
}

}  // namespace akin
