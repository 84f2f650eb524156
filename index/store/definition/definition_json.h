// A definition as it is stored. Every name in the JSON is part of the stored format.

#ifndef AKIN_INDEX_STORE_DEFINITION_DEFINITION_JSON_H_
#define AKIN_INDEX_STORE_DEFINITION_DEFINITION_JSON_H_

#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "index/tokens/definition.h"

namespace akin {

// Equal definitions give equal text.
std::string ToJson(const Definition& definition);

absl::StatusOr<Definition> DefinitionFromJson(std::string_view json);

// Definition::profiles alone.
std::string ToJson(const std::vector<ColumnProfile>& profiles);
absl::StatusOr<std::vector<ColumnProfile>> ProfilesFromJson(std::string_view json);

}  // namespace akin

#endif  // AKIN_INDEX_STORE_DEFINITION_DEFINITION_JSON_H_
