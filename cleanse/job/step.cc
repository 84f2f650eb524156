#include "cleanse/job/step.h"

#include <optional>
#include <set>

#include "absl/strings/str_join.h"
#include "base/names.h"
#include "base/status.h"
#include "cleanse/job/job.h"

namespace akin::cleanse {

Columns Columns::Of(const TableReader& table) {
  Columns columns;
  for (const std::string& name : table.header()) {
    columns.Add(name, table.type(columns.size()).value_or(CellType::kText));
  }
  return columns;
}

void Columns::Add(std::string name, CellType type) {
  names.push_back(std::move(name));
  types.push_back(std::move(type));
}

absl::StatusOr<size_t> Columns::Find(const Node& name) const {
  AKIN_ASSIGN_OR_RETURN(const std::string text, name.Text());
  if (const std::optional<size_t> position = FindName(names, text)) return *position;
  return name.Blame(Lacks(text));
}

absl::Status Columns::Lacks(const std::string& name) const {
  return Invalid("there is no column \"{}\".{} The columns are: {}.", name, Suggestion(names, name),
                 absl::StrJoin(names, ", "));
}

absl::Status Columns::CheckDistinct() const {
  std::set<std::string_view> seen;
  for (const std::string& name : names) {
    if (name.empty()) return Invalid("a column would have no name. Give it one.");
    if (!seen.insert(name).second) {
      return Invalid("two columns would be named \"{}\". Rename one.", name);
    }
  }
  return absl::OkStatus();
}

std::string Place::ToString() const { return step->Describe(row); }

std::string Step::Describe(uint64_t row) const {
  return fmt::format("row {} from the {} on line {}", row, node_.key(), node_.line());
}

absl::StatusOr<Branch*> Step::AddBranch(std::string label, const Node& steps,
                                        const Columns& columns) {
  Branch& branch = *branches_.emplace_back(new Branch{std::move(label)});
  AKIN_RETURN_IF_ERROR(job_->Extend(branch, steps, columns));
  return &branch;
}

absl::Status Step::Emit(Cells row) {
  ++counts_.out;
  if (job_->peeking()) AKIN_RETURN_IF_ERROR(Sample(row));
  return next_ == nullptr ? absl::OkStatus() : next_->Receive(row);
}

absl::Status Step::Emit(Cells row, Branch& branch) {
  ++counts_.branched;
  return branch.steps.front()->Receive(row);
}

absl::Status Step::EmitNew(Cells row) {
  set_place({this, ++counts_.added});
  return Emit(row);
}

Place Step::place() const { return job_->place_; }

void Step::set_place(Place place) { job_->place_ = place; }

void Step::Count(std::string_view name, uint64_t rows) {
  for (auto& [known, count] : counts_.named) {
    if (known != name) continue;
    count += rows;
    return;
  }
  counts_.named.emplace_back(name, rows);
}

absl::Status Step::Receive(Cells row) {
  ++counts_.in;
  if (job_->peeking() && role() == Role::kEnds) AKIN_RETURN_IF_ERROR(Sample(row));
  const Place from = place();
  absl::Status status = Push(row);
  set_place(from);  // Another branch may be waiting for the same row.
  if (status.ok() || Node::IsBlamed(status)) return status;
  return node_.Blame(At(from.ToString(), status));
}

absl::Status Step::Sample(Cells row) {
  const size_t wanted = job_->options().peek;
  if (sample_.size() == wanted) return absl::OkStatus();
  sample_.emplace_back(row.begin(), row.end());
  if (sample_.size() < wanted || ++job_->full_samples_ < job_->steps_.size()) {
    return absl::OkStatus();
  }
  job_->cut_short_ = true;
  return absl::CancelledError("the peek has seen enough.");
}

}  // namespace akin::cleanse
