#include <algorithm>
#include <cstdint>

#include "base/status.h"
#include "client/calls.h"
#include "client/resume.h"

namespace akin {
namespace {

// The same rows always give the same results in the same order, so after a new start, the first
// `delivered` are passed over.
absl::Status Receive(auto& stream, const RowBuffer& rows, const GroupSinks& sinks,
                     size_t& delivered) {
  size_t received = 0;
  const auto is_new = [&] {
    if (received++ < delivered) return false;
    ++delivered;
    return true;
  };
  const auto is_row = [&](uint32_t key) { return key >= 1 && key <= rows.size(); };
  v1::GroupResponse response;
  std::vector<std::string_view> row;
  std::vector<std::string_view> other;
  while (stream.Read(&response)) {
    if (sinks.kinds && !response.kinds().empty() && delivered == 0) {
      AKIN_RETURN_IF_ERROR(sinks.kinds(response.kinds()));
    }
    for (int i = 0; i < response.members_size(); ++i) {
      const auto canonical_after = [&](int ahead) {
        return response.members(std::min(i + ahead, response.members_size() - 1)).key_out();
      };
      if (const uint32_t key = canonical_after(8); is_row(key)) rows.PrefetchPlace(key - 1);
      if (const uint32_t key = canonical_after(4); is_row(key)) rows.PrefetchText(key - 1);
      const v1::Member& member = response.members(i);
      if (!is_row(member.key_in()) || !is_row(member.key_out())) return Mismatch();
      if (!is_new()) continue;
      rows.Get(member.key_in() - 1, row);
      rows.Get(member.key_out() - 1, other);
      AKIN_RETURN_IF_ERROR(sinks.member(row, other, member));
    }
    for (const v1::MergedGroup& group : response.groups()) {
      if (!is_new()) continue;
      AKIN_RETURN_IF_ERROR(sinks.group(group));
    }
    for (const v1::ScoredPair& pair : response.pairs()) {
      if (!is_row(pair.key_in()) || !is_row(pair.other_key_in())) return Mismatch();
      if (!is_new()) continue;
      rows.Get(pair.key_in() - 1, row);
      rows.Get(pair.other_key_in() - 1, other);
      AKIN_RETURN_IF_ERROR(sinks.pair(row, other, pair));
    }
    for (const uint32_t groups : response.trial_groups()) {
      if (is_new()) sinks.trial(groups);
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status RunBulkGroup(const Route& route, const v1::GroupRequest::Start& start,
                          const RowSource& rows, const GroupSinks& sinks) {
  const bool gets_members = !start.options().merge() || start.with_members();
  KeptTable table(rows, gets_members || start.with_pairs() || route.resumes());
  size_t delivered = 0;
  return Persist(route, [&](grpc::ClientContext& call) {
    const auto stream = route.stub.Group(&call);
    SendStart<v1::GroupRequest>(*stream, start);
    absl::Status ours = SendTable(*stream, &v1::GroupRequest::mutable_inputs, table.FromTheStart());
    if (ours.ok()) ours = Receive(*stream, table.rows(), sinks, delivered);
    if (!ours.ok()) call.TryCancel();
    return Attempt{ours, FromGrpc(stream->Finish()), delivered};
  });
}

}  // namespace akin
