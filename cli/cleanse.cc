#include <algorithm>
#include <chrono>
#include <filesystem>
#include <functional>
#include <iostream>

#include "absl/strings/str_replace.h"
#include "base/status.h"
#include "cleanse/job/job.h"
#include "cleanse/job/summary.h"
#include "cleanse/report/text.h"
#include "cleanse/steps/steps.h"
#include "cli/commands.h"
#include "cli/common/connection.h"
#include "table/core/output_file.h"

namespace akin::cli {
namespace {

class Cleanse {
 public:
  explicit Cleanse(Command command) : session_(command.session()), connection_(command) {
    connection_.ShareWriters();
    command.Bind({"JOB", "FILE", "The job, in YAML. Its paths are relative to its own folder."},
                 path_);
    command.Bind({"--check", "", "Checks the job, and reads no rows."}, check_);
    command.Bind({"--peek", "NUMBER", "Shows the first rows at every step, and writes nothing."},
                 peek_);
    command.Bind({"--force", "", "Goes on even if the source has far fewer rows than before."},
                 force_);
    command.Bind({"--json", "FILE", "Also writes the counts as JSON. For standard output, give -."},
                 json_path_);
  }

  absl::Status Run() {
    const absl::Status status = CheckAndRun();
    // The job has made its paths absolute, which is longer than the user needs.
    std::error_code no_folder;
    const std::string here = (std::filesystem::current_path(no_folder) / "").string();
    if (here.size() <= 1) return status;
    absl::StrReplaceAll({{here, ""}}, &session_.notes);
    return {status.code(), absl::StrReplaceAll(status.message(), {{here, ""}})};
  }

 private:
  absl::Status CheckAndRun() {
    if (peek_ == 0) return Invalid("--peek: give a number of rows above 0.");
    if (check_ + (peek_ > 0) + !json_path_.empty() > 1) {
      return Invalid("give only one of --check, --peek and --json.");
    }
    cleanse::Job job(session_, {.sources = cleanse::AllSources(),
                                .steps = cleanse::AllSteps(),
                                .connect = std::bind_front(&Cleanse::Connect, this),
                                .peek = static_cast<size_t>(std::max(peek_, 0)),
                                .force = force_});
    AKIN_RETURN_IF_ERROR(job.Open(path_));
    if (check_) {
      Tell(fmt::format("{} is sound. No rows were read.", path_));
      return absl::OkStatus();
    }
    return job.peeking() ? Peek(job) : RunWhole(job);
  }

  // The command line's options are the defaults of each step.
  std::unique_ptr<Service> Connect(Parameters& step) const {
    return std::make_unique<Connection>(step, connection_);
  }

  absl::Status Peek(cleanse::Job& job) {
    AKIN_RETURN_IF_ERROR(job.Run());
    session_.progress.Stop();
    AKIN_RETURN_IF_ERROR(PrintSamples(job.main_branch()));
    std::cout.flush();
    Tell("this was a peek. Nothing was written.");
    return absl::OkStatus();
  }

  absl::Status RunWhole(cleanse::Job& job) {
    OutputFile json;
    if (!json_path_.empty()) {
      AKIN_RETURN_IF_ERROR(At("--json", job.Claim(json_path_, /*written=*/true, /*line=*/0)));
      AKIN_RETURN_IF_ERROR(
          CheckReplacesOnly("the counts of a job", cleanse::kTreeJsonStart, json_path_));
      AKIN_RETURN_IF_ERROR(json.Open(json_path_));
    }
    AKIN_RETURN_IF_ERROR(job.Run());
    session_.progress.Stop();
    const std::chrono::duration<double> took = std::chrono::steady_clock::now() - session_.started;
    std::cerr << TreeText(job.main_branch());
    Tell(fmt::format("done in {}. The counts add up.", Duration(took.count(), 2)));
    if (!json_path_.empty()) AKIN_RETURN_IF_ERROR(json.Write(TreeJson(job.main_branch())));
    return json.Commit();
  }

  Session& session_;
  Connection connection_;
  std::string path_;
  std::string json_path_;
  bool check_ = false;
  bool force_ = false;
  int peek_ = -1;
};

}  // namespace

void AddCleanse(Command parent) {
  parent.Add<Cleanse>({"cleanse",
                       "Read, match, split, mask and load rows, as a job file says.",
                       {"akin cleanse job.yaml --check", "akin cleanse job.yaml --peek 5",
                        "akin cleanse job.yaml --json counts.json"}});
}

}  // namespace akin::cli
