// Runs jobs through the akin program, in the test's own folder.

#ifndef AKIN_TESTS_CLEANSE_JOB_TEST_H_
#define AKIN_TESTS_CLEANSE_JOB_TEST_H_

#include <filesystem>
#include <string>

#include "tests/e2e/process.h"

namespace akin {

class JobTest : public CommandTest {
 protected:
  // Saves job.yaml and runs it. Expects success, and gives the tree of counts with any notes.
  std::string Cleanse(const std::string& job, const std::string& flags = "") const {
    folder_.Write("job.yaml", job);
    const Outcome outcome = Try("cleanse job.yaml " + flags);
    EXPECT_EQ(outcome.code, 0) << job << "\n" << outcome.err;
    return outcome.err;
  }

  // Expects a failure that leaves no new file, and gives its one line.
  std::string Failure(const std::string& job, const std::string& flags = "") const {
    folder_.Write("job.yaml", job);
    const auto before = folder_.List();
    std::string message = Refusal("cleanse job.yaml " + flags);
    EXPECT_EQ(folder_.List(), before) << job;
    return message;
  }

  // Copies the files of examples/jobs/NAME into the folder.
  void CopyExample(const std::string& name) const {
    std::filesystem::copy(SourcePath("examples/jobs/" + name), folder_.Path(),
                          std::filesystem::copy_options::recursive);
  }
};

}  // namespace akin

#endif  // AKIN_TESTS_CLEANSE_JOB_TEST_H_
