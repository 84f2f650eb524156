// The client of AdminService. What the messages mean is in proto/akin/v1/admin.proto.

#ifndef AKIN_CLIENT_ADMIN_CLIENT_H_
#define AKIN_CLIENT_ADMIN_CLIENT_H_

#include <functional>
#include <iosfwd>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "akin/v1/admin.pb.h"
#include "client/cells.h"

namespace grpc {
class Channel;
}  // namespace grpc

namespace akin {

// Is told how far a long call has got. An error cancels the call, and is returned as it is.
using OnProgress = std::function<absl::Status(const v1::Progress&)>;

// Cheap to copy, and safe to use from any number of threads. A call reaches one server. So if the
// address is that of several replicas, all but GetIndex, ListIndexes and BackUpIndex fail with
// FAILED_PRECONDITION.
class AdminClient {
 public:
  // `address` is that of the channel, if it is known.
  explicit AdminClient(const std::shared_ptr<grpc::Channel>& channel, std::string address = "");

  // These three read `rows` only if `start` says that rows follow.
  absl::StatusOr<v1::CreateIndexResponse> CreateIndex(const v1::CreateIndexRequest::Start& start,
                                                      const RowSource& rows = {},
                                                      const OnProgress& on_progress = {}) const;
  absl::StatusOr<v1::SyncIndexResponse> SyncIndex(const v1::SyncIndexRequest::Start& start,
                                                  const RowSource& rows = {},
                                                  const OnProgress& on_progress = {}) const;
  absl::StatusOr<v1::RebuildIndexResponse> RebuildIndex(const v1::RebuildIndexRequest::Start& start,
                                                        const RowSource& rows = {},
                                                        const OnProgress& on_progress = {}) const;

  // One batch, of any size. `upserts` may be null.
  absl::StatusOr<v1::ChangeRowsResponse> ChangeRows(
      const v1::ChangeRowsRequest::Start& start, const RowSource& upserts,
      std::span<const std::string> removals = {}) const;

  absl::StatusOr<v1::Index> GetIndex(const std::string& name) const;
  // All the pages.
  absl::StatusOr<std::vector<v1::Index>> ListIndexes() const;
  absl::StatusOr<v1::Index> CompactIndex(const std::string& name) const;
  absl::StatusOr<v1::TuneIndexResponse> TuneIndex(const v1::TuneIndexRequest& request) const;
  absl::StatusOr<v1::VerifyIndexResponse> VerifyIndex(const std::string& name) const;

  // `write` gets the bytes of the backup, a part at a time. Gives the version that was copied.
  absl::StatusOr<v1::Index> BackUpIndex(
      const std::string& name, const std::function<absl::Status(std::string_view)>& write) const;
  absl::StatusOr<v1::Index> RestoreIndex(const v1::RestoreIndexRequest::Start& start,
                                         std::istream& backup) const;

  absl::StatusOr<v1::DeleteIndexResponse> DeleteIndex(const std::string& name,
                                                      bool force = false) const;

 private:
  struct Stub;

  std::shared_ptr<Stub> stub_;
};

}  // namespace akin

#endif  // AKIN_CLIENT_ADMIN_CLIENT_H_
