// One step of a job. A run has these phases, all on one thread, and the first error ends it:
//
//   Open      Every step, from the source down. This is the check.
//   Push      Each row, from step to step.
//   Finish    Each step, before those that it feeds. A source gives all of its rows here.
//   Prepare   Every step, the source last. Then the counts must add up.
//   Deliver   Every step. Then the job's transactions commit.
//   Commit    Every step, the source last: a bookmark moves only when all else is safe.
//
// --check ends after Open, and --peek no later than Finish. So a step changes nothing before
// Prepare, and its destructor takes back whatever was not committed.

#ifndef AKIN_CLEANSE_JOB_STEP_H_
#define AKIN_CLEANSE_JOB_STEP_H_

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "cleanse/job/node.h"
#include "client/cells.h"
#include "table/core/table.h"

namespace akin::cleanse {

class Job;
class Step;

// The columns of a flow of rows. No two have the same name.
struct Columns {
  static Columns Of(const TableReader& table);

  size_t size() const { return names.size(); }
  void Add(std::string name, CellType type = CellType::kText);
  // The position of the column that `name` names. The error has its line, and lists the columns.
  absl::StatusOr<size_t> Find(const Node& name) const;
  absl::Status Lacks(const std::string& name) const;
  absl::Status CheckDistinct() const;

  std::vector<std::string> names;
  std::vector<CellType> types;
};

// Where a row came from: the step that read or made it, and its number there, from 1.
struct Place {
  // Such as "customers.csv:12".
  std::string ToString() const;

  const Step* step = nullptr;
  uint64_t row = 0;
};

// Rows add up if in + added = out + branched + dropped.
struct Counts {
  uint64_t in = 0;
  uint64_t out = 0;
  uint64_t branched = 0;
  uint64_t added = 0;
  uint64_t dropped = 0;
  // What else the step has to tell, such as "review" or "inserted".
  std::vector<std::pair<std::string, uint64_t>> named;
};

// A list of steps, each of which feeds the next.
struct Branch {
  std::string label;
  // Never empty: rows that nothing keeps end in a step that discards them.
  std::vector<std::unique_ptr<Step>> steps;
};

class Step {
 public:
  // What becomes of the rows that a step takes.
  enum class Role : uint8_t {
    kPasses,  // They go on, and are discarded if no step follows.
    kKeeps,   // They are stored, and also go on if a step follows.
    kEnds,    // No step may follow.
  };

  Step() = default;
  Step(const Step&) = delete;
  Step& operator=(const Step&) = delete;
  virtual ~Step() = default;

  // The value under the step's name, which is its key().
  const Node& node() const { return node_; }
  const std::string& label() const { return label_; }
  const Columns& input() const { return input_; }
  const Columns& output() const { return output_; }
  const Counts& counts() const { return counts_; }
  const std::vector<std::unique_ptr<Branch>>& branches() const { return branches_; }
  // With --peek: the first rows that it gave or, if it ends them, took.
  const std::vector<std::vector<std::string>>& sample() const { return sample_; }

  virtual Role role() const { return Role::kPasses; }
  // For a source: whether far fewer rows than before are a sign that it was cut off.
  virtual bool can_be_cut_off() const { return true; }
  // Where the row with this number that EmitNew() gave was found.
  virtual std::string Describe(uint64_t row) const;

 protected:
  // An error from any of these gets the step's line, unless it has one. One from Push() also gets
  // the row's place, and must have none of its values.
  virtual absl::Status Open() = 0;
  virtual absl::Status Push(Cells row) { return Emit(row); }
  virtual absl::Status Finish() { return absl::OkStatus(); }
  // Does all that can fail. The job's transactions are joined here.
  virtual absl::Status Prepare() { return absl::OkStatus(); }
  // Does what can fail and yet cannot be taken back.
  virtual absl::Status Deliver() { return absl::OkStatus(); }
  virtual absl::Status Commit() { return absl::OkStatus(); }

  Job& job() const { return *job_; }
  // Whether it is the last of its list.
  bool is_last() const { return is_last_; }

  // For Open(). The output is the input unless it is set. The label follows the name in the tree.
  void set_output(Columns columns) { output_ = std::move(columns); }
  void set_label(std::string label) { label_ = std::move(label); }
  // Opens the list `steps`, which discards if it is empty or not given. The job takes the branch
  // through its phases.
  absl::StatusOr<Branch*> AddBranch(std::string label, const Node& steps, const Columns& columns);

  // For Push() and Finish(). The cells need only live for the call. Return an error as it is.
  absl::Status Emit(Cells row);
  absl::Status Emit(Cells row, Branch& branch);
  // For a row that comes from no row of the input. It counts as added, and has a new place.
  absl::Status EmitNew(Cells row);

  // The place of the row that is being pushed. A step that holds rows back keeps their places,
  // and sets each again before it emits the row.
  Place place() const;
  void set_place(Place place);

  // Rows that are more or fewer than came in. Count them by what was done, never by subtraction.
  void CountAdded(uint64_t rows) { counts_.added += rows; }
  void CountDropped(uint64_t rows) { counts_.dropped += rows; }
  // Adds to a named count, and shows it even if it is 0. For totals: it is not fast.
  void Count(std::string_view name, uint64_t rows);

 private:
  friend class Job;

  absl::Status Receive(Cells row);
  absl::Status Sample(Cells row);

  Job* job_ = nullptr;
  Node node_;
  bool is_last_ = false;
  std::string label_;
  Columns input_;
  Columns output_;
  Counts counts_;
  Step* next_ = nullptr;
  std::vector<std::unique_ptr<Branch>> branches_;
  std::vector<std::vector<std::string>> sample_;
};

// A kind of step, by the name that a job file gives it.
struct StepKind {
  std::string name;
  std::function<std::unique_ptr<Step>()> make;
};

}  // namespace akin::cleanse

#endif  // AKIN_CLEANSE_JOB_STEP_H_
