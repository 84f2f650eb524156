// A backup travels in the call, so that a caller never chooses a path on the server.

#include <cstdio>
#include <string>

#include "index/store/files.h"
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
  const Draft copy(call.catalog().DraftStem());
  AKIN_ASSIGN_OR_RETURN(const Manifest manifest,
                        call.catalog().store().Backup(request.name(), copy.path(), call.WorkFor()));
  AKIN_ASSIGN_OR_RETURN(const File file, OpenFile(copy.path(), "re"));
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

absl::Status Handle(Call& call,
                    MessageStream<v1::RestoreIndexRequest, v1::RestoreIndexResponse>& stream) {
  v1::RestoreIndexRequest request;
  AKIN_ASSIGN_OR_RETURN(const auto start, ReadStart(stream, request));
  const Draft copy(call.catalog().DraftStem());
  AKIN_ASSIGN_OR_RETURN(const File file, OpenFile(copy.path(), "we"));
  do {
    const std::string& data = request.data();
    if (std::fwrite(data.data(), 1, data.size(), file.get()) != data.size() ||
        std::fflush(file.get()) != 0) {
      return DiskError("write", copy.path().native());
    }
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
