#include <algorithm>
#include <utility>

#include "absl/strings/match.h"
#include "base/status.h"
#include "table/csv/csv.h"
#include "table/csv/scanner.h"

namespace akin {
namespace {

constexpr std::string_view kSeparators = ",;\t|";

class StringSource final : public TextSource {
 public:
  explicit StringSource(std::string_view text) : text_(text) {}
  absl::StatusOr<std::string_view> Read() override { return std::exchange(text_, {}); }

 private:
  std::string_view text_;
};

// How well the start of a file reads in one dialect.
struct DialectFit {
  std::pair<size_t, size_t> score() const { return {named, even_rows}; }

  Dialect dialect;
  // The expected columns that the header has.
  size_t named = 0;
  size_t rows = 0;
  // Those as long as the header, if it has several cells.
  size_t even_rows = 0;
};

DialectFit FitDialect(Dialect dialect, std::string_view sample, const ReadOptions& options) {
  FirstRows first_rows;
  for (const bool padded : {true, false}) {
    dialect.padded = padded;
    CsvScanner scanner(std::make_unique<StringSource>(sample), "", dialect);
    first_rows = {};
    first_rows.Read(scanner).IgnoreError();  // The rows before a fault are evidence enough.
    const auto has_separator = [](const FirstRows::Row& row) { return row.cells.size() > 1; };
    if (!scanner.missed_padding() && std::ranges::any_of(first_rows.rows, has_separator)) break;
  }
  if (first_rows.rows.empty()) return {dialect};
  const auto table = std::span(first_rows.rows).subspan(first_rows.FindHeader(options));
  const size_t width = table.front().cells.size();
  DialectFit fit{dialect, CountExpected(table.front(), options), table.size()};
  for (const FirstRows::Row& row : table) fit.even_rows += width > 1 && row.cells.size() == width;
  return fit;
}

// What a first line such as "sep=;" tells Excel. Excel pads it when it saves the file again.
std::optional<char> DeclaredSeparator(std::string_view sample) {
  std::string line(sample.substr(0, sample.find_first_of("\r\n")));
  std::erase(line, '"');
  if (line.size() < 5 || !absl::StartsWithIgnoreCase(line, "sep=") || line[4] <= 0 ||
      line.find_first_not_of(kSeparators, 5) != std::string::npos) {
    return std::nullopt;
  }
  return line[4];
}

std::string SeparatorName(char separator) {
  return separator == '\t' ? "tab" : std::string{'\'', separator, '\''};
}

absl::StatusOr<Dialect> FindDialect(std::string_view sample, const ReadOptions& options) {
  const std::optional<char> declared = DeclaredSeparator(sample);
  const uint64_t skipped = std::max<uint64_t>(options.skip_rows.value_or(0), declared ? 1 : 0);
  const auto with = [&](char separator) {
    return FitDialect({.separator = separator, .skipped_lines = skipped}, sample, options);
  };
  if (options.separator) return with(*options.separator).dialect;
  if (declared) return with(*declared).dialect;

  std::vector<DialectFit> fits;
  for (const char separator : kSeparators) fits.push_back(with(separator));
  std::ranges::stable_sort(fits, std::greater(), &DialectFit::score);
  const DialectFit& best = fits[0];
  const bool tied = best.score() == fits[1].score();
  const bool uneven = options.no_header && 2 * best.even_rows <= best.rows;
  if (best.even_rows == 0 || !(tied || uneven)) return best.dialect;
  return Invalid("its values may be separated by {} or by {}. Say which with {}separator.",
                 SeparatorName(best.dialect.separator),
                 tied ? SeparatorName(fits[1].dialect.separator) : "something else",
                 options.flag_prefix);
}

}  // namespace

absl::StatusOr<std::unique_ptr<TableReader>> OpenCsvReader(std::unique_ptr<TextFile> text,
                                                           const ReadOptions& options) {
  Origin origin = text->origin();
  const std::string name = origin.name;
  absl::StatusOr<Dialect> dialect = FindDialect(text->sample(), options);
  if (!dialect.ok()) return At(name, dialect.status());
  dialect->escapes_formulas = origin.byte_order_mark;
  origin.separator = fmt::format("{}{}", dialect->separator, dialect->padded ? " " : "");
  return OpenGrid(std::make_unique<CsvScanner>(std::move(text), name, *dialect), std::move(origin),
                  /*delimited=*/true, options);
}

}  // namespace akin
