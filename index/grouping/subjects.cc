#include "index/grouping/subjects.h"

#include <algorithm>

#include "base/status.h"
#include "index/tokens/layers.h"
#include "index/tokens/profile.h"

namespace akin {
namespace {

size_t SubjectOf(const Definition& definition) {
  return std::ranges::find_if(definition.profiles, &ColumnProfile::subject) -
         definition.profiles.begin();
}

// The definition with its exact columns and its subject alone.
Definition OfSubject(Definition definition) {
  const size_t subject = SubjectOf(definition);
  std::vector<Column> kept;
  for (size_t fuzzy = 0; const Column& column : definition.columns) {
    if (column.exact || fuzzy++ == subject) kept.push_back(column);
  }
  definition.columns = std::move(kept);
  definition.profiles = {definition.profiles[subject]};
  return definition;
}

}  // namespace

bool HasRecurringSubject(const Definition& definition, const ChanceAgreement& chance) {
  constexpr float kLeastShare = 0.2F;
  if (definition.profiles.size() < 2) return false;
  const size_t subject = SubjectOf(definition);
  const ColumnKind kind = definition.profiles[subject].kind;
  return (kind == ColumnKind::kText || kind == ColumnKind::kOrganisation) &&
         chance.RecurringShare(subject) >= kLeastShare;
}

absl::Status PairBySubject(const Index& table, const ChanceAgreement& chance,
                           NeighbourSearch search, const Work& work, std::vector<Pair>& pairs) {
  constexpr size_t kFirstFew = 4;
  if (!HasRecurringSubject(table.definition(), chance)) return absl::OkStatus();
  const Definition definition = OfSubject(table.definition());
  // In this index, a row is a record of the table, and a record is a subject.
  Rows records;
  for (RecordId record = 0; record < table.tokens().record_count(); ++record)
    records.Add(table.layers().RowOf(record));
  AKIN_ASSIGN_OR_RETURN(const auto subjects,
                        TokenIndex::Build(definition, std::move(records), work));
  const auto pair_all = [&](std::span<const uint32_t> some, std::span<const uint32_t> others) {
    for (const RecordId a : some) {
      for (const RecordId b : others) {
        if (a != b) pairs.push_back(Pair::Of(a, b));
      }
    }
  };
  const auto first_few = [&](RecordId subject) {
    return subjects->RowsOf(subject).first(std::min(kFirstFew, subjects->RowsOf(subject).size()));
  };
  for (RecordId subject = 0; subject < subjects->record_count(); ++subject)
    pair_all(subjects->RowsOf(subject), first_few(subject));
  AKIN_ASSIGN_OR_RETURN(const auto similar,
                        FindNeighbours(*subjects, FuzzyColumnsOf(definition), search, work));
  for (const Pair pair : similar) pair_all(first_few(pair.a), first_few(pair.b));
  SortDistinct(pairs);
  return absl::OkStatus();
}

}  // namespace akin
