#include "cli/index/reference.h"

#include <filesystem>
#include <system_error>
#include <utility>

#include "base/status.h"
#include "table/core/encoding.h"
#include "table/open.h"

namespace akin::cli {
namespace {

// Whether another process could read it again under the same name.
absl::StatusOr<bool> CanBeReadAgain(const std::string& table) {
  const std::string file = FileOf(table);
  std::error_code ignored;  // Reading it reports the cause.
  if (table == "-" || file == "/dev/stdin" || file.starts_with("/dev/fd/") ||
      file.starts_with("/proc/") || std::filesystem::is_other(file, ignored)) {
    return false;
  }
  // The API takes only UTF-8, and a path can be any bytes.
  AKIN_ASSIGN_OR_RETURN(const auto checker, Transcoder::Open("UTF-8", "UTF-8"));
  std::string text;
  return checker->Convert(Absolute(table), /*last=*/true, text);
}

v1::Source SourceWith(const ReadOptions& options) {
  v1::Source source;
  source.set_encoding(options.encoding);
  if (options.separator) source.set_separator(std::string(1, *options.separator));
  if (options.skip_rows) source.set_skip_rows(*options.skip_rows);
  source.set_no_header(options.no_header);
  source.set_query(options.query);
  return source;
}

}  // namespace

Reference::Reference(Command command, const std::string& help)
    : progress_(command.session().progress) {
  command.Bind({"--reference", "TABLE", help}, table_);
  command.Bind({"--source", "NAME", "With --server: a table that its configuration names."}, name_);
  flags_.emplace(command, "reference");
}

absl::Status Reference::Open(const Connection& connection, std::vector<std::string> expected) {
  AKIN_ASSIGN_OR_RETURN(const ReadOptions options, flags_->Options());
  v1::Source source = SourceWith(options);
  if (table_.empty()) {
    if (source.ByteSizeLong() > 0) return Invalid("the --reference-... options need --reference.");
    if (!name_.empty()) source_.emplace().set_name(name_);
    return absl::OkStatus();
  }
  if (!name_.empty()) return Invalid("give --reference or --source, not both.");
  AKIN_ASSIGN_OR_RETURN(const bool rereadable, CanBeReadAgain(table_));
  if (connection.embedded() && rereadable) {
    source.set_table(table_);
    source_ = std::move(source);
    return absl::OkStatus();
  }
  AKIN_ASSIGN_OR_RETURN(reader_, flags_->Open(table_, std::move(expected)));
  return absl::OkStatus();
}

RowSource Reference::rows() const {
  return reader_ == nullptr ? nullptr : AllRowsOf(*reader_, progress_, "storing");
}

absl::Status Reference::CheckCanKeepUp(const v1::Upkeep& upkeep) const {
  if (reader_ == nullptr || upkeep.ByteSizeLong() == 0) return absl::OkStatus();
  return Invalid(
      "{} needs a table that the service can read again by itself. With --server, that is one of "
      "the sources in its configuration: give --source NAME.",
      upkeep.maintain() ? "--maintain" : "--sync-seconds");
}

}  // namespace akin::cli
