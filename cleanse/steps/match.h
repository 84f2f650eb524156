// What the steps that stream rows from the service share: each runs the task of the command of its
// name.

#ifndef AKIN_CLEANSE_STEPS_MATCH_H_
#define AKIN_CLEANSE_STEPS_MATCH_H_

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <string>

#include "absl/status/status.h"
#include "cleanse/job/settings.h"
#include "cleanse/job/step.h"
#include "cleanse/run/output.h"
#include "cleanse/run/service.h"
#include "cleanse/steps/worker.h"

namespace akin::cleanse {

class MatchStep : public Step {
 public:
  MatchStep();
  ~MatchStep() override;

 protected:
  // A subclass must Stop() it before the task is destroyed.
  Worker& worker() { return worker_; }

 private:
  class Flow;
  class Results;

  // Makes the task, which declares its options.
  virtual void Declare(Parameters& parameters, Output& output) = 0;
  // On the worker's thread. It calls Ready() once the check is over, before it reads any row.
  virtual absl::Status Work(const Service& service, TableReader& flow) = 0;
  // Counts what the task did.
  virtual void Tally() = 0;
  // Passes on a result for the input row with that number.
  virtual absl::Status Forward(Cells row, uint64_t input);

  absl::Status Open() final;
  absl::Status Push(Cells row) final;
  absl::Status Finish() final;
  absl::Status Prepare() final;
  absl::Status Commit() final;

  absl::Status ClaimTables();
  absl::Status Annotate(const absl::Status& status) const;

  Session session_;
  std::optional<Settings> settings_;
  std::unique_ptr<Service> service_;
  std::unique_ptr<Flow> flow_;
  std::unique_ptr<Results> results_;
  // The places of the input rows that still await results, and the number of the first.
  uint64_t first_place_ = 1;
  std::deque<Place> places_;
  Worker worker_;
};

}  // namespace akin::cleanse

#endif  // AKIN_CLEANSE_STEPS_MATCH_H_
