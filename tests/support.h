// What tests of files and of errors share.

#ifndef AKIN_TESTS_SUPPORT_H_
#define AKIN_TESTS_SUPPORT_H_

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <set>
#include <sstream>
#include <string>

#include "absl/status/statusor.h"

namespace akin {

inline absl::Status StatusOf(const absl::Status& status) { return status; }

template <typename T>
absl::Status StatusOf(const absl::StatusOr<T>& result) {
  return result.status();
}

MATCHER(IsOk, "") {
  *result_listener << StatusOf(arg);
  return StatusOf(arg).ok();
}

MATCHER_P2(Fails, code, words, "") {
  const absl::Status status = StatusOf(arg);
  *result_listener << status;
  return status.code() == code && std::string(status.message()).find(words) != std::string::npos;
}

inline auto IsInvalid(const std::string& words) {
  return Fails(absl::StatusCode::kInvalidArgument, words);
}

// A folder that lives as long as this object.
class Scratch {
 public:
  Scratch() : path_(testing::TempDir() + "akin-XXXXXX") { EXPECT_TRUE(mkdtemp(path_.data())); }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() { std::filesystem::remove_all(path_); }

  std::string Path(const std::string& name = "") const { return path_ + "/" + name; }

  // Gives the file's path.
  std::string Write(const std::string& name, const std::string& contents) const {
    std::ofstream(Path(name), std::ios::binary) << contents;
    return Path(name);
  }

  std::string Read(const std::string& name) const {
    std::ostringstream contents;
    contents << std::ifstream(Path(name), std::ios::binary).rdbuf();
    return contents.str();
  }

  std::set<std::string> List(const std::string& folder = "") const {
    std::set<std::string> names;
    for (const auto& entry : std::filesystem::directory_iterator(Path(folder))) {
      names.insert(entry.path().filename());
    }
    return names;
  }

 private:
  std::string path_;
};

}  // namespace akin

#endif  // AKIN_TESTS_SUPPORT_H_
