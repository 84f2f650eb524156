// Room on disk for the length of a run.

#ifndef AKIN_TABLE_CORE_TEMPORARY_FILE_H_
#define AKIN_TABLE_CORE_TEMPORARY_FILE_H_

#include <cstdio>
#include <memory>
#include <string>
#include <string_view>

#include "absl/status/status.h"

namespace akin {

// A file in $TMPDIR that has no name, so that nothing is ever left of it.
class TemporaryFile {
 public:
  // The first call makes the file.
  absl::Status Write(std::string_view bytes);
  // Ends the writing, and goes back to the start.
  absl::Status Rewind();

  // These two are for after Rewind(). The path is for this process alone.
  std::FILE* get() const { return file_.get(); }
  std::string path() const;

  // For a call on get() that has just failed.
  static absl::Status Trouble();

 private:
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_{nullptr, std::fclose};
};

}  // namespace akin

#endif  // AKIN_TABLE_CORE_TEMPORARY_FILE_H_
