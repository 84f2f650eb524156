// Delimited text. An input is two bytes of options, and then the file.

#include <algorithm>
#include <array>
#include <memory>

#include "table/csv/scanner.h"
#include "tests/fuzz/tables.h"

namespace akin::fuzz {
namespace {

class PieceSource final : public TextSource {
 public:
  PieceSource(std::string_view text, size_t piece) : text_(text), piece_(piece) {}

  // A copy, so that AddressSanitizer sees any use of an earlier piece.
  absl::StatusOr<std::string_view> Read() override {
    const std::string_view next = text_.substr(0, piece_);
    text_.remove_prefix(next.size());
    last_ = std::vector<char>(next.begin(), next.end());
    return std::string_view(last_.data(), last_.size());
  }

 private:
  std::string_view text_;
  const size_t piece_;
  std::vector<char> last_;
};

// Each row's line and cells, and then how the text ended.
std::vector<std::string> Scan(std::string_view text, Dialect dialect, size_t piece) {
  CsvScanner scanner(std::make_unique<PieceSource>(text, piece), "in.csv", dialect);
  std::vector<std::string> seen;
  absl::StatusOr<bool> more;
  while ((more = scanner.Next()).value_or(false)) {
    seen.push_back(std::to_string(scanner.line()));
    seen.insert(seen.end(), scanner.cells().begin(), scanner.cells().end());
  }
  seen.push_back(more.status().ToString());
  return seen;
}

}  // namespace

void Fuzz(std::string_view input) {
  constexpr std::array kEncodings = {"", "cp949", "windows-1252", "utf-16le"};
  const unsigned flags = TakeByte(input);
  const char separator = ",;\t| :"[TakeByte(input) % 6];
  const auto flag = [&](int bit) { return (flags >> bit & 1) != 0; };

  const Dialect dialect{separator, /*padded=*/flag(0), /*skipped_lines=*/flag(1), flag(2)};
  FUZZ_CHECK(Scan(input, dialect, input.size()) == Scan(input, dialect, 1 + flags % 3));

  ReadOptions options{.encoding = kEncodings[flags >> 6], .no_header = flag(0)};
  if (flag(1)) options.skip_rows = flag(2);
  if (flag(3)) options.separator = separator;
  if (flag(4)) options.expected = {"name", "first+last"};
  options.on_note = [](const std::string& note) { FUZZ_CHECK(note.ends_with('.'), note); };
  if (std::optional<Table> table = ReadChecked(WriteScratch("in.csv", input), options)) {
    CheckRoundTrip(*std::move(table), "out.csv",
                   {.separator = separator, .byte_order_mark = flag(5)});
  }
}

}  // namespace akin::fuzz
