#include "cleanse/run/input.h"

#include <unistd.h>

#include <algorithm>
#include <iterator>
#include <set>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "base/status.h"
#include "table/core/encoding.h"
#include "table/core/joined_columns.h"
#include "table/open.h"

namespace akin::cleanse {
namespace {

constexpr uint64_t kRowsBetweenEstimates = 256;

class OneRow final : public TableReader {
 public:
  OneRow(std::string name, std::vector<std::string> header, std::vector<std::string> values)
      : TableReader({std::move(name)}),
        header_(std::move(header)),
        values_(std::move(values)),
        cells_(values_.begin(), values_.end()) {}

  const std::vector<std::string>& header() const override { return header_; }
  absl::StatusOr<bool> Next() override { return std::exchange(unread_, false); }
  Cells row() const override { return cells_; }
  std::string Place(uint64_t /*row*/) const override { return name(); }
  std::optional<double> fraction_read() const override { return std::nullopt; }

 private:
  const std::vector<std::string> header_;
  const std::vector<std::string> values_;
  const std::vector<std::string_view> cells_;
  bool unread_ = true;
};

}  // namespace

TableFlags::TableFlags(Parameters& parameters, const std::string& role)
    : session_(parameters.session()), prefix_(role.empty() ? "--" : "--" + role + "-") {
  const std::string section = "How the " + (role.empty() ? "input" : role) + " table was saved";
  const auto bind = [&](const char* name, const char* value, const char* help, auto& target) {
    parameters.Bind({.name = prefix_ + name, .value = value, .help = help, .section = section},
                    target);
  };
  bind("encoding", "NAME", "Such as cp949. Default: UTF-8, or what a BOM says.", encoding_);
  bind("separator", "CHAR", "Or `tab`. Default: whichever of , ; | and tab the file shows.",
       separator_);
  bind("skip-rows", "NUMBER",
       "The lines above the header. Default: those of a title. 0 also keeps totals.", skip_rows_);
  bind("no-header", "", "The columns have no names. Call them column1, column2...", no_header_);
}

absl::StatusOr<std::unique_ptr<TableReader>> TableFlags::Open(
    const std::string& table, std::vector<std::string> expected) const {
  AKIN_ASSIGN_OR_RETURN(ReadOptions options, Options());
  options.expected = std::move(expected);
  return OpenWith(table, std::move(options));
}

absl::StatusOr<ReadOptions> TableFlags::Options() const {
  ReadOptions options{.encoding = encoding_, .no_header = no_header_, .flag_prefix = prefix_};
  AKIN_ASSIGN_OR_RETURN(options.separator, ParseSeparator(prefix_ + "separator", separator_));
  if (skip_rows_ >= 0) options.skip_rows = skip_rows_;
  return options;
}

absl::StatusOr<std::unique_ptr<TableReader>> TableFlags::OpenWith(const std::string& table,
                                                                  ReadOptions options) const {
  if (table == "-" && isatty(STDIN_FILENO) == 1) session_.progress.Stop();  // Someone is typing.
  if (!session_.excluded.empty() && Overlap(table, session_.excluded_from)) {
    options.excluded = session_.excluded;
  }
  options.on_note = [&session = session_](const std::string& note) { session.notes += note; };
  AKIN_ASSIGN_OR_RETURN(auto reader, OpenReader(table, options));
  session_.AddInput(WithQuery(table, options.query));
  session_.from_excel |= !reader->origin().plain_utf8;
  session_.notes += reader->origin().notes;
  return reader;
}

absl::StatusOr<std::optional<char>> ParseSeparator(const std::string& flag,
                                                   const std::string& text) {
  if (text.empty()) return std::nullopt;
  if (text == "tab" || text == "\\t") return '\t';
  if (text.size() == 1 && absl::ascii_isascii(text[0]) && text.find_first_of("\"\r\n") != 0)
    return text[0];
  return Invalid("{}: give one character such as ';', or the word tab.", flag);
}

absl::Status CheckTyped(const std::string& flag, const std::string& text) {
  if (IsUtf8(text)) return absl::OkStatus();
  return Invalid("{}: the text is not UTF-8. Set the terminal to UTF-8.", flag);
}

absl::StatusOr<std::unique_ptr<TableReader>> TypedRow(const std::string& flag,
                                                      std::vector<std::string> header,
                                                      std::vector<std::string> values) {
  std::vector<std::string> parts;
  for (const std::string& name : header)
    std::ranges::move(NamesIn(name), std::back_inserter(parts));
  for (std::vector<std::string>* names : {&header, &parts}) {
    std::set<std::string> seen;
    std::erase_if(*names, [&](const std::string& name) { return !seen.insert(name).second; });
  }
  if (values.size() != header.size() && values.size() == parts.size()) header = std::move(parts);
  if (values.size() != header.size()) {
    return Invalid("{}: give one value for each of: {}. Quote a value that has spaces.", flag,
                   absl::StrJoin(header, ", "));
  }
  for (const std::string& value : values) AKIN_RETURN_IF_ERROR(CheckTyped(flag, value));
  return std::make_unique<OneRow>(flag, std::move(header), std::move(values));
}

RowSource RowsOf(TableReader& table, Progress& progress) {
  return [&table, &progress, rows = uint64_t{0}]() mutable -> absl::StatusOr<Cells> {
    AKIN_ASSIGN_OR_RETURN(const bool more, table.Next());
    if (!more) {
      progress.Expect(rows);
      return Cells();
    }
    if (++rows % kRowsBetweenEstimates == 0) {
      const double fraction = table.fraction_read().value_or(0);
      progress.Expect(fraction > 0 ? static_cast<uint64_t>(rows / fraction) : 0);
    }
    return table.row();
  };
}

RowSource AllRowsOf(TableReader& table, Progress& progress, const std::string& afterwards) {
  progress.Begin("reading");
  return [rows = RowsOf(table, progress), &progress, afterwards] {
    absl::StatusOr<Cells> row = rows();
    progress.Advance();
    if (row.ok() && row->empty()) progress.Begin(afterwards);
    return row;
  };
}

absl::StatusOr<std::vector<size_t>> FindAll(const TableReader& table,
                                            const std::vector<std::string>& columns) {
  std::vector<size_t> positions;
  for (const std::string& column : columns) {
    AKIN_ASSIGN_OR_RETURN(positions.emplace_back(), table.Find(column));
  }
  return positions;
}

absl::Status Locate(const absl::Status& status, const TableReader* input,
                    const TableReader* reference) {
  std::string message(status.message());
  if (input != nullptr) ReplaceRowNumbers(message, "input row ", *input);
  if (reference != nullptr) ReplaceRowNumbers(message, "reference row ", *reference);
  return {status.code(), message};
}

}  // namespace akin::cleanse
