// --on: which column of the input is compared with which column of the reference.

#ifndef AKIN_CLEANSE_RUN_COLUMN_MAP_H_
#define AKIN_CLEANSE_RUN_COLUMN_MAP_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "akin/v1/table.pb.h"

namespace akin::cleanse {

class ColumnMap {
 public:
  struct Pair {
    std::string input;
    std::string reference;
  };

  // From lists such as "name,town=city".
  explicit ColumnMap(const std::vector<std::string>& lists);

  const std::vector<Pair>& pairs() const { return pairs_; }

  // The reference's side of each pair.
  std::vector<std::string> references() const;

  // An option may call a column by either of its names. This gives the reference's.
  std::string ReferenceName(const std::string& column) const;

  // The input column for each compared column of `index`. One that is not mapped has the same name
  // on both sides. Fails if the map asks for other columns than the index compares.
  absl::StatusOr<std::vector<std::string>> InputsFor(const v1::Definition& index) const;

 private:
  std::vector<Pair> pairs_;
};

}  // namespace akin::cleanse

#endif  // AKIN_CLEANSE_RUN_COLUMN_MAP_H_
