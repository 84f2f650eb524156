// Telephone numbers, with or without their country codes and punctuation.

#include <phonenumbers/phonenumberutil.h>

#include <algorithm>
#include <bitset>
#include <optional>
#include <set>
#include <string>

#include "matcher/kinds/identifier.h"
#include "matcher/kinds/kind.h"

namespace akin {
namespace {

// No country code starts another, so the first that fits is the one.
size_t CountryCodeLength(std::u16string_view digits) {
  static const auto codes = [] {
    std::set<int> all;
    i18n::phonenumbers::PhoneNumberUtil::GetInstance()->GetSupportedCallingCodes(&all);
    std::bitset<1000> is_code;
    for (const int code : all) is_code.set(code);
    return is_code;
  }();
  size_t code = 0;
  for (size_t length = 1; length <= 3; ++length) {
    code = code * 10 + (digits[length - 1] - u'0');
    if (codes.test(code)) return length;
  }
  return 0;
}

struct Dialled {
  static constexpr size_t kLocalDigits = 7;
  static constexpr size_t kMostDigits = 15;

  // Up to an extension, or any other remark.
  static std::optional<Dialled> Of(const NormalText& text) {
    Dialled dialled;
    for (uint32_t i = 0; i < text.size(); ++i) {
      const char16_t c = text.symbols[i];
      if (c >= u'0' && c <= u'9') {
        dialled.digits += c;
        dialled.positions.push_back(i);
      } else if (c == u'+' && dialled.digits.empty()) {
        dialled.international = true;
      } else if (text.scripts[i] != Script::kDelimiter || c == u',' || c == u';') {
        dialled.has_words = true;
        if (!dialled.digits.empty()) break;
      }
    }
    if (dialled.digits.size() < kLocalDigits || dialled.digits.size() > kMostDigits)
      return std::nullopt;
    return dialled;
  }

  std::u16string digits;
  absl::InlinedVector<uint32_t, kMostDigits> positions;
  bool international = false;
  bool has_words = false;
};

// A number is its last seven digits, an area code and a country code. Either code may be left out,
// and so may an extension, whose part is kUnit.
class Phone : public Kind {
 public:
  bool Recognises(Tokenizer& value) const override {
    const std::optional<Dialled> dialled = Dialled::Of(value.text());
    if (!dialled || dialled->has_words) return false;
    const size_t count = dialled->digits.size();
    const std::u16string_view text = value.text().symbols;
    if (std::ranges::count(text, u'.') == 1 || text.find(u':') != std::u16string_view::npos)
      return false;
    const bool is_local =
        count == Dialled::kLocalDigits && text.size() == count + 1 && !IsDigit(text[3]);
    return dialled->international || is_local || count == 10 || count == 11 ||
           (count == 9 && dialled->digits[0] == u'0');
  }

  bool Read(Tokenizer& value, const ColumnProfile& /*profile*/, WordWriter& out) const override {
    constexpr size_t kNorthAmerican = 11;
    const std::optional<Dialled> dialled = Dialled::Of(value.text());
    if (!dialled) return false;
    const std::u16string_view digits = dialled->digits;
    const size_t local = digits.size() - Dialled::kLocalDigits;
    if (IsFillerNumber(digits) || digits.substr(local) == u"0000000") return true;
    const auto add = [&](size_t begin, size_t end, Part part) {
      if (begin >= end) return;
      out.Add(digits.substr(begin, end - begin), Script::kNumber,
              {dialled->positions[begin], dialled->positions[end - 1] + 1}, part,
              part == Part::kPhone ? Word::kCode : 0);
    };
    size_t area = digits.starts_with(u"00") ? 2 : 0;
    if (dialled->international || area > 0) {
      const size_t end = std::min(local, area + CountryCodeLength(digits.substr(area)));
      add(area, end, Part::kCountryCode);
      area = end;
    } else if (digits.size() == kNorthAmerican && digits[0] == u'1') {
      add(0, area = 1, Part::kCountryCode);
    }
    if (area < local && digits[area] == u'0') ++area;  // What is dialled first within the country.
    add(area, local, Part::kAreaCode);
    add(local, digits.size(), Part::kPhone);
    value.Split(dialled->positions.back() + 1);
    const std::span<const Word> rest = value.words();
    const bool has_extension = rest.size() == 2 && rest[1].is_number() && !rest[0].is_number();
    if (has_extension) out.Copy(1, Part::kUnit);
    return true;
  }

  std::optional<WordMatch> Relate(const Word& a, const Word& b) const override {
    if (a.part == Part::kNone || b.part == Part::kNone) return std::nullopt;
    if (a.part != b.part) return WordMatch();
    // A country code that was written without its plus.
    const auto adds_country = [](std::u16string_view longer, std::u16string_view shorter) {
      const bool is_russian_trunk =
          longer.size() == 4 && shorter.size() == 3 && longer.front() == u'8';
      return longer.size() >= 3 && longer.ends_with(shorter) &&
             (is_russian_trunk || CountryCodeLength(longer) == longer.size() - shorter.size());
    };
    if (a.part == Part::kAreaCode &&
        (adds_country(a.text(), b.text()) || adds_country(b.text(), a.text()))) {
      return WordMatch{Relation::kSameNumber, 0.95F, 0.95F};
    }
    return RelateIdentifiers(a, b);
  }

  void Judge(const ValuePair& values, Findings& findings) const override {
    std::optional<Agreement> agreement = values.CompareFirst(Part::kPhone);
    if (!agreement || agreement == Agreement::kOneSided) return;
    for (const Part code : {Part::kAreaCode, Part::kCountryCode, Part::kUnit}) {
      const std::optional<Agreement> codes = values.CompareFirst(code);
      if (codes == Agreement::kOneSided) {
        findings.optional_in_a |= values.a.WordsOf(code);
        findings.optional_in_b |= values.b.WordsOf(code);
      } else if (codes && codes != Agreement::kSame) {
        agreement = agreement == Agreement::kSame ? Agreement::kNear : Agreement::kDifferent;
      }
    }
    findings.Add(values.AboutAll(
        Part::kPhone, *agreement,
        agreement == Agreement::kSame ? Severity::kNone : Severity::kUnlessConfirmed));
  }
};

}  // namespace

const Kind& PhoneKind() {
  static const Phone kind;
  return kind;
}

}  // namespace akin
