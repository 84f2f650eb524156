// The container of a workbook: XML parts in a zip file. Errors leave the file's name to the caller.

#ifndef AKIN_TABLE_XLSX_ARCHIVE_H_
#define AKIN_TABLE_XLSX_ARCHIVE_H_

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"

struct XML_ParserStruct;
struct zip;
struct zip_file;

namespace akin::xlsx {

using Archive = std::shared_ptr<zip>;

absl::StatusOr<Archive> OpenArchive(const std::string& path);

// For a workbook that breaks the format's rules.
absl::Status Damaged(std::string_view problem);

// An element's start. Names come without their namespaces, which differ between writers.
struct Tag {
  // Empty if there is no such attribute.
  std::string_view operator[](std::string_view attribute) const;

  std::string_view name;
  const char** attributes;
};

// Streams one part through the handlers of a subclass.
class XmlPart {
 public:
  XmlPart();
  XmlPart(const XmlPart&) = delete;
  XmlPart& operator=(const XmlPart&) = delete;
  virtual ~XmlPart();

  // Refuses a part that unpacks to more than `max_bytes`.
  absl::Status Open(Archive archive, const std::string& name, uint64_t max_bytes);

  // Parses until a handler calls Pause(), and gives true, or to the end.
  absl::StatusOr<bool> Parse();

  double fraction_parsed() const {
    return static_cast<double>(position_) / static_cast<double>(size_);
  }

 protected:
  virtual absl::Status OnStart(const Tag& tag) = 0;
  // `text` is what has come since the last tag.
  virtual absl::Status OnEnd(std::string_view /*name*/, std::string_view /*text*/) {
    return absl::OkStatus();
  }

  void Pause();

 private:
  void Listen();
  void Check(absl::Status status);
  // Gives false if the parser has stopped at a fault.
  absl::StatusOr<bool> Feed();

  Archive archive_;
  std::unique_ptr<zip_file, int (*)(zip_file*)> file_;
  std::unique_ptr<XML_ParserStruct, void (*)(XML_ParserStruct*)> parser_;
  std::string name_;
  uint64_t size_ = 1;
  uint64_t position_ = 0;
  // Where the parser was when it last met a tag.
  uint64_t last_tag_ = 0;
  int depth_ = 0;
  std::string text_;
  absl::Status status_;
};

}  // namespace akin::xlsx

#endif  // AKIN_TABLE_XLSX_ARCHIVE_H_
