#include "table/xlsx/archive.h"

#include <expat.h>
#include <zip.h>

#include "absl/strings/str_replace.h"
#include "base/status.h"

namespace akin::xlsx {
namespace {

constexpr int kChunkBytes = 1 << 16;
// These two bound the parser's memory. No real workbook comes near either.
constexpr uint64_t kMaxBytesBetweenTags = 4 << 20;
constexpr int kMaxDepth = 100;

std::string_view LocalName(std::string_view name) { return name.substr(name.find(':') + 1); }

}  // namespace

absl::StatusOr<Archive> OpenArchive(const std::string& path) {
  int error = 0;
  if (zip* archive = zip_open(path.c_str(), ZIP_RDONLY, &error))
    return Archive(archive, zip_discard);
  return Invalid(
      "this is not an xlsx workbook, or it is cut short or has a password. Save it as .xlsx "
      "without one.");
}

absl::Status Damaged(std::string_view problem) {
  return Invalid("the workbook is damaged ({}). Open it in a spreadsheet, and save it again.",
                 problem);
}

std::string_view Tag::operator[](std::string_view attribute) const {
  for (const char** pair = attributes; *pair != nullptr; pair += 2) {
    if (LocalName(pair[0]) == attribute) return pair[1];
  }
  return "";
}

XmlPart::XmlPart()
    : file_(nullptr, zip_fclose), parser_(XML_ParserCreate(nullptr), XML_ParserFree) {
  Listen();
}

XmlPart::~XmlPart() = default;

void XmlPart::Listen() {
  XML_SetUserData(parser_.get(), this);
  XML_SetStartElementHandler(
      parser_.get(), [](void* data, const char* name, const char** attributes) {
        auto& part = *static_cast<XmlPart*>(data);
        part.last_tag_ = part.position_;
        part.text_.clear();
        part.Check(++part.depth_ > kMaxDepth ? Damaged(part.name_ + " is nested too deeply")
                                             : part.OnStart({LocalName(name), attributes}));
      });
  XML_SetEndElementHandler(parser_.get(), [](void* data, const char* name) {
    auto& part = *static_cast<XmlPart*>(data);
    --part.depth_;
    if (part.status_.ok()) part.Check(part.OnEnd(LocalName(name), part.text_));
    part.text_.clear();
  });
  XML_SetCharacterDataHandler(parser_.get(), [](void* data, const char* text, int size) {
    static_cast<XmlPart*>(data)->text_.append(text, size);
  });
  // The format forbids one, and its entities could expand without bound.
  XML_SetStartDoctypeDeclHandler(parser_.get(), [](void* data, auto...) {
    auto& part = *static_cast<XmlPart*>(data);
    part.Check(Damaged(part.name_ + " has a DOCTYPE"));
  });
}

absl::Status XmlPart::Open(Archive archive, const std::string& name, uint64_t max_bytes) {
  archive_ = std::move(archive);
  name_ = name;
  zip_stat_t facts;
  // Older .NET and PowerShell put backslashes in the names, against the format's rules.
  const std::string for_windows = absl::StrReplaceAll(name, {{"/", "\\"}});
  if (zip_stat(archive_.get(), name.c_str(), ZIP_FL_NOCASE, &facts) != 0 &&
      zip_stat(archive_.get(), for_windows.c_str(), ZIP_FL_NOCASE, &facts) != 0) {
    return Damaged("it lacks " + name);
  }
  if (facts.size > max_bytes) {
    return Invalid("{} unpacks to more than {} MiB. Save the sheet as CSV.", name, max_bytes >> 20);
  }
  size_ = facts.size;
  file_.reset(zip_fopen_index(archive_.get(), facts.index, 0));
  return file_ ? absl::OkStatus() : Damaged(zip_strerror(archive_.get()));
}

absl::StatusOr<bool> XmlPart::Parse() {
  XML_ParsingStatus state;
  XML_GetParsingStatus(parser_.get(), &state);
  while (state.parsing != XML_FINISHED) {
    bool sound = false;
    if (state.parsing == XML_SUSPENDED) {
      sound = XML_ResumeParser(parser_.get()) != XML_STATUS_ERROR;
    } else {
      AKIN_ASSIGN_OR_RETURN(sound, Feed());
    }
    AKIN_RETURN_IF_ERROR(status_);
    if (!sound) return Damaged(name_ + ": " + XML_ErrorString(XML_GetErrorCode(parser_.get())));
    XML_GetParsingStatus(parser_.get(), &state);
    if (state.parsing == XML_SUSPENDED) return true;
  }
  return false;
}

absl::StatusOr<bool> XmlPart::Feed() {
  void* buffer = XML_GetBuffer(parser_.get(), kChunkBytes);
  if (buffer == nullptr) return false;
  const zip_int64_t size = zip_fread(file_.get(), buffer, kChunkBytes);
  if (size < 0) return Damaged(name_ + ": " + zip_file_strerror(file_.get()));
  position_ += size;
  if (position_ > size_) return Damaged(name_ + " is longer than it says");
  if (position_ - last_tag_ > kMaxBytesBetweenTags) return Damaged(name_ + " has an endless value");
  return XML_ParseBuffer(parser_.get(), size, /*isFinal=*/size == 0) != XML_STATUS_ERROR;
}

void XmlPart::Pause() { XML_StopParser(parser_.get(), /*resumable=*/XML_TRUE); }

void XmlPart::Check(absl::Status status) {
  if (status.ok()) return;
  status_ = std::move(status);
  XML_StopParser(parser_.get(), /*resumable=*/XML_FALSE);
}

}  // namespace akin::xlsx
