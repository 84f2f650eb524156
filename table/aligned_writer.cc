#include "table/aligned_writer.h"

#include <unicode/uchar.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <numeric>

#include "base/status.h"
#include "table/core/output_file.h"

namespace akin {
namespace {

constexpr size_t kMeasuredRows = 1000;
// One long value pushes its own row out of line, not all the others.
constexpr size_t kWidestColumn = 60;
constexpr size_t kGap = 2;

size_t CellsTakenBy(UChar32 character) {
  const int jamo = u_getIntPropertyValue(character, UCHAR_HANGUL_SYLLABLE_TYPE);
  if ((U_GET_GC_MASK(character) & (U_GC_MN_MASK | U_GC_ME_MASK | U_GC_CF_MASK)) != 0 ||
      jamo == U_HST_VOWEL_JAMO || jamo == U_HST_TRAILING_JAMO) {
    return 0;
  }
  const int width = u_getIntPropertyValue(character, UCHAR_EAST_ASIAN_WIDTH);
  return width == U_EA_WIDE || width == U_EA_FULLWIDTH ? 2 : 1;
}

size_t WidthOf(std::string_view cell) {
  const icu::UnicodeString text = icu::UnicodeString::fromUTF8(cell);
  size_t width = 0;
  for (int i = 0; i < text.length(); i = text.moveIndex32(i, 1)) {
    width += CellsTakenBy(text.char32At(i));
  }
  return width;
}

class AlignedWriter final : public TableWriter {
 public:
  explicit AlignedWriter(size_t screen_width) : screen_width_(screen_width) {}

  absl::Status Open(const std::string& path) { return file_.Open(path); }

  absl::Status Write(std::span<const std::string_view> row) override {
    std::ranges::transform(row, std::back_inserter(held_.emplace_back()), Printable);
    return held_.size() < kMeasuredRows ? absl::OkStatus() : Flush();
  }

  absl::Status Commit() override {
    if (widths_.empty() && held_.size() == 2) {
      const std::vector<size_t> widths = Measure();
      if (std::reduce(widths.begin(), widths.end()) + kGap * (widths.size() - 1) > screen_width_) {
        Transpose();
      }
    }
    AKIN_RETURN_IF_ERROR(Flush());
    return file_.Commit();
  }

 private:
  using Row = std::vector<std::string>;

  std::vector<size_t> Measure() const {
    std::vector<size_t> widths(held_.front().size());
    for (const Row& row : held_) {
      for (size_t i = 0; i < row.size(); ++i) {
        widths[i] = std::max(widths[i], std::min(WidthOf(row[i]), kWidestColumn));
      }
    }
    return widths;
  }

  void Transpose() {
    std::vector<Row> lines;
    lines.reserve(held_[0].size());
    for (size_t i = 0; i < held_[0].size(); ++i) lines.push_back({held_[0][i], held_[1][i]});
    held_ = std::move(lines);
  }

  absl::Status Flush() {
    if (widths_.empty()) widths_ = Measure();
    std::string text;
    for (const Row& row : held_) {
      size_t owed = 0;
      for (size_t i = 0; i < row.size(); ++i) {
        if (!row[i].empty()) text.append(std::exchange(owed, 0), ' ').append(row[i]);
        owed += widths_[i] - std::min(WidthOf(row[i]), widths_[i]) + kGap;
      }
      text += '\n';
    }
    held_.clear();
    return file_.Write(text);
  }

  const size_t screen_width_;
  OutputFile file_;
  std::vector<Row> held_;
  std::vector<size_t> widths_;
};

}  // namespace

std::string Printable(std::string_view text) {
  constexpr char16_t kControlPictures = u'␀';
  icu::UnicodeString shown = icu::UnicodeString::fromUTF8(text);
  for (int i = 0; i < shown.length(); ++i) {
    if (u_charType(shown[i]) != U_CONTROL_CHAR) continue;
    shown.setCharAt(i, shown[i] < u' ' ? kControlPictures + shown[i] : u'\uFFFD');
  }
  std::string printable;
  return shown.toUTF8String(printable);
}

absl::StatusOr<std::unique_ptr<TableWriter>> OpenAlignedWriter(const std::string& path,
                                                               size_t screen_width) {
  auto writer = std::make_unique<AlignedWriter>(screen_width);
  AKIN_RETURN_IF_ERROR(writer->Open(path));
  return writer;
}

}  // namespace akin
