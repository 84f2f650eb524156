// What lets a bulk call outlive its server. It is no part of the library's interface.

#ifndef AKIN_CLIENT_RESUME_H_
#define AKIN_CLIENT_RESUME_H_

#include <chrono>
#include <cstddef>
#include <functional>
#include <stop_token>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "akin/v1/matching.grpc.pb.h"
#include "client/client.h"
#include "client/row_buffer.h"

namespace akin {

// Where a bulk call goes, and for how long.
struct Route {
  v1::MatchingService::Stub& stub;
  grpc::Channel& channel;
  Deadline deadline;
  // See ConnectOptions. Zero: the call is made once.
  std::chrono::milliseconds patience;
  std::stop_token stop;

  bool resumes() const { return patience.count() > 0; }
};

// How one stream ended.
struct Attempt {
  // From the caller's sources and sinks, and so final.
  absl::Status ours;
  absl::Status theirs;
  // How many results the caller has had, over all attempts.
  size_t delivered = 0;
};

// Makes attempts until one is final, or none has delivered more for the route's patience. Gives up
// much sooner if no server seems to be there at all.
absl::Status Persist(const Route& route,
                     const std::function<Attempt(grpc::ClientContext&)>& attempt);

// A table that can be sent again, though its source is read only once.
class KeptTable {
 public:
  // Unless it `keeps` the rows, it is only the source.
  KeptTable(const RowSource& source, bool keeps) : source_(source), keeps_(keeps) {}

  RowSource FromTheStart();
  const RowBuffer& rows() const { return rows_; }

 private:
  const RowSource& source_;
  const bool keeps_;
  RowBuffer rows_;
  std::vector<std::string_view> cells_;
  bool ended_ = false;
};

absl::Status Mismatch();

// In bulk_lookup.cc and bulk_group.cc.
absl::Status RunBulkLookup(const Route& route, const BulkLookup& lookup);
absl::Status RunBulkGroup(const Route& route, const v1::GroupRequest::Start& start,
                          const RowSource& rows, const GroupSinks& sinks);

}  // namespace akin

#endif  // AKIN_CLIENT_RESUME_H_
