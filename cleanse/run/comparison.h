// The options that shape an index: which columns are compared, and how.

#ifndef AKIN_CLEANSE_RUN_COMPARISON_H_
#define AKIN_CLEANSE_RUN_COMPARISON_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "akin/v1/table.pb.h"
#include "cleanse/run/column_map.h"
#include "cleanse/run/flags.h"
#include "cleanse/run/input.h"
#include "cleanse/run/parameters.h"
#include "table/core/table.h"

namespace akin::cleanse {

class Comparison {
 public:
  explicit Comparison(Parameters& parameters);

  ColumnMap columns() const { return ColumnMap(on_); }

  // With --on, these options replace those of `definition`; without it, they amend them. If there
  // is a `table`, it gives the header and must have the columns.
  absl::Status Shape(v1::Definition& definition, const TableReader* table) const {
    return Shape(definition, table, columns());
  }
  // The same with `map` in place of columns().
  absl::Status Shape(v1::Definition& definition, const TableReader* table,
                     const ColumnMap& map) const;

  // Fails if there are options that a stored index cannot follow.
  absl::Status CheckNoneFor(const std::string& index) const;

 private:
  absl::Status AddSynonyms(v1::Definition& definition) const;

  std::vector<std::string> on_;
  std::vector<std::string> synonyms_;
  Flags column_flags_;
  Flags table_flags_;
  TableFlags synonym_flags_;
};

}  // namespace akin::cleanse

#endif  // AKIN_CLEANSE_RUN_COMPARISON_H_
