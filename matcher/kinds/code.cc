// Codes that name one thing, such as an account or a part number. Punctuation does not count.

#include <algorithm>
#include <optional>
#include <string>

#include "matcher/kinds/identifier.h"
#include "matcher/kinds/kind.h"

namespace akin {
namespace {

class Code : public Kind {
 public:
  bool Recognises(Tokenizer& value) const override {
    constexpr size_t kShortest = 6;
    constexpr size_t kLongest = 40;
    const std::u16string_view text = value.text().symbols;
    return text.size() >= kShortest && text.size() <= kLongest &&
           text.find(u' ') == std::u16string_view::npos &&
           std::ranges::all_of(text, [](char16_t c) { return c < u'\x80'; }) &&
           std::ranges::count_if(text, IsDigit) * 3 >= std::ssize(text);
  }

  bool Read(Tokenizer& value, const ColumnProfile& /*profile*/, WordWriter& out) const override {
    const NormalText& text = value.text();
    std::u16string code;
    for (size_t i = 0; i < text.size(); ++i) {
      if (text.scripts[i] != Script::kDelimiter) code += text.symbols[i];
    }
    if (code.size() > kMaxWordLength) return false;
    if (IsFillerNumber(code) && (code[0] == u'0' || code[0] == u'9' || code[0] == u'x'))
      return true;
    const Script script = std::ranges::all_of(code, IsDigit) ? Script::kNumber : Script::kAlphabet;
    out.Add(code, script, WholeOf(value), Part::kCode, Word::kCode);
    return true;
  }

  std::optional<WordMatch> Relate(const Word& a, const Word& b) const override {
    if (a.part != Part::kCode || b.part != Part::kCode) return std::nullopt;
    // A spreadsheet drops leading zeros.
    const WordMatch match = a.is_number() ? Compare(a.spelling, b.spelling) : WordMatch();
    return match.relation == Relation::kSameNumber ? match : RelateIdentifiers(a, b);
  }

  void Judge(const ValuePair& values, Findings& findings) const override {
    const std::optional<Agreement> agreement = values.CompareFirst(Part::kCode);
    if (!agreement || agreement == Agreement::kOneSided) return;
    findings.Add(
        values.About(Part::kCode, *agreement,
                     agreement == Agreement::kSame ? Severity::kNone : Severity::kUnlessConfirmed));
  }
};

}  // namespace

const Kind& CodeKind() {
  static const Code kind;
  return kind;
}

}  // namespace akin
