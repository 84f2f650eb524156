// A backup travels in the call, so that a caller never chooses a path on the server.

#include <cstdio>
#include <string>

#include "index/store/files.h"
#include "server/service/handlers.h"
#include "server/catalog/managed_index.h"
#include "server/service/replies.h"

namespace akin {
namespace {

constexpr size_t kPartBytes = 256 << 10;

}  // namespace

absl::Status Handle(IndexCatalog& catalog, Call& call, const v1::BackUpIndexRequest& request,
                    grpc::ServerWriter<v1::BackUpIndexResponse>& writer) {
  const Draft copy(catalog.DraftStem());
  AKIN_ASSIGN_OR_RETURN(const Manifest manifest,
                        catalog.store().Backup(request.name(), copy.path(), call.WorkFor()));
  AKIN_ASSIGN_OR_RETURN(const File file, OpenFile(copy.path(), "re"));
  Watched stream(call, writer);
  v1::BackUpIndexResponse part;
  ToProto(request.name(), manifest, *part.mutable_index());
  while (std::feof(file.get()) == 0) {
    std::string& data = *part.mutable_data();
    data.resize(kPartBytes);
    data.resize(std::fread(data.data(), 1, data.size(), file.get()));
    if (std::ferror(file.get()) != 0) return DiskError("read", copy.path().native());
    if (!stream.Write(part)) return absl::CancelledError("the caller has gone.");
    part.clear_index();
  }
  return absl::OkStatus();
}

absl::Status Handle(IndexCatalog& catalog, Call& call, grpc::ServerReader<v1::RestoreIndexRequest>& reader,
                    v1::RestoreIndexResponse& response) {
  Watched stream(call, reader);
  v1::RestoreIndexRequest request;
  AKIN_ASSIGN_OR_RETURN(const auto start, ReadStart(stream, request));
  const Draft copy(catalog.DraftStem());
  AKIN_ASSIGN_OR_RETURN(const File file, OpenFile(copy.path(), "we"));
  do {
    const std::string& data = request.data();
    if (std::fwrite(data.data(), 1, data.size(), file.get()) != data.size() ||
        std::fflush(file.get()) != 0) {
      return DiskError("write", copy.path().native());
    }
  } while (stream.Read(&request));
  return catalog.Change(start.name(), [&](ManagedIndex& index) -> absl::Status {
    AKIN_ASSIGN_OR_RETURN(const ChangeResult result,
                          index.Restore(copy.path(), start.replace(), call.WorkFor()));
    *response.mutable_index() = index.Describe(result.applied.manifest);
    return absl::OkStatus();
  });
}

}  // namespace akin
