// The lists in synonyms/, which are compiled into the program.

#ifndef AKIN_SERVER_CATALOG_SYNONYM_LISTS_H_
#define AKIN_SERVER_CATALOG_SYNONYM_LISTS_H_

#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "matcher/text/options.h"

namespace akin {

// The error for an unknown name lists the known ones.
absl::StatusOr<std::vector<SynonymSet>> SynonymList(std::string_view name);

}  // namespace akin

#endif  // AKIN_SERVER_CATALOG_SYNONYM_LISTS_H_
