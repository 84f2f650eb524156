#include <algorithm>
#include <future>
#include <utility>

#include "base/processor.h"
#include "index/search/index.h"
#include "server/service/answerer.h"
#include "server/service/handlers.h"
#include "server/service/replies.h"
#include "server/service/reply_batcher.h"
#include "server/service/requests.h"

namespace akin {
namespace {

using LookupStream = MessageStream<v1::StreamLookupRequest, v1::StreamLookupResponse>;

constexpr uint32_t kMaxExplained = 100;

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
    constexpr size_t kAhead = 4;
    for (size_t i = 0; i < answers.size(); ++i) {
      for (const Match& later : answers[std::min(i + kAhead, answers.size() - 1)]) {
        PrefetchLine(later.row.packed().data());
        PrefetchLine(later.row.packed().data() + later.row.packed().size());
      }
      AKIN_RETURN_IF_ERROR(replies_.Add(&v1::StreamLookupResponse::add_answers, answers[i]));
    }
    return replies_.Flush();
  }

  ReplyBatcher<v1::StreamLookupResponse, v1::StreamLookupRequest> replies_;
  const bool overlaps_;
  std::future<absl::Status> writing_;  // Last, since its destructor waits for the thread.
};

absl::Status AnswerInputs(const Call& call, LookupStream& stream, v1::StreamLookupRequest& request,
                          const IndexVersion& version, const LookupTask& task, AnswerWriter& writer,
                          const Work& work) {
  RowIntake intake = RowIntake::ForLookups(version.index->definition());
  const auto write = [&](std::vector<Answer> answers) { return writer.Write(std::move(answers)); };
  Answerer answerer(call, version, task, work, write);
  const auto answer_batch = [&](const v1::StreamLookupRequest& message) -> absl::Status {
    const v1::RowBatch& batch = message.inputs();
    if (message.has_reference()) {
      return Invalid("reference: only a temporary index takes it, and only before the inputs.");
    }
    for (auto row = batch.rows().begin(); row != batch.rows().end();) {
      Rows inputs;
      while (row != batch.rows().end() && inputs.size() < task.batch_size()) {
        AKIN_RETURN_IF_ERROR(intake.Add(*row++, inputs));
      }
      AKIN_RETURN_IF_ERROR(answerer.Add(inputs));
    }
    return absl::OkStatus();
  };
  AKIN_RETURN_IF_ERROR(
      ReadBatches(stream, request, &v1::StreamLookupRequest::inputs, answer_batch));
  AKIN_RETURN_IF_ERROR(answerer.Finish());
  return writer.Finish();
}

}  // namespace

absl::Status Handle(Call& call, const v1::LookupRequest& request, v1::LookupResponse& response) {
  const Work work = call.WorkFor(request.options().threads());
  AKIN_ASSIGN_OR_RETURN(const IndexVersion version, call.Pin(request.index(), work));
  const Definition& definition = version.index->definition();
  AKIN_ASSIGN_OR_RETURN(const LookupTask task,
                        LookupTask::Of(call, request.index(), request.options(), definition));
  AKIN_RETURN_IF_ERROR(CheckKinds(task.options, definition));
  if (std::cmp_greater(request.rows_size(), task.batch_size())) {
    return Invalid("rows: give at most {}, or use StreamLookup.", task.batch_size());
  }
  Rows inputs;
  AKIN_RETURN_IF_ERROR(RowIntake::ForLookups(definition).Add(request.rows(), inputs));

  response.set_version(version.number);
  response.mutable_header()->Add(definition.header.begin(), definition.header.end());
  size_t bytes = response.ByteSizeLong();
  const auto respond = [&](const std::vector<Answer>& answers) {
    for (const Answer& answer : answers) {
      v1::Answer& message = *response.add_answers();
      ToProto(answer, message);
      bytes += message.ByteSizeLong() + sizeof(uint64_t);  // With room for its tag and length.
      if (bytes > kMaxReplyBytes) {
        return Error(absl::StatusCode::kResourceExhausted,
                     "rows: the answers pass {} bytes. Send fewer, or use StreamLookup.",
                     kMaxReplyBytes);
      }
    }
    return absl::OkStatus();
  };
  Answerer answerer(call, version, task, work, respond);
  AKIN_RETURN_IF_ERROR(answerer.Add(inputs));
  return answerer.Finish();
}

absl::Status Handle(Call& call, LookupStream& stream) {
  v1::StreamLookupRequest request;
  AKIN_ASSIGN_OR_RETURN(const auto start, ReadStart(stream, request));
  const Work work = call.WorkFor(start.options().threads());
  IndexVersion version;
  Definition definition;
  if (start.has_index()) {
    AKIN_ASSIGN_OR_RETURN(version, call.Pin(start.index(), work));
    definition = version.index->definition();
  } else if (start.has_definition()) {
    AKIN_ASSIGN_OR_RETURN(definition, FromProto(start.definition()));
  } else {
    return Invalid("start: give an index or a definition.");
  }
  AKIN_ASSIGN_OR_RETURN(LookupTask task,
                        LookupTask::Of(call, start.index(), start.options(), definition));
  task.explain_doubts = start.explain_doubts();
  if (task.explain_doubts > kMaxExplained) {
    return Invalid("explain_doubts: give at most {}.", kMaxExplained);
  }
  if (start.has_index()) AKIN_RETURN_IF_ERROR(CheckKinds(task.options, definition));

  v1::StreamLookupResponse description;
  *description.mutable_kinds() = KindsOf(definition);
  description.set_version(version.number);
  *description.mutable_definition() = WithoutSynonyms(definition);
  AKIN_RETURN_IF_ERROR(stream.Send(description));

  v1::StreamLookupResponse next;
  if (start.has_definition()) {
    AKIN_ASSIGN_OR_RETURN(version.index, BuildTemporaryIndex(stream, request, definition,
                                                             call.resources().limits.table, work));
    AKIN_RETURN_IF_ERROR(CheckKinds(task.options, version.index->definition()));
    *next.mutable_kinds() = KindsOf(version.index->definition());
    if (task.options.detail) AKIN_RETURN_IF_ERROR(stream.Send(std::exchange(next, {})));
  }
  AnswerWriter writer(stream, std::move(next), work);
  return AnswerInputs(call, stream, request, version, task, writer, work);
}

}  // namespace akin
