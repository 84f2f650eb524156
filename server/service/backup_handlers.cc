// A backup travels in the call, so that a caller never chooses a path on the server.

#include "base/atomic_file.h"
#include "server/catalog/catalog.h"
#include "server/catalog/managed_index.h"
#include "server/service/handlers.h"
#include "server/service/replies.h"

namespace akin {
namespace {

constexpr size_t kPartBytes = 256 << 10;

}  // namespace

absl::Status Handle(Call& call,
                    MessageStream<v1::BackUpIndexRequest, v1::BackUpIndexResponse>& stream) {
  v1::BackUpIndexRequest request;
  if (!stream.Read(&request)) return Invalid("name: give the index to back up.");
  AKIN_ASSIGN_OR_RETURN(const IndexBackup backup,
                        call.catalog().store().Backup(request.name(), call.WorkFor()));
  v1::BackUpIndexResponse part;
  ToProto(request.name(), backup.manifest, *part.mutable_index());
  while (!(*part.mutable_data() = backup.file->Take(kPartBytes)).empty()) {
    if (!stream.Write(part)) return absl::CancelledError("the caller has gone.");
    part.clear_index();
  }
  return absl::OkStatus();
}

absl::Status Handle(Call& call,
                    MessageStream<v1::RestoreIndexRequest, v1::RestoreIndexResponse>& stream) {
  v1::RestoreIndexRequest request;
  AKIN_ASSIGN_OR_RETURN(const auto start, ReadStart(stream, request));
  AtomicFile copy;
  AKIN_RETURN_IF_ERROR(call.catalog().OpenScratchFile(copy));
  do {
    AKIN_RETURN_IF_ERROR(copy.Write(request.data()));
  } while (stream.Read(&request));
  return call.catalog().Change(start.name(), [&](ManagedIndex& index) -> absl::Status {
    AKIN_ASSIGN_OR_RETURN(const ChangeResult result,
                          index.Restore(copy.path(), start.replace(), call.WorkFor()));
    v1::RestoreIndexResponse response;
    *response.mutable_index() = index.Describe(result.applied.manifest);
    stream.Write(response);
    return absl::OkStatus();
  });
}

}  // namespace akin
