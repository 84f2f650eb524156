// The C++ client. It hides batching and streaming: rows come from one function and results go to
// another. What the messages mean is in proto/akin/v1.

#ifndef AKIN_CLIENT_CLIENT_H_
#define AKIN_CLIENT_CLIENT_H_

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "akin/v1/matching.pb.h"
#include "client/admin_client.h"
#include "client/cells.h"

namespace akin {

// What a bulk lookup needs to know once the index has been described.
struct LookupPlan {
  // For each of the index's compared columns, where its value is in an input row.
  std::vector<size_t> positions;
  // Gets each whole input row with its answer, in order, on the calling thread.
  std::function<absl::Status(Cells input, const v1::Answer& answer)> sink;
};

struct BulkLookup {
  v1::StreamLookupRequest::Start start;
  // The rows of a temporary index. Unused for a stored one.
  RowSource reference;
  // Called on another thread, so that reading, matching and writing overlap. Only the compared
  // cells are sent.
  RowSource inputs;
  // Called once, before any row is read. It may still set `inputs`.
  std::function<absl::StatusOr<LookupPlan>(const v1::Definition& index)> plan;
};

// Only those need be set that the request asks for: `member`, or `group` if it merges.
struct GroupSinks {
  std::function<absl::Status(Cells row, Cells canonical, const v1::Member& member)> member;
  std::function<absl::Status(const v1::MergedGroup& group)> group;
  // For each trial threshold, in order.
  std::function<void(uint32_t groups)> trial;
};

// Cheap to copy, and safe to use from any number of threads.
class Client {
 public:
  // To HOST:PORT, in plain text. Waits up to a second for the connection; a call reports a failure.
  static Client Connect(const std::string& address);

  explicit Client(const std::shared_ptr<grpc::Channel>& channel);

  absl::StatusOr<v1::LookupResponse> Lookup(const v1::LookupRequest& request) const;

  // Takes constant memory, however many inputs there are.
  absl::Status Lookup(const BulkLookup& lookup) const;

  // Keeps a copy of the rows until their results arrive, if it is to get their members.
  absl::Status Group(const v1::GroupRequest::Start& start, const RowSource& rows,
                     const GroupSinks& sinks) const;

  const AdminClient& admin() const { return admin_; }

 private:
  struct Stub;

  std::shared_ptr<Stub> stub_;
  AdminClient admin_;
};

}  // namespace akin

#endif  // AKIN_CLIENT_CLIENT_H_
