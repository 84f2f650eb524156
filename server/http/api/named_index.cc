#include "server/http/api/named_index.h"

#include "server/service/handlers.h"

namespace akin::http {

absl::StatusOr<NamedIndex> NamedIndex::Open(const Call& call, const std::string& name) {
  NamedIndex index{.name = name};
  AKIN_ASSIGN_OR_RETURN(index.version, call.Pin(name, call.WorkFor()));
  index.names.header = index.definition().header;
  for (const Column& column : index.definition().columns) {
    index.names.compared.push_back(column.name);
    if (!column.exact) index.names.fuzzy.push_back(column.name);
  }
  return index;
}

absl::StatusOr<v1::LookupResponse> NamedIndex::Lookup(Call& call,
                                                      v1::LookupRequest& request) const {
  request.set_index(name);
  v1::LookupResponse response;
  AKIN_RETURN_IF_ERROR(Handle(call, request, response));
  if (response.version() == version.number) return response;
  AKIN_ASSIGN_OR_RETURN(const NamedIndex present, Open(call, name));
  if (present.names == names) return response;
  return absl::UnavailableError("the index was rebuilt with other columns just now. Try again.");
}

}  // namespace akin::http
