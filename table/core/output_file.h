// A file that appears whole or not at all.

#ifndef AKIN_TABLE_CORE_OUTPUT_FILE_H_
#define AKIN_TABLE_CORE_OUTPUT_FILE_H_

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
  // Puts what was written on the disk, which leaves Commit() only a rename.
  absl::Status Prepare();
  absl::Status Commit();

  // What messages call it.
  const std::string& name() const { return name_; }
  // For a library that must open the file by itself.
  std::string path() const { return "/dev/fd/" + std::to_string(file_); }

  // Removes what every OutputFile has not committed. For a signal handler, as the process ends.
  static void DiscardAll();

 private:
  int file_ = -1;
  std::string name_;
  // Both empty when writing directly.
  std::string draft_;
  std::string target_;
};

// Under any name or link. Either may be yet to be made.
bool AreOneFile(const std::string& a, const std::string& b);

}  // namespace akin

#endif  // AKIN_TABLE_CORE_OUTPUT_FILE_H_
