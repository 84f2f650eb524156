#include "index/suggest/suggest.h"
#include "server/service/handlers.h"
#include "server/service/replies.h"

namespace akin {

absl::Status Handle(Call& call, const v1::SuggestRequest& request, v1::SuggestResponse& response) {
  AKIN_ASSIGN_OR_RETURN(const IndexVersion version, call.Pin(request.index(), call.WorkFor()));
  const Definition& definition = version.index->definition();
  SuggestOptions options{.columns = {request.columns().begin(), request.columns().end()},
                         .filters = {request.filters().begin(), request.filters().end()}};
  if (request.limit() != 0) options.limit = request.limit();
  if (definition.entities) {
    options.entity_of = [&, key = KeyPosition(definition)](Row row) {
      return version.resolution.EntityOf(row.Cell(key));
    };
  }
  AKIN_ASSIGN_OR_RETURN(const auto rows, Suggest(*version.index, request.text(), options));

  response.set_version(version.number);
  response.mutable_header()->Add(definition.header.begin(), definition.header.end());
  for (const SuggestedRow& row : rows) ToProto(row, *response.add_matches());
  return absl::OkStatus();
}

}  // namespace akin
