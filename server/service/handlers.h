// The methods of AdminService, once the gate has let them in.

#ifndef AKIN_SERVER_SERVICE_HANDLERS_H_
#define AKIN_SERVER_SERVICE_HANDLERS_H_

#include "absl/status/status.h"
#include "akin/v1/admin.grpc.pb.h"
#include "server/catalog/catalog.h"
#include "server/service/call.h"

namespace akin {

template <typename Request, typename Response>
using Dialogue = grpc::ServerReaderWriter<Response, Request>;

// Those that bring rows, in row_handlers.cc.
absl::Status Handle(IndexCatalog& catalog, Call& call,
                    Dialogue<v1::CreateIndexRequest, v1::CreateIndexResponse>& dialogue);
absl::Status Handle(IndexCatalog& catalog, Call& call,
                    Dialogue<v1::RebuildIndexRequest, v1::RebuildIndexResponse>& dialogue);
absl::Status Handle(IndexCatalog& catalog, Call& call,
                    Dialogue<v1::SyncIndexRequest, v1::SyncIndexResponse>& dialogue);
absl::Status Handle(IndexCatalog& catalog, Call& call, grpc::ServerReader<v1::ChangeRowsRequest>& reader,
                    v1::ChangeRowsResponse& response);

// Those that move a file, in backup_handlers.cc.
absl::Status Handle(IndexCatalog& catalog, Call& call, const v1::BackUpIndexRequest& request,
                    grpc::ServerWriter<v1::BackUpIndexResponse>& writer);
absl::Status Handle(IndexCatalog& catalog, Call& call, grpc::ServerReader<v1::RestoreIndexRequest>& reader,
                    v1::RestoreIndexResponse& response);

}  // namespace akin

#endif  // AKIN_SERVER_SERVICE_HANDLERS_H_
