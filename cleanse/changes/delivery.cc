#include "cleanse/changes/delivery.h"

#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <string>
#include <system_error>
#include <vector>

#include "absl/strings/str_split.h"
#include "base/status.h"
#include "table/open.h"
#include "table/sql/address.h"

namespace akin::cleanse {
namespace {

void FindDestinations(const Branch& branch, std::vector<const Step*>& found) {
  for (const auto& step : branch.steps) {
    if (step->role() == Step::Role::kKeeps) found.push_back(step.get());
    for (const auto& inner : step->branches()) FindDestinations(*inner, found);
  }
}

std::vector<const Step*> Destinations(const Job& job) {
  std::vector<const Step*> found;
  FindDestinations(job.main_branch(), found);
  return found;
}

std::string Title(const Step* step) {
  return fmt::format("{} {}", step->node().key(), step->label());
}

absl::StatusOr<bool> HasPendingRow(const Job& job, const Step& step, State& state) {
  if (step.node().key() != "write") return false;
  const Node name = step.node().kind() == Node::Kind::kMap ? step.node()["table"] : step.node();
  AKIN_ASSIGN_OR_RETURN(const std::string text, name.Text());
  const std::string table = Absolute(text, job.folder());
  std::error_code error;
  if (!sql::IsAddress(table) && !std::filesystem::is_regular_file(FileOf(table), error))
    return false;

  AKIN_ASSIGN_OR_RETURN(const auto reader, OpenReader(table));
  AKIN_ASSIGN_OR_RETURN(const size_t number, reader->Find(kNumberColumn));
  AKIN_ASSIGN_OR_RETURN(const size_t time, reader->Find(kTimeColumn));
  while (true) {
    AKIN_ASSIGN_OR_RETURN(const bool more, reader->Next());
    if (!more) return false;
    AKIN_ASSIGN_OR_RETURN(const bool pending,
                          state.IsPending(reader->row()[number], reader->row()[time]));
    if (pending) return true;
  }
}

}  // namespace

absl::Status NoteDestinations(const Job& job, bool repeats, State& state) {
  std::string titles;
  for (const Step* step : Destinations(job)) {
    if (!repeats && step->counts().in > 0) titles.append(Title(step)).push_back('\n');
  }
  return state.Set("destinations", titles);
}

absl::Status ClearIfDelivered(const Job& job, State& state) {
  AKIN_ASSIGN_OR_RETURN(const bool pending, state.HasPending());
  AKIN_ASSIGN_OR_RETURN(const std::string noted, state.Get("destinations"));
  if (!pending || noted.empty()) return absl::OkStatus();
  const std::vector<const Step*> steps = Destinations(job);
  const std::vector<std::string> titles = absl::StrSplit(noted, '\n', absl::SkipEmpty());
  const bool delivered = std::ranges::all_of(titles, [&](const std::string& title) {
    const auto step = std::ranges::find(steps, title, Title);
    return step != steps.end() && HasPendingRow(job, **step, state).value_or(false);
  });
  return delivered ? state.ClearPending() : absl::OkStatus();
}

}  // namespace akin::cleanse
