// The C++ client. It hides batching and streaming: rows come from one function and results go to
// another. What the messages mean is in proto/akin/v1.

#ifndef AKIN_CLIENT_CLIENT_H_
#define AKIN_CLIENT_CLIENT_H_

#include <chrono>
#include <cstddef>
#include <functional>
#include <memory>
#include <stop_token>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "akin/v1/matching.pb.h"
#include "client/admin_client.h"
#include "client/cells.h"
#include "client/connect.h"
#include "client/entity_client.h"

namespace akin {

// When a call fails with DEADLINE_EXCEEDED, and the server stops its work.
using Deadline = std::chrono::system_clock::time_point;

// Hears the kind of each fuzzy column, before the first result. With no result, it may not.
using KindsSink = std::function<absl::Status(const google::protobuf::RepeatedField<int>& kinds)>;

// What a bulk lookup needs to know once the index has been described.
struct LookupPlan {
  // For each of the index's compared columns, where its value is in an input row.
  std::vector<size_t> positions;
  // Gets each whole input row with its answer, in order, on the calling thread.
  std::function<absl::Status(Cells input, const v1::Answer& answer)> sink;
  // Optional, in place of `positions`: adds the values of an input to the empty row that is sent
  // for it. Called on another thread.
  std::function<void(Cells input, v1::Row& row)> add_values;
  // Optional. With `options.detail`, it is called before any input is read.
  KindsSink kinds;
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
  // Optional.
  KindsSink kinds;
  // With `with_pairs`.
  std::function<absl::Status(Cells row, Cells other, const v1::ScoredPair& pair)> pair;
};

// Cheap to copy, and safe to use from any number of threads.
class Client {
 public:
  // To a server or its replicas: see OpenChannels(). It fails for bad options, and waits up to a
  // second for the connection, but leaves it to a call to report that there is none.
  static absl::StatusOr<Client> Connect(const std::string& address,
                                        const ConnectOptions& options = {});

  // Over a channel of the caller's own, whose calls are made once.
  explicit Client(const std::shared_ptr<grpc::Channel>& channel);

  absl::StatusOr<v1::LookupResponse> Lookup(const v1::LookupRequest& request,
                                            Deadline deadline = Deadline::max()) const;

  absl::StatusOr<v1::SuggestResponse> Suggest(const v1::SuggestRequest& request,
                                              Deadline deadline = Deadline::max()) const;

  // If their server dies, the next two resume on another. Each source is still read once, and each
  // result delivered once.

  // Takes constant memory, however many inputs there are, except that `one_to_one` keeps them all.
  // It keeps a copy of a temporary index's rows, to send them again.
  absl::Status Lookup(const BulkLookup& lookup, Deadline deadline = Deadline::max()) const;

  // Keeps a copy of the rows until their results arrive.
  absl::Status Group(const v1::GroupRequest::Start& start, const RowSource& rows,
                     const GroupSinks& sinks, Deadline deadline = Deadline::max()) const;

  // A copy whose bulk lookups and groupings end with CANCELLED once `stop` is requested.
  Client CancelledBy(std::stop_token stop) const;

  // It refuses to change an index if the address is that of several replicas.
  const AdminClient& admin() const { return admin_; }
  // It refuses any call then, and so does a lookup with `keep_reviews`.
  const EntityClient& entities() const { return entities_; }

  // A call's failure, put in words for a person if the server is out of reach or not ready.
  absl::Status Diagnose(const absl::Status& failure) const;

 private:
  struct Link;

  explicit Client(std::shared_ptr<Link> link);

  std::shared_ptr<Link> link_;
  AdminClient admin_;
  std::stop_token stop_;
  EntityClient entities_;
};

}  // namespace akin

#endif  // AKIN_CLIENT_CLIENT_H_
