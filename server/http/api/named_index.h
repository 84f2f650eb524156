// A stored index, as a caller who names its columns needs it.

#ifndef AKIN_SERVER_HTTP_API_NAMED_INDEX_H_
#define AKIN_SERVER_HTTP_API_NAMED_INDEX_H_

#include <string>

#include "absl/status/statusor.h"
#include "index/store/store.h"
#include "server/http/json/columns.h"
#include "server/service/call.h"

namespace akin::http {

struct NamedIndex {
  // The present version.
  static absl::StatusOr<NamedIndex> Open(const Call& call, const std::string& name);

  const Definition& definition() const { return version.index->definition(); }

  // Looks up rows that are in the order of `names.compared`. It fails if a rebuild has changed the
  // columns since Open().
  absl::StatusOr<v1::LookupResponse> Lookup(Call& call, v1::LookupRequest& request) const;

  std::string name;
  Store::Version version;
  ColumnNames names;
};

}  // namespace akin::http

#endif  // AKIN_SERVER_HTTP_API_NAMED_INDEX_H_
