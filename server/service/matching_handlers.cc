#include <algorithm>
#include <future>
#include <utility>

#include "index/grouping/group.h"
#include "index/search/index.h"
#include "index/tokens/profile.h"
#include "server/catalog/catalog.h"
#include "server/service/handlers.h"
#include "server/service/replies.h"
#include "server/service/requests.h"
#include "server/service/review_sampler.h"

namespace akin {
namespace {

using absl::StatusCode;
using LookupStream = MessageStream<v1::StreamLookupRequest, v1::StreamLookupResponse>;
using GroupStream = MessageStream<v1::GroupRequest, v1::GroupResponse>;

// The most matches that are sought at once.
constexpr size_t kMaxMatchesHeld = 10'000;
// What a client accepts unless it is told otherwise.
constexpr size_t kMaxReplyBytes = 4 << 20;
constexpr size_t kStreamedReplyBytes = 256 << 10;
constexpr uint32_t kMaxExplained = 100;
constexpr int kMaxTrials = 10;

// Gathers results into replies of a size that any client accepts.
template <typename Response, typename Request>
class ReplyBatcher {
 public:
  // The results in the first reply are added to `first`.
  ReplyBatcher(MessageStream<Request, Response>& stream, Response first)
      : stream_(stream), reply_(std::move(first)) {}

  // Adds to the reply's repeated field, through its `add` method, what ToProto() makes of `result`.
  absl::Status Add(auto add, const auto&... result) {
    auto& message = *(reply_.*add)();
    ToProto(result..., message);
    bytes_ += message.ByteSizeLong();
    return bytes_ < kStreamedReplyBytes ? absl::OkStatus() : Flush();
  }

  absl::Status Flush() {
    if (bytes_ == 0) return absl::OkStatus();
    if (!stream_.Write(reply_)) return absl::CancelledError("the client has gone.");
    reply_.Clear();
    bytes_ = 0;
    return absl::OkStatus();
  }

 private:
  MessageStream<Request, Response>& stream_;
  Response reply_;
  size_t bytes_ = 0;
};

absl::StatusOr<Store::Version> Pin(const Call& call, const std::string& name, const Work& work) {
  AKIN_ASSIGN_OR_RETURN(IndexCatalog* const catalog, call.resources().RequireCatalog());
  return catalog->Get(name, work);
}

absl::StatusOr<std::shared_ptr<const Index>> BuildTemporaryIndex(LookupStream& stream,
                                                                 v1::StreamLookupRequest& request,
                                                                 const Definition& definition,
                                                                 const TableLimits& limits,
                                                                 const Work& work) {
  RowIntake intake = RowIntake::ForTable("reference", definition, limits);
  Rows rows;
  AKIN_RETURN_IF_ERROR(
      ReadBatches(stream, request, &v1::StreamLookupRequest::reference,
                  [&](const v1::StreamLookupRequest& message) {
                    const v1::RowBatch& batch = message.reference();
                    if (batch.last() || !message.has_inputs())
                      return intake.Add(batch.rows(), rows);
                    return Invalid("inputs: they must wait for the last batch of the reference.");
                  }));
  request.clear_reference();
  return Index::Build(definition, std::move(rows), work);
}

// Writes each batch of answers while the next is read and matched, if the call may use two threads.
class AnswerWriter {
 public:
  AnswerWriter(LookupStream& stream, v1::StreamLookupResponse first, const Work& work)
      : replies_(stream, std::move(first)), overlaps_(work.ThreadCount() > 1) {}

  absl::Status Write(std::vector<Answer> answers) {
    AKIN_RETURN_IF_ERROR(Finish());
    if (!overlaps_) return WriteNow(answers);
    writing_ = std::async(std::launch::async, [this, batch = std::move(answers)]() mutable {
      return WriteNow(std::exchange(batch, {}));  // Freeing them is part of the work.
    });
    return absl::OkStatus();
  }

  absl::Status Finish() { return writing_.valid() ? writing_.get() : absl::OkStatus(); }

 private:
  absl::Status WriteNow(const std::vector<Answer>& answers) {
    for (const Answer& answer : answers) {
      AKIN_RETURN_IF_ERROR(replies_.Add(&v1::StreamLookupResponse::add_answers, answer));
    }
    return replies_.Flush();
  }

  ReplyBatcher<v1::StreamLookupResponse, v1::StreamLookupRequest> replies_;
  const bool overlaps_;
  std::future<absl::Status> writing_;  // Last, since its destructor waits for the thread.
};

absl::Status AnswerInputs(const Call& call, LookupStream& stream, v1::StreamLookupRequest& request,
                          const Index& index, const LookupOptions& options, ReviewSampler sample,
                          AnswerWriter& writer, const Work& work) {
  RowIntake intake = RowIntake::ForLookups(index.definition());
  const auto answer_batch = [&](const v1::StreamLookupRequest& message) -> absl::Status {
    const v1::RowBatch& batch = message.inputs();
    if (message.has_reference()) {
      return Invalid("reference: only a temporary index takes it, and only before the inputs.");
    }
    for (auto row = batch.rows().begin(); row != batch.rows().end();) {
      Rows inputs;
      while (row != batch.rows().end() && inputs.size() < kMaxMatchesHeld / options.max_matches) {
        AKIN_RETURN_IF_ERROR(intake.Add(*row++, inputs));
      }
      AKIN_ASSIGN_OR_RETURN(auto answers, index.Lookup(inputs, options, work));
      AKIN_RETURN_IF_ERROR(sample.Explain(index, inputs, options, work, answers));
      call.resources().metrics->CountAnswers(answers);
      AKIN_RETURN_IF_ERROR(writer.Write(std::move(answers)));
    }
    return absl::OkStatus();
  };
  AKIN_RETURN_IF_ERROR(
      ReadBatches(stream, request, &v1::StreamLookupRequest::inputs, answer_batch));
  return writer.Finish();
}

// That of the table to group: as given, or a stored index's with the table's names.
absl::StatusOr<Definition> DefinitionToGroup(const Call& call, const v1::GroupRequest::Start& start,
                                             const Work& work) {
  const v1::Definition& given = start.definition();
  if (start.index().empty()) {
    if (!start.input_columns().empty()) return Invalid("input_columns: they need an index.");
    return FromProto(given);
  }
  if (!given.columns().empty() || !given.synonyms().empty() || !given.synonym_lists().empty()) {
    return Invalid("definition: with an index, give only the header.");
  }
  AKIN_ASSIGN_OR_RETURN(const Store::Version version, Pin(call, start.index(), work));
  const Definition& stored = version.index->definition();
  Definition definition = stored;
  definition.key.clear();
  definition.header.assign(given.header().begin(), given.header().end());
  for (const auto& names : start.input_columns()) {
    const auto column = std::ranges::find(stored.columns, names.first, &Column::name);
    if (column == stored.columns.end()) {
      return Invalid("input_columns: the index does not compare \"{}\".", names.first);
    }
    definition.columns[column - stored.columns.begin()].name = names.second;
  }
  AKIN_RETURN_IF_ERROR(Validate(definition));
  return definition;
}

absl::Status CheckTrials(const v1::GroupRequest::Start& start) {
  if (start.trial_thresholds_size() > kMaxTrials) {
    return Invalid("trial_thresholds: give at most {}.", kMaxTrials);
  }
  for (const double threshold : start.trial_thresholds()) {
    AKIN_RETURN_IF_ERROR(ValidateScore("trial_thresholds", threshold));
  }
  return absl::OkStatus();
}

absl::StatusOr<uint32_t> CountGroups(const Index& table, GroupOptions options, double threshold,
                                     const Work& work) {
  options.threshold = threshold;
  options.min_confidence.reset();
  AKIN_ASSIGN_OR_RETURN(const Grouping grouping, Group(table, options, work));
  uint32_t groups = 0;
  for (size_t row = 0; row < grouping.members.size(); ++row)
    groups += grouping.members[row].canonical == row;
  return groups;
}

}  // namespace

absl::Status Handle(Call& call, const v1::LookupRequest& request, v1::LookupResponse& response) {
  const Work work = call.WorkFor(request.options().threads());
  AKIN_ASSIGN_OR_RETURN(const Store::Version version, Pin(call, request.index(), work));
  const Definition& definition = version.index->definition();
  AKIN_ASSIGN_OR_RETURN(const LookupOptions options, FromProto(request.options(), definition));
  AKIN_RETURN_IF_ERROR(CheckKinds(options, definition));
  if (const size_t most = kMaxMatchesHeld / options.max_matches;
      std::cmp_greater(request.rows_size(), most)) {
    return Invalid("rows: give at most {}, or use StreamLookup.", most);
  }
  Rows inputs;
  AKIN_RETURN_IF_ERROR(RowIntake::ForLookups(definition).Add(request.rows(), inputs));
  AKIN_ASSIGN_OR_RETURN(const auto answers, version.index->Lookup(inputs, options, work));
  call.resources().metrics->CountAnswers(answers);

  response.set_version(version.number);
  response.mutable_header()->Add(definition.header.begin(), definition.header.end());
  size_t bytes = response.ByteSizeLong();
  for (const Answer& answer : answers) {
    v1::Answer& message = *response.add_answers();
    ToProto(answer, message);
    bytes += message.ByteSizeLong() + sizeof(uint64_t);  // With room for its tag and length.
    if (bytes > kMaxReplyBytes) {
      return Error(StatusCode::kResourceExhausted,
                   "rows: the answers pass {} bytes. Send fewer, or use StreamLookup.",
                   kMaxReplyBytes);
    }
  }
  return absl::OkStatus();
}

absl::Status Handle(Call& call, LookupStream& stream) {
  v1::StreamLookupRequest request;
  AKIN_ASSIGN_OR_RETURN(const auto start, ReadStart(stream, request));
  const Work work = call.WorkFor(start.options().threads());
  Store::Version version;
  Definition definition;
  if (start.has_index()) {
    AKIN_ASSIGN_OR_RETURN(version, Pin(call, start.index(), work));
    definition = version.index->definition();
  } else if (start.has_definition()) {
    AKIN_ASSIGN_OR_RETURN(definition, FromProto(start.definition()));
  } else {
    return Invalid("start: give an index or a definition.");
  }
  AKIN_ASSIGN_OR_RETURN(const LookupOptions options, FromProto(start.options(), definition));
  if (start.explain_doubts() > kMaxExplained) {
    return Invalid("explain_doubts: give at most {}.", kMaxExplained);
  }

  if (start.has_index()) AKIN_RETURN_IF_ERROR(CheckKinds(options, definition));

  v1::StreamLookupResponse description;
  *description.mutable_kinds() = KindsOf(definition);
  description.set_version(version.number);
  ToProto(definition, *description.mutable_definition());
  description.mutable_definition()->clear_synonyms();
  if (!stream.Write(description)) return absl::CancelledError("the client has gone.");

  v1::StreamLookupResponse next;
  if (start.has_definition()) {
    AKIN_ASSIGN_OR_RETURN(version.index, BuildTemporaryIndex(stream, request, definition,
                                                             call.resources().limits.table, work));
    AKIN_RETURN_IF_ERROR(CheckKinds(options, version.index->definition()));
    *next.mutable_kinds() = KindsOf(version.index->definition());
    if (options.detail && !stream.Write(std::exchange(next, {}))) {
      return absl::CancelledError("the client has gone.");
    }
  }
  AnswerWriter writer(stream, std::move(next), work);
  return AnswerInputs(call, stream, request, *version.index, options,
                      ReviewSampler(start.explain_doubts()), writer, work);
}

absl::Status Handle(Call& call, GroupStream& stream) {
  v1::GroupRequest request;
  AKIN_ASSIGN_OR_RETURN(const auto start, ReadStart(stream, request));
  const Work work = call.WorkFor(start.options().threads());
  AKIN_ASSIGN_OR_RETURN(Definition definition, DefinitionToGroup(call, start, work));
  AKIN_ASSIGN_OR_RETURN(const GroupOptions options, FromProto(start.options(), definition));
  AKIN_RETURN_IF_ERROR(CheckTrials(start));
  AKIN_ASSIGN_OR_RETURN(
      Rows rows,
      ReadWholeTable(stream, request, &v1::GroupRequest::inputs,
                     RowIntake::ForTable("input", definition, call.resources().limits.table)));
  if (HasProvisionalProfile(definition)) definition.profiles = ProfileColumns(definition, rows);
  AKIN_ASSIGN_OR_RETURN(const auto table, Index::Build(definition, std::move(rows), work));
  AKIN_ASSIGN_OR_RETURN(const Grouping grouping, Group(*table, options, work));
  v1::GroupResponse trials;
  for (const double threshold : start.trial_thresholds()) {
    AKIN_ASSIGN_OR_RETURN(const uint32_t groups, CountGroups(*table, options, threshold, work));
    trials.add_trial_groups(groups);
  }

  v1::GroupResponse first;
  *first.mutable_kinds() = KindsOf(table->definition());
  ReplyBatcher replies(stream, std::move(first));
  if (start.options().merge()) {
    const MergedGroups merged = Merge(*table, grouping);
    for (size_t group = 0; group < merged.rows.size(); ++group) {
      AKIN_RETURN_IF_ERROR(replies.Add(&v1::GroupResponse::add_groups, merged, group));
    }
  }
  if (!start.options().merge() || start.with_members()) {
    for (size_t row = 0; row < grouping.members.size(); ++row) {
      AKIN_RETURN_IF_ERROR(replies.Add(&v1::GroupResponse::add_members, grouping, row));
    }
  }
  AKIN_RETURN_IF_ERROR(replies.Flush());
  if (trials.trial_groups().empty() || stream.Write(trials)) return absl::OkStatus();
  return absl::CancelledError("the client has gone.");
}

}  // namespace akin
