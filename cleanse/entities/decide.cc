#include "cleanse/entities/decide.h"

#include <pwd.h>
#include <unistd.h>

#include <utility>

#include "base/status.h"
#include "cleanse/run/input.h"
#include "client/client.h"

namespace akin::cleanse {
namespace {

// A container's user may have only a number.
std::string UserName() {
  const passwd* const user = getpwuid(geteuid());
  return user != nullptr ? user->pw_name : fmt::format("uid {}", geteuid());
}

}  // namespace

DecideTask::DecideTask(Parameters& parameters)
    : options_(parameters, *v1::DecideRequest::Start::descriptor(), {"name", "who"}) {
  parameters.Bind(
      {"--who", "NAME", "Who decided, where no column _Who says. Default: your user name."}, who_);
  parameters.Bind({"--on", "COLUMNS", "For a lookup's output: the --on that the lookup had."}, on_);
}

absl::Status DecideTask::Open(const std::string& index, const v1::Definition& definition,
                              const TableReader& table) {
  AKIN_RETURN_IF_ERROR(CheckTyped("--who", who_));
  start_.set_name(index);
  start_.set_who(who_.empty() ? UserName() : who_);
  AKIN_RETURN_IF_ERROR(options_.ApplyTo(start_));
  AKIN_ASSIGN_OR_RETURN(reader_, DecisionReader::For(table, definition, on_));
  return absl::OkStatus();
}

absl::Status DecideTask::Add(Cells row, const std::function<std::string()>& place) {
  AKIN_ASSIGN_OR_RETURN(v1::Decision decision, reader_.Read(row));
  if (decision.type() == v1::Decision::TYPE_UNSPECIFIED) {
    ++blank_rows_;
  } else {
    decisions_.push_back(std::move(decision));
    places_.push_back(place());
  }
  return absl::OkStatus();
}

absl::StatusOr<v1::DecideResponse> DecideTask::Store(const Client& client) const {
  absl::StatusOr<v1::DecideResponse> outcome = client.entities().Decide(start_, decisions_);
  if (outcome.ok()) return outcome;
  const TableOutline sent("the decisions", {}, places_);
  return Locate(outcome.status(), &sent, nullptr);
}

}  // namespace akin::cleanse
