// A file or a stream that a user has named as an output.

#ifndef AKIN_TABLE_CORE_OUTPUT_FILE_H_
#define AKIN_TABLE_CORE_OUTPUT_FILE_H_

#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "base/atomic_file.h"

namespace akin {

// A regular file is an AtomicFile. Standard output ("-"), pipes and devices cannot be replaced, so
// they are written directly.
class OutputFile {
 public:
  OutputFile() = default;
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  // `mode` is that of a new file, less the umask. One that is replaced keeps its own.
  absl::Status Open(const std::string& path, mode_t mode = 0666);
  absl::Status Write(std::string_view bytes);
  // Puts what was written on the disk, which leaves Commit() only a rename. Both do nothing if the
  // file was never opened.
  absl::Status Prepare();
  absl::Status Commit();

  // What messages call it.
  const std::string& name() const { return name_; }
  // For a library that must open the file by itself.
  std::string path() const;

 private:
  bool is_stream() const { return stream_ >= 0; }

  std::string name_;
  int stream_ = -1;
  AtomicFile file_;
};

// Whether `path` is a regular file that is not empty.
bool HasContents(const std::string& path);

// Whether an OutputFile wrote the file, and nothing has changed it since. This rests on an extended
// attribute, so it is false for a copy, and on a file system that has none.
bool IsUnchangedOutput(const std::string& path);

// Makes IsUnchangedOutput() false, for a file whose rows running akin again would not bring back.
void UnmarkOutput(const std::string& path);

// Fails if `path` has contents that do not start with `start`, as all files of its `kind` do.
absl::Status CheckReplacesOnly(std::string_view kind, std::string_view start,
                               const std::string& path);

// Under any name or link. Either may be yet to be made.
bool AreOneFile(const std::string& a, const std::string& b);

}  // namespace akin

#endif  // AKIN_TABLE_CORE_OUTPUT_FILE_H_
