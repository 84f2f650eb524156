// A cleanse job: a source, and the tree of steps that its rows pass through. See docs/jobs.md.

#ifndef AKIN_CLEANSE_JOB_JOB_H_
#define AKIN_CLEANSE_JOB_JOB_H_

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "cleanse/job/node.h"
#include "cleanse/job/step.h"
#include "cleanse/run/output.h"
#include "cleanse/run/parameters.h"
#include "cleanse/run/service.h"
#include "table/sql/transactions.h"

namespace akin::cleanse {

struct JobOptions {
  std::vector<StepKind> sources;
  std::vector<StepKind> steps;
  // See Job::Connect().
  std::function<std::unique_ptr<Service>(Parameters&)> connect;
  // Above 0: Run() keeps this many rows of each step, stops when it has them, and writes nothing.
  size_t peek = 0;
  // See CheckSourceIsWhole().
  bool force = false;
};

class Job {
 public:
  Job(Session& session, JobOptions options) : session_(session), options_(std::move(options)) {}

  // Checks the whole job. It reads headers, but no rows, and changes nothing.
  absl::Status Open(const std::string& path);
  // Once, after Open().
  absl::Status Run();

  // The source, and then the steps of the top level.
  const Branch& main_branch() const { return main_branch_; }

  // The rest is for steps.

  Session& session() const { return session_; }
  const JobOptions& options() const { return options_; }
  bool peeking() const { return options_.peek > 0; }
  // The job file, and its folder, to which paths are relative.
  const std::string& path() const { return path_; }
  const std::string& folder() const { return folder_; }
  // The job's `exclude`, which its source must honour.
  Node excluded() const { return root_["exclude"]; }
  Node steps() const { return root_["steps"]; }
  // What the source reads. Empty if that is no table.
  const std::string& source_table() const { return source_table_; }
  sql::Transactions& transactions() { return transactions_; }

  // Fails if `rows` are so much fewer than the `old_rows` of `place` that the source may be cut
  // off, unless the job is forced.
  absl::Status CheckSourceIsWhole(const std::string& place, uint64_t old_rows, uint64_t rows) const;
  bool forced() const { return options_.force; }

  // The columns that the steps so far have added which repeat the values of another.
  std::vector<cleanse::Output::Column>& copies() { return copies_; }

  // The tables whose rows the steps so far will replace, without `overwrite`.
  std::vector<std::string>& replaced() { return replaced_; }

  // Declares the options that say where the service is, for one step that calls it.
  std::unique_ptr<Service> Connect(Parameters& step) const;

  // Each gives the TABLE or path that `name` has, ready to open. They fail if the job would then
  // write a table twice, or one that it reads.
  absl::StatusOr<std::string> Input(const Node& name, const std::string& query = "");
  absl::StatusOr<std::string> Output(const Node& name);
  // The same for a table that is ready to open, and is named on `line`.
  absl::Status Claim(const std::string& table, bool written, int line);
  // The tables and queries that the steps so far read.
  std::vector<std::string> Inputs() const;

 private:
  friend class Step;

  struct Use {
    std::string table;
    bool written = false;
    int line = 0;
  };

  absl::Status OpenSource();
  absl::Status Extend(Branch& branch, const Node& steps, const Columns& columns);
  absl::Status Append(Branch& branch, std::unique_ptr<Step> step, const Node& node,
                      const Columns& input, bool is_last);
  absl::Status ForEachStep(absl::Status (Step::*phase)());
  absl::StatusOr<std::string> Resolve(const Node& name, bool written, const std::string& query);

  Session& session_;
  JobOptions options_;
  Node root_;
  std::string path_;
  std::string folder_;
  std::string source_table_;
  std::vector<Use> uses_;
  std::vector<cleanse::Output::Column> copies_;
  std::vector<std::string> replaced_;
  // Outlives the steps, which hold its connections.
  sql::Transactions transactions_;
  Branch main_branch_;
  // Each before those that it feeds.
  std::vector<Step*> steps_;
  Place place_;
  size_t full_samples_ = 0;
  // A peek has seen enough.
  bool cut_short_ = false;
};

}  // namespace akin::cleanse

#endif  // AKIN_CLEANSE_JOB_JOB_H_
