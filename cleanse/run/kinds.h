// Tells the user what the compared columns were taken for.

#ifndef AKIN_CLEANSE_RUN_KINDS_H_
#define AKIN_CLEANSE_RUN_KINDS_H_

#include <string>
#include <vector>

#include "akin/v1/table.pb.h"

namespace akin::cleanse {

// A v1::Kind for each fuzzy column, in order.
using Kinds = google::protobuf::RepeatedField<int>;

// As --kind spells it.
std::string KindText(int kind);

// A sentence for Session::notes, " Kinds: name=person, town=address.", or nothing if there are no
// kinds. `names` are those of the fuzzy columns.
std::string KindsNote(const std::vector<std::string>& names, const Kinds& kinds);
// The same, under the names that `index` has for them.
std::string KindsNote(const v1::Definition& index, const Kinds& kinds);

}  // namespace akin::cleanse

#endif  // AKIN_CLEANSE_RUN_KINDS_H_
