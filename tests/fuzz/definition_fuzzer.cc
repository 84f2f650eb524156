// An index's stored definition. A backup brings one from elsewhere, and the index is built by it.

#include "index/store/definition/definition_json.h"
#include "tests/fuzz/index_checks.h"
#include "tests/fuzz/support.h"

namespace akin::fuzz {

void Fuzz(std::string_view input) {
  const absl::StatusOr<Definition> definition = DefinitionFromJson(input);
  if (!definition.ok()) return CheckRefusal(definition.status());
  const std::string json = ToJson(*definition);
  const absl::StatusOr<Definition> again = DefinitionFromJson(json);
  FUZZ_CHECK(again.ok() && *again == *definition, json);

  const auto index = Index::Build(*definition, CustomerRows(), kOneThread);
  if (!index.ok()) return CheckRefusal(index.status());
  UseCustomers(**index);
}

}  // namespace akin::fuzz
