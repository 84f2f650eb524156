#include "absl/time/time.h"
#include "base/null.h"
#include "base/status.h"
#include "cleanse/entities/decision_table.h"
#include "cleanse/entities/listing.h"
#include "cleanse/report/text.h"
#include "cleanse/run/flags.h"
#include "client/client.h"

namespace akin::cleanse {
namespace {

class DecisionListing final : public Listing {
 public:
  DecisionListing(Parameters& parameters, Output& output) : Listing(parameters, output) {}

  std::string Summary() const override { return Count(rows(), "decision") + "."; }

 private:
  absl::Status List(const Client& client, const std::string& index) override {
    v1::ListDecisionsRequest request;
    request.set_name(index);
    AKIN_RETURN_IF_ERROR(
        client.entities().ListDecisions(request, [&](const auto& part) -> absl::Status {
          if (!is_open()) {
            definition_ = part.definition();
            AKIN_RETURN_IF_ERROR(Open({{kKeyColumn},
                                       {kOtherKeyColumn},
                                       {kDecisionColumn},
                                       {kWhoColumn},
                                       {"_Time"},
                                       {kInputColumn}}));
          }
          for (const v1::Decision& decision : part.decisions()) {
            AKIN_RETURN_IF_ERROR(WriteDecision(decision));
          }
          return absl::OkStatus();
        }));
    return CheckNoAnswerIsLost(client, index, output().ReplacedTables());
  }

  absl::Status WriteDecision(const v1::Decision& decision) {
    const std::string type = EnumText(*v1::Decision::Type_descriptor(), decision.type());
    const std::string time = absl::FormatTime(
        "%Y-%m-%dT%H:%M:%SZ", absl::FromUnixSeconds(decision.time()), absl::UTCTimeZone());
    const bool is_lookup = decision.key().empty();
    const std::string input = is_lookup ? InputText(decision.input(), definition_) : "";
    return Write(std::vector<std::string_view>{is_lookup ? kNull : decision.key(),
                                               decision.other_key(), type, decision.who(), time,
                                               is_lookup ? input : kNull});
  }

  v1::Definition definition_;
};

}  // namespace

std::unique_ptr<Listing> NewDecisionListing(Parameters& parameters, Output& output) {
  return std::make_unique<DecisionListing>(parameters, output);
}

}  // namespace akin::cleanse
