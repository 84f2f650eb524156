// The client of AdminService. What the messages mean is in proto/akin/v1/admin.proto.

#ifndef AKIN_CLIENT_ADMIN_CLIENT_H_
#define AKIN_CLIENT_ADMIN_CLIENT_H_

#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "akin/v1/admin.pb.h"
#include "client/cells.h"

namespace grpc {
class Channel;
}  // namespace grpc

namespace akin {

// Cheap to copy, and safe to use from any number of threads.
class AdminClient {
 public:
  explicit AdminClient(const std::shared_ptr<grpc::Channel>& channel);

  absl::StatusOr<v1::Index> CreateIndex(const v1::CreateIndexRequest::Start& start,
                                        const RowSource& rows) const;
  // `rows` is read only if `start` asks to replace them.
  absl::StatusOr<v1::Index> RebuildIndex(const v1::RebuildIndexRequest::Start& start,
                                         const RowSource& rows = {}) const;
  absl::StatusOr<v1::Index> GetIndex(const std::string& name) const;
  // All the pages.
  absl::StatusOr<std::vector<v1::Index>> ListIndexes() const;
  absl::StatusOr<v1::TuneIndexResponse> TuneIndex(const v1::TuneIndexRequest& request) const;
  absl::Status DeleteIndex(const std::string& name) const;

 private:
  struct Stub;

  std::shared_ptr<Stub> stub_;
};

}  // namespace akin

#endif  // AKIN_CLIENT_ADMIN_CLIENT_H_
