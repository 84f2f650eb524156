// A file that appears whole or not at all.

#ifndef AKIN_TABLE_OUTPUT_FILE_H_
#define AKIN_TABLE_OUTPUT_FILE_H_

#include <string>
#include <string_view>

#include "absl/status/status.h"

namespace akin {

// Writes beside its path, and takes that path on Commit(). Standard output ("-"), pipes and devices
// cannot be replaced, so they are written directly.
class OutputFile {
 public:
  OutputFile() = default;
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  absl::Status Open(const std::string& path);
  absl::Status Write(std::string_view bytes);
  absl::Status Commit();

 private:
  int file_ = -1;
  std::string name_;
  // Both empty when writing directly.
  std::string draft_;
  std::string target_;
};

}  // namespace akin

#endif  // AKIN_TABLE_OUTPUT_FILE_H_
