#include <algorithm>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "index/merge/record_merger.h"
#include "server/catalog/definitions.h"
#include "server/service/handlers.h"
#include "server/service/replies.h"
#include "server/service/reply_batcher.h"

namespace akin {
namespace {

// Of what GetEntity sends.
constexpr size_t kMaxEntityRows = 1000;
constexpr int kMaxLinks = 2000;
constexpr size_t kMaxHistory = 1000;

absl::Status RequireEntities(const std::string& name, const IndexVersion& version) {
  if (version.index->definition().entities) return absl::OkStatus();
  return Error(absl::StatusCode::kFailedPrecondition,
               "the index \"{}\" keeps no entities. Create or rebuild it with --entities.", name);
}

// Up to `most`, in the order of their keys.
std::vector<Row> RowsOfEntity(const IndexVersion& version, EntityId entity,
                              size_t most = SIZE_MAX) {
  std::vector<Row> rows;
  for (const std::string& key : version.resolution.KeysOf(entity)) {
    if (rows.size() == most) break;
    rows.push_back(version.index->FindRow(key).value());
  }
  return rows;
}

// `definition` is the version's, but may have other merge rules.
RecordMerger MergerOf(const IndexVersion& version, const Definition& definition) {
  const auto sample = [&] {
    constexpr size_t kSampled = 1000;
    const std::vector<EntityId> entities = version.resolution.Entities();
    std::vector<Row> rows;
    for (size_t i = 0; i < entities.size(); i += entities.size() / kSampled + 1) {
      const std::vector<Row> more = RowsOfEntity(version, entities[i], kSampled);
      rows.insert(rows.end(), more.begin(), more.end());
    }
    return rows;
  };
  return {definition, sample};
}

absl::StatusOr<Definition> WithRulesOf(const v1::ListEntitiesRequest& request,
                                       Definition definition) {
  if (!request.merge() && !request.merge_rules().empty()) {
    return Invalid("merge_rules: they need merge.");
  }
  AKIN_ASSIGN_OR_RETURN(const std::vector<MergeRule> given,
                        FromProto(request.merge_rules(), definition.header));
  std::erase_if(definition.merge_rules, [&](const MergeRule& own) {
    return std::ranges::count(given, own.column, &MergeRule::column) > 0;
  });
  definition.merge_rules.insert(definition.merge_rules.end(), given.begin(), given.end());
  AKIN_RETURN_IF_ERROR(Validate(definition));
  return definition;
}

absl::StatusOr<EntityId> FindEntity(const v1::GetEntityRequest& request,
                                    const Resolution& resolution) {
  if ((request.entity() == 0) == request.key().empty()) {
    return Invalid("entity: give either this or the key of a row.");
  }
  const bool by_key = request.entity() == 0;
  const EntityId entity =
      by_key ? resolution.EntityOf(request.key()) : resolution.SuccessorOf(request.entity());
  if (entity != 0) return entity;
  if (by_key) return absl::NotFoundError("key: the index has no row with this key.");
  return Error(absl::StatusCode::kNotFound, "entity: {} has ended, or was never given out.",
               request.entity());
}

// Counts what goes into one list of a reply, so that wide rows cannot make the reply too large.
class ByteAllowance {
 public:
  // Whether there was room.
  bool Spend(size_t bytes) {
    spent_ += bytes;
    return spent_ <= kMaxReplyBytes / 4;
  }

 private:
  size_t spent_ = 0;
};

// Those that a person decided on come first, and then the likeliest. Each starts at one of the rows
// in `response`, and ends at another or at a neighbour.
void AddLinks(const IndexVersion& version, EntityId entity, v1::GetEntityResponse& response) {
  const Resolution& resolution = version.resolution;
  const std::vector<std::string> keys = resolution.KeysOf(entity);
  const absl::flat_hash_set<std::string> shown(keys.begin(), keys.begin() + response.rows_size());
  std::vector<EntityLink> links = resolution.LinksOf(entity);
  std::ranges::stable_sort(links, std::greater(), [](const EntityLink& link) {
    return std::pair(link.decision.has_value(), link.confidence);
  });
  absl::flat_hash_set<std::string> neighbours;
  ByteAllowance allowance;
  for (EntityLink& link : links) {
    if (!shown.contains(link.key)) std::swap(link.key, link.other_key);
    const EntityId other = resolution.EntityOf(link.other_key);
    if (!shown.contains(link.key) || other == 0 ||
        (other == entity && !shown.contains(link.other_key)))
      continue;
    v1::GetEntityResponse::Link& message = *response.add_links();
    ToProto(link, message);
    size_t bytes = message.ByteSizeLong();
    if (other != entity && neighbours.insert(link.other_key).second) {
      const Row row = version.index->FindRow(link.other_key).value();
      ToProto(other, resolution.KeysOf(other).size(), row.Cells(), *response.add_neighbours());
      bytes += row.packed().size();
    }
    if (!allowance.Spend(bytes) || response.links_size() == kMaxLinks) return;
  }
}

}  // namespace

absl::Status Handle(Call& call,
                    MessageStream<v1::ListEntitiesRequest, v1::ListEntitiesResponse>& stream) {
  AKIN_ASSIGN_OR_RETURN(const v1::ListEntitiesRequest request, stream.ReadRequest());
  AKIN_ASSIGN_OR_RETURN(const IndexVersion version, call.Pin(request.name(), call.WorkFor()));
  AKIN_RETURN_IF_ERROR(RequireEntities(request.name(), version));
  AKIN_ASSIGN_OR_RETURN(const Definition definition,
                        WithRulesOf(request, version.index->definition()));
  const RecordMerger merger = MergerOf(version, definition);

  v1::ListEntitiesResponse first;
  first.set_version(version.number);
  first.mutable_header()->Add(definition.header.begin(), definition.header.end());
  ReplyBatcher replies(stream, std::move(first));
  std::vector<std::string_view> cells;
  for (const EntityId entity : version.resolution.Entities()) {
    const std::vector<Row> rows = RowsOfEntity(version, entity);
    for (size_t i = 0; i < (request.merge() ? 1 : rows.size()); ++i) {
      if (request.merge()) {
        cells = merger.Merge(rows);
      } else {
        rows[i].Unpack(cells);
      }
      AKIN_RETURN_IF_ERROR(
          replies.Add(&v1::ListEntitiesResponse::add_rows, entity, rows.size(), cells));
    }
  }
  return replies.Finish();
}

absl::Status Handle(Call& call, const v1::GetEntityRequest& request,
                    v1::GetEntityResponse& response) {
  AKIN_ASSIGN_OR_RETURN(const IndexVersion version, call.Pin(request.name(), call.WorkFor()));
  AKIN_RETURN_IF_ERROR(RequireEntities(request.name(), version));
  AKIN_ASSIGN_OR_RETURN(const EntityId entity, FindEntity(request, version.resolution));
  const Definition& definition = version.index->definition();
  const std::vector<Row> rows = RowsOfEntity(version, entity);
  response.set_entity(entity);
  response.set_version(version.number);
  response.set_size(rows.size());
  response.mutable_header()->Add(definition.header.begin(), definition.header.end());
  ToProto(MergerOf(version, definition).Merge(rows), *response.mutable_merged());

  ByteAllowance allowance;
  for (const Row row : std::span(rows).first(std::min(rows.size(), kMaxEntityRows))) {
    ToProto(row.Cells(), *response.add_rows());
    if (!allowance.Spend(row.packed().size())) break;
  }
  AddLinks(version, entity, response);
  const std::vector<EntityEvent> history = version.resolution.HistoryOf(entity);
  for (const EntityEvent& event : std::span(history).last(std::min(history.size(), kMaxHistory))) {
    ToProto(event, *response.add_history());
  }
  return absl::OkStatus();
}

absl::Status Handle(Call& call,
                    MessageStream<v1::ListEventsRequest, v1::ListEventsResponse>& stream) {
  AKIN_ASSIGN_OR_RETURN(const v1::ListEventsRequest request, stream.ReadRequest());
  AKIN_ASSIGN_OR_RETURN(const IndexVersion version, call.Pin(request.name(), call.WorkFor()));
  // If a rebuild did away with the entities, whoever follows the log must learn that they ended.
  const auto stop = [](const EntityEvent& /*event*/) { return absl::CancelledError(); };
  const bool has_no_log = version.resolution.ForEachEvent(0, stop).ok();
  if (has_no_log) AKIN_RETURN_IF_ERROR(RequireEntities(request.name(), version));
  if (request.since() > version.number) {
    return Invalid(
        "since: the index is only at version {}. If it was dropped and made again, start from 0.",
        version.number);
  }

  v1::ListEventsResponse first;
  first.set_version(version.number);
  ReplyBatcher replies(stream, std::move(first));
  const auto send = [&](const EntityEvent& event) {
    return replies.Add(&v1::ListEventsResponse::add_events, event);
  };
  AKIN_RETURN_IF_ERROR(version.resolution.ForEachEvent(request.since(), send));
  return replies.Finish();
}

}  // namespace akin
