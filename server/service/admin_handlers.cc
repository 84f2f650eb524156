#include <algorithm>
#include <utility>

#include "absl/strings/ascii.h"
#include "index/tune/decisions.h"
#include "index/tune/pairs.h"
#include "index/tune/tune.h"
#include "server/catalog/catalog.h"
#include "server/catalog/managed_index.h"
#include "server/service/handlers.h"
#include "server/service/replies.h"
#include "server/service/requests.h"

namespace akin {
namespace {

constexpr uint32_t kMaxPageSize = 100;

absl::Status Describe(Call& call, const std::string& name, auto& response) {
  AKIN_ASSIGN_OR_RETURN(*response.mutable_index(), call.catalog().Describe(name, call.WorkFor()));
  return absl::OkStatus();
}

void Report(const PairTuning& tuning, v1::TuneIndexResponse& response) {
  response.mutable_pairs_before()->set_precision(tuning.before.precision);
  response.mutable_pairs_before()->set_recall(tuning.before.recall);
  response.mutable_pairs_after()->set_precision(tuning.after.precision);
  response.mutable_pairs_after()->set_recall(tuning.after.recall);
  response.set_pair_count(tuning.pairs);
  response.set_uncompared_pairs(tuning.uncompared);
}

void Report(const Tuning& tuning, v1::TuneIndexResponse& response) {
  ToProto(tuning.before, *response.mutable_before());
  ToProto(tuning.after, *response.mutable_after());
}

absl::StatusOr<Calibration> FitToPairs(const Index& index, const v1::TuneIndexRequest& request,
                                       const Work& work, v1::TuneIndexResponse& response) {
  std::vector<LabelledPair> pairs;
  for (const v1::TuneIndexRequest::Pair& pair : request.pairs()) {
    pairs.push_back({pair.key(), pair.other_key()});
    const std::string decision = absl::AsciiStrToLower(absl::StripAsciiWhitespace(pair.decision()));
    if (decision.empty()) continue;
    if (decision != "same" && decision != "different") {
      return Invalid(R"(input row {}: _Decision must be "same", "different" or blank.)",
                     pairs.size());
    }
    pairs.back().same = decision == "same";
  }
  AKIN_ASSIGN_OR_RETURN(const PairTuning tuning, TunePairs(index, pairs, Sample::kFair, work));
  Report(tuning, response);
  return tuning.calibration;
}

absl::StatusOr<Calibration> FitToDecisions(const Index& index, const Resolution& resolution,
                                           const Work& work, v1::TuneIndexResponse& response) {
  AKIN_ASSIGN_OR_RETURN(const DecisionTuning tuning, TuneByDecisions(index, resolution, work));
  if (tuning.lookups) Report(*tuning.lookups, response);
  if (tuning.pairs) Report(*tuning.pairs, response);
  return tuning.calibration;
}

}  // namespace

absl::Status Handle(Call& call, const v1::GetIndexRequest& request,
                    v1::GetIndexResponse& response) {
  AKIN_RETURN_IF_ERROR(Describe(call, request.name(), response));
  const v1::Index& index = response.index();
  if (!index.kinds().empty() ||
      std::ranges::all_of(index.definition().columns(), &v1::Column::exact)) {
    return absl::OkStatus();
  }
  // An earlier release stored no kinds. Loading finds them, but even a damaged index is described.
  call.catalog().store().Get(request.name(), call.WorkFor()).IgnoreError();
  return Describe(call, request.name(), response);
}

absl::Status Handle(Call& call, const v1::ListIndexesRequest& request,
                    v1::ListIndexesResponse& response) {
  const uint32_t page_size =
      request.page_size() == 0 ? kMaxPageSize : std::min(request.page_size(), kMaxPageSize);
  for (const std::string& name : call.catalog().Names()) {
    if (name < request.page_token()) continue;
    if (std::cmp_equal(response.indexes_size(), page_size)) {
      response.set_next_page_token(name);
      break;
    }
    v1::Index& entry = *response.add_indexes();
    if (absl::StatusOr<v1::Index> index = call.catalog().Describe(name, call.WorkFor());
        index.ok()) {
      entry = *std::move(index);
      entry.mutable_definition()->clear_synonyms();
    } else {
      entry.set_name(name);
      entry.set_problem(std::string(index.status().message()));
    }
  }
  return absl::OkStatus();
}

absl::Status Handle(Call& call, const v1::CompactIndexRequest& request,
                    v1::CompactIndexResponse& response) {
  AKIN_RETURN_IF_ERROR(call.catalog().store().Compact(request.name(), call.WorkFor()).status());
  return Describe(call, request.name(), response);
}

absl::Status Handle(Call& call, const v1::TuneIndexRequest& request,
                    v1::TuneIndexResponse& response) {
  if (request.keys_size() != request.inputs_size()) {
    return Invalid("keys: give one for each of the {} inputs, not {}.", request.inputs_size(),
                   request.keys_size());
  }
  if (!request.pairs().empty() && !request.inputs().empty()) {
    return Invalid("pairs: give either these or inputs.");
  }
  if (request.decisions() && !(request.pairs().empty() && request.inputs().empty())) {
    return Invalid("decisions: tune either by these or by a sample.");
  }
  const Work work = call.WorkFor();
  const auto fit = [&](const Index& index) -> absl::StatusOr<Calibration> {
    if (request.decisions()) {
      AKIN_ASSIGN_OR_RETURN(const IndexVersion now,
                            call.catalog().store().Get(request.name(), work));
      return FitToDecisions(index, now.resolution, work, response);
    }
    if (!request.pairs().empty()) return FitToPairs(index, request, work, response);
    Rows inputs;
    AKIN_RETURN_IF_ERROR(RowIntake::ForLookups(index.definition()).Add(request.inputs(), inputs));
    const std::vector<std::string> keys(request.keys().begin(), request.keys().end());
    AKIN_ASSIGN_OR_RETURN(const Tuning tuning, Tune(index, inputs, keys, work));
    Report(tuning, response);
    return tuning.calibration;
  };
  AKIN_RETURN_IF_ERROR(call.catalog().store().Calibrate(request.name(), fit, work).status());
  return Describe(call, request.name(), response);
}

absl::Status Handle(Call& call, const v1::VerifyIndexRequest& request,
                    v1::VerifyIndexResponse& response) {
  AKIN_ASSIGN_OR_RETURN(const std::vector<std::string> repairs,
                        call.catalog().store().Verify(request.name(), call.WorkFor()));
  response.mutable_repairs()->Add(repairs.begin(), repairs.end());
  return Describe(call, request.name(), response);
}

absl::Status Handle(Call& call, const v1::DeleteIndexRequest& request,
                    v1::DeleteIndexResponse& response) {
  return call.catalog().Change(request.name(), [&](ManagedIndex& index) -> absl::Status {
    AKIN_ASSIGN_OR_RETURN(const std::string notes, index.Drop(request.force(), call.WorkFor()));
    response.set_notes(std::string(absl::StripLeadingAsciiWhitespace(notes)));
    return absl::OkStatus();
  });
}

}  // namespace akin
