#include "cleanse/job/job.h"

#include <algorithm>
#include <filesystem>

#include "absl/strings/str_join.h"
#include "base/names.h"
#include "base/shrinking.h"
#include "base/status.h"
#include "cleanse/report/text.h"
#include "table/open.h"

namespace akin::cleanse {
namespace {

class Discard final : public Step {
  Role role() const override { return Role::kEnds; }
  absl::Status Open() override { return absl::OkStatus(); }
  absl::Status Push(Cells /*row*/) override {
    CountDropped(1);
    return absl::OkStatus();
  }
};

// A data directory cannot be open for reading while it is open for change. So if one step changes
// an index while the rows flow, all of them ask to.
class ChangingService final : public Service {
 public:
  explicit ChangingService(std::unique_ptr<Service> service) : service_(std::move(service)) {}

  bool has_credentials() const override { return service_->has_credentials(); }

  absl::Status Use(Stored stored,
                   const std::function<absl::Status(const Client&)>& job) const override {
    return service_->Use(stored == Stored::kRead ? Stored::kChanged : stored, job);
  }

 private:
  const std::unique_ptr<Service> service_;
};

bool KeepsReviews(const Node& node) {
  return (node.key() == "lookup" && node["keep_reviews"].FlagOr(false).value_or(false)) ||
         std::ranges::any_of(node.children(), KeepsReviews);
}

std::vector<std::string> NamesOf(const std::vector<StepKind>& kinds) {
  std::vector<std::string> names(kinds.size());
  std::ranges::transform(kinds, names.begin(), &StepKind::name);
  return names;
}

absl::StatusOr<const StepKind*> KindOf(const Node& item, const JobOptions& options) {
  if (item.kind() != Node::Kind::kMap || item.children().empty()) {
    return item.Wrong("a step is a name with a value, such as `- write: out.csv`.");
  }
  const Node& step = item.children().front();
  if (item.children().size() > 1) {
    return item.children()[1].Wrong(
        "the step is already a {}. Start another step with \"- \", or indent this under it.",
        step.key());
  }
  const auto kind = std::ranges::find(options.steps, step.key(), &StepKind::name);
  if (kind != options.steps.end()) return &*kind;
  if (std::ranges::count(options.sources, step.key(), &StepKind::name) > 0) {
    return step.Wrong("this is a source. A job has one, above its steps.");
  }
  const std::vector<std::string> names = NamesOf(options.steps);
  return step.Wrong("there is no such step.{} The steps are: {}.", Suggestion(names, step.key()),
                    absl::StrJoin(names, ", "));
}

absl::Status CheckCountsAddUp(const Step& step) {
  const Counts& counts = step.counts();
  const uint64_t due = counts.in + counts.added;
  const uint64_t found = counts.out + counts.branched + counts.dropped;
  if (due == found) return absl::OkStatus();
  return step.node().Blame(Error(
      absl::StatusCode::kDataLoss,
      "the rows do not add up: {} came in, so {} should have come out, but {} did. Nothing was "
      "committed.",
      counts.in, due - counts.dropped, found - counts.dropped));
}

}  // namespace

absl::Status Job::Open(const std::string& path) {
  AKIN_ASSIGN_OR_RETURN(root_, LoadJobFile(path));
  path_ = path;
  folder_ = std::filesystem::absolute(path).parent_path();
  uses_.push_back({.table = path});
  std::vector<std::string> keys = NamesOf(options_.sources);
  keys.insert(keys.end(), {"exclude", "force", "steps"});
  AKIN_RETURN_IF_ERROR(root_.AllowKeys(keys));
  AKIN_ASSIGN_OR_RETURN(const bool force, root_["force"].FlagOr(false));
  options_.force |= force;
  AKIN_RETURN_IF_ERROR(OpenSource());
  return Extend(main_branch_, root_["steps"], main_branch_.steps.front()->output());
}

absl::Status Job::OpenSource() {
  const StepKind* source = nullptr;
  for (const StepKind& kind : options_.sources) {
    if (!root_[kind.name].given()) continue;
    if (source != nullptr) {
      return root_[kind.name].Wrong("a job has one source, and this one has `{}`.", source->name);
    }
    source = &kind;
  }
  if (source == nullptr) return root_.Wrong("the job has no source. Add `read: TABLE`.");
  return Append(main_branch_, source->make(), root_[source->name], {}, /*is_last=*/false);
}

absl::Status Job::Extend(Branch& branch, const Node& steps, const Columns& columns) {
  const std::vector<Node> items = steps.Items();
  const Columns* input = &columns;
  Step::Role role = Step::Role::kPasses;
  for (const Node& item : items) {
    AKIN_ASSIGN_OR_RETURN(const StepKind* const kind, KindOf(item, options_));
    const Node& node = item.children().front();
    if (role == Step::Role::kEnds) {
      return node.Wrong("no rows get past the {} above. Move this step into one of its branches.",
                        branch.steps.back()->node().key());
    }
    AKIN_RETURN_IF_ERROR(Append(branch, kind->make(), node, *input, &item == &items.back()));
    input = &branch.steps.back()->output();
    role = branch.steps.back()->role();
  }
  if (role != Step::Role::kPasses) return absl::OkStatus();
  return Append(branch, std::make_unique<Discard>(), steps["discard"], *input, /*is_last=*/true);
}

absl::Status Job::Append(Branch& branch, std::unique_ptr<Step> step, const Node& node,
                         const Columns& input, bool is_last) {
  step->job_ = this;
  step->node_ = node;
  step->is_last_ = is_last;
  step->input_ = step->output_ = input;
  if (!branch.steps.empty()) branch.steps.back()->next_ = step.get();
  steps_.push_back(step.get());
  return node.Blame(branch.steps.emplace_back(std::move(step))->Open());
}

std::unique_ptr<Service> Job::Connect(Parameters& step) const {
  std::unique_ptr<Service> service = options_.connect(step);
  if (peeking() || !KeepsReviews(steps())) return service;
  return std::make_unique<ChangingService>(std::move(service));
}

absl::StatusOr<std::string> Job::Input(const Node& name, const std::string& query) {
  return Resolve(name, false, query);
}

absl::StatusOr<std::string> Job::Output(const Node& name) { return Resolve(name, true, ""); }

absl::StatusOr<std::string> Job::Resolve(const Node& name, bool written, const std::string& query) {
  AKIN_ASSIGN_OR_RETURN(const std::string text, name.Text());
  if (text.empty()) return name.Wrong("name a table.");
  std::string table = Absolute(text, folder_);
  AKIN_RETURN_IF_ERROR(name.Blame(Claim(WithQuery(table, query), written, name.line())));
  if (!written && steps_.size() == 1) source_table_ = table;
  return table;
}

absl::Status Job::Claim(const std::string& table, bool written, int line) {
  const std::string stream = written ? "/dev/stdout" : "/dev/stdin";
  const Use claimed{table == "-" ? stream : table, written, line};
  for (const Use& use : uses_) {
    const bool both_read = !written && !use.written;
    if (both_read ? claimed.table != stream || use.table != stream
                  : use.table != claimed.table && !Overlap(use.table, claimed.table)) {
      continue;
    }
    const std::string name = WithoutPassword(claimed.table);
    if (use.line == 0) return Invalid("{} is the job itself. Give another name.", name);
    return Invalid("{} is also {} on line {}. Give one of them another name.", name,
                   use.written ? "written" : "read", use.line);
  }
  uses_.push_back(claimed);
  return absl::OkStatus();
}

std::vector<std::string> Job::Inputs() const {
  std::vector<std::string> inputs;
  for (const Use& use : uses_) {
    if (!use.written) inputs.push_back(use.table);
  }
  return inputs;
}

absl::Status Job::CheckSourceIsWhole(const std::string& place, uint64_t old_rows,
                                     uint64_t rows) const {
  if (forced() || !IsDrasticShrinking(old_rows, rows)) return absl::OkStatus();
  return Invalid(
      "{} has {}, but {} came in, so the source may be cut off. Check it, or run the job with "
      "`--force`.",
      place, Count(old_rows, "row"), Number(rows));
}

absl::Status Job::Run() {
  for (Step* step : steps_) {
    const absl::Status finished = step->Finish();
    if (cut_short_) return absl::OkStatus();
    AKIN_RETURN_IF_ERROR(step->node().Blame(finished));
  }
  if (peeking()) return absl::OkStatus();

  session_.progress.Begin("saving");
  std::ranges::rotate(steps_, steps_.begin() + 1);  // From here on, the source comes last.
  AKIN_RETURN_IF_ERROR(ForEachStep(&Step::Prepare));
  for (const Step* step : steps_) AKIN_RETURN_IF_ERROR(CheckCountsAddUp(*step));
  AKIN_RETURN_IF_ERROR(transactions_.Prepare());
  AKIN_RETURN_IF_ERROR(ForEachStep(&Step::Deliver));
  AKIN_RETURN_IF_ERROR(transactions_.Commit());
  const absl::Status committed = ForEachStep(&Step::Commit);
  if (committed.ok()) return committed;
  return Error(committed.code(), "{} Any databases, and the files before this one, were committed.",
               std::string(committed.message()));
}

absl::Status Job::ForEachStep(absl::Status (Step::*phase)()) {
  for (Step* step : steps_) AKIN_RETURN_IF_ERROR(step->node().Blame((step->*phase)()));
  return absl::OkStatus();
}

}  // namespace akin::cleanse
