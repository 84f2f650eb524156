#include "cleanse/job/job.h"
#include "cleanse/steps/steps.h"
#include "tests/support.h"

namespace akin::cleanse {
namespace {

using testing::ElementsAre;

// Gives the second row `copies` times, and does not own up to it.
class Faulty final : public Step {
  absl::Status Open() override { return absl::OkStatus(); }
  absl::Status Push(Cells row) override {
    const int copies = counts().in == 2 ? std::stoi(*node().Text()) : 1;
    for (int i = 0; i < copies; ++i) AKIN_RETURN_IF_ERROR(Emit(row));
    return absl::OkStatus();
  }
};

// Notes each phase that follows the rows.
class Witness final : public Step {
 public:
  explicit Witness(std::vector<std::string>& log) : log_(log) {}

 private:
  absl::Status Note(const std::string& phase) {
    log_.push_back(fmt::format("{} {}", phase, *node().Text()));
    return absl::OkStatus();
  }

  absl::Status Open() override { return absl::OkStatus(); }
  absl::Status Finish() override { return Note("finish"); }
  absl::Status Prepare() override { return Note("prepare"); }
  absl::Status Deliver() override { return Note("deliver"); }
  absl::Status Commit() override { return Note("commit"); }

  std::vector<std::string>& log_;
};

class Runner : public testing::Test {
 protected:
  absl::Status Run(const std::string& yaml, size_t peek = 0) {
    const StepKind witness{"witness", [this] { return std::make_unique<Witness>(log_); }};
    Session session;
    Job job(session, {.sources = {{"read", NewRead}, witness},
                      .steps = {{"faulty", std::make_unique<Faulty>}, {"write", NewWrite}, witness},
                      .peek = peek});
    AKIN_RETURN_IF_ERROR(job.Open(folder_.Write("job.yaml", yaml)));
    return job.Run();
  }

  Scratch folder_;
  std::vector<std::string> log_;
};

TEST_F(Runner, CommitsNothingIfAStepLosesOrInventsARow) {
  folder_.Write("in.csv", "n\n1\n2\n3\n");
  EXPECT_THAT(Run("read: in.csv\nsteps: [faulty: 0, write: out.csv]"),
              Fails(absl::StatusCode::kDataLoss, "job.yaml:2: faulty: the rows do not add up"));
  EXPECT_THAT(Run("read: in.csv\nsteps: [faulty: 2, write: out.csv]"),
              Fails(absl::StatusCode::kDataLoss, "3 should have come out, but 4 did"));
  EXPECT_THAT(folder_.List(), ElementsAre("in.csv", "job.yaml"));
  EXPECT_THAT(Run("read: in.csv\nsteps: [faulty: 1, write: out.csv]"), IsOk());
}

TEST_F(Runner, CommitsTheSourceLast) {
  ASSERT_THAT(Run("witness: source\nsteps: [witness: step]"), IsOk());
  EXPECT_THAT(log_, ElementsAre("finish source", "finish step", "prepare step", "prepare source",
                                "deliver step", "deliver source", "commit step", "commit source"));
}

TEST_F(Runner, PreparesNothingInAPeek) {
  ASSERT_THAT(Run("witness: source\nsteps: [witness: step]", /*peek=*/1), IsOk());
  EXPECT_THAT(log_, ElementsAre("finish source", "finish step"));
}

}  // namespace
}  // namespace akin::cleanse
