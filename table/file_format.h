// What a file's name says about its format.

#ifndef AKIN_TABLE_FILE_FORMAT_H_
#define AKIN_TABLE_FILE_FORMAT_H_

#include <cstdint>
#include <string>

#include "absl/status/status.h"

namespace akin {

enum class FileFormat : uint8_t {
  // Also any name that says nothing.
  kCsv,
  kTsv,
  kJsonLines,
  kParquet,
  kXlsx,
  // A workbook with macros, which akin only reads.
  kXlsm,
};

// Text may be compressed: orders.tsv.gz is kTsv.
FileFormat FormatOf(const std::string& file);

// Fails if the name promises a format that akin does not have, such as Avro or bzip2.
absl::Status CheckCanRead(const std::string& file);
absl::Status CheckCanWrite(const std::string& file);

}  // namespace akin

#endif  // AKIN_TABLE_FILE_FORMAT_H_
