// Finds neighbours by the name alone, in a table where one name has many rows.

#ifndef AKIN_INDEX_GROUPING_SUBJECTS_H_
#define AKIN_INDEX_GROUPING_SUBJECTS_H_

#include <vector>

#include "absl/status/status.h"
#include "base/parallel.h"
#include "index/grouping/chance.h"
#include "index/neighbours/neighbours.h"
#include "index/search/index.h"

namespace akin {

// Whether the table has other columns beside its subject, and that is a name which often recurs.
bool HasRecurringSubject(const Definition& definition, const ChanceAgreement& chance);

// The rows of one firm may have nothing but its name in common, as its invoices or its patents do,
// and a search by whole rows then finds the wrong ones. So each record is also paired with the
// first few that have its subject, and those with the first few of each similar subject.
// `pairs` is distinct and in order, and stays so.
absl::Status PairBySubject(const Index& table, const ChanceAgreement& chance,
                           NeighbourSearch search, const Work& work, std::vector<Pair>& pairs);

}  // namespace akin

#endif  // AKIN_INDEX_GROUPING_SUBJECTS_H_
