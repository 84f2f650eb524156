// E-mail addresses: a mailbox without its +tag, and a domain.

#include <algorithm>
#include <array>
#include <optional>
#include <string>

#include "matcher/kinds/identifier.h"
#include "matcher/kinds/kind.h"

namespace akin {
namespace {

// The address within "Jo Bloggs <jo@example.com>" or "mailto:jo@example.com".
struct Mailbox {
  static std::optional<Mailbox> In(std::u16string_view text) {
    constexpr std::u16string_view kAround = u" <>:;,\"";
    const size_t at = text.find(u'@');
    if (at == std::u16string_view::npos || at != text.rfind(u'@')) return std::nullopt;
    const size_t begin = text.find_last_of(kAround, at) + 1;
    const size_t end = std::min(text.find_first_of(kAround, at), text.size());
    const bool is_all = (begin == 0 || text[begin - 1] != u' ') && end + 1 >= text.size();
    if (!is_all || begin == at || end == at + 1) return std::nullopt;
    return Mailbox{static_cast<uint32_t>(begin), static_cast<uint32_t>(at),
                   static_cast<uint32_t>(end)};
  }

  uint32_t begin = 0;
  uint32_t at = 0;
  uint32_t end = 0;
};

bool IsFillerMailbox(std::u16string mailbox) {
  static constexpr auto kFillers = std::to_array<std::u16string_view>(
      {u"asdf",        u"declined", u"donotreply", u"dummy",  u"email",   u"fake",  u"na",
       u"no",          u"nobody",   u"noemail",    u"nomail", u"none",    u"noone", u"noreply",
       u"notprovided", u"null",     u"refused",    u"test",   u"unknown", u"x",     u"xxx"});
  std::erase_if(mailbox, [](char16_t c) { return c == u'.' || c == u'-' || c == u'_'; });
  return std::ranges::count(kFillers, mailbox) > 0;
}

class Email : public Kind {
 public:
  bool Recognises(Tokenizer& value) const override {
    return Mailbox::In(value.text().symbols).has_value();
  }

  bool Read(Tokenizer& value, const ColumnProfile& /*profile*/, WordWriter& out) const override {
    const std::u16string_view text = value.text().symbols;
    const std::optional<Mailbox> found = Mailbox::In(text);
    if (!found) return false;
    const auto [begin, at, end] = *found;
    const std::u16string_view domain = text.substr(at + 1, end - at - 1);
    std::u16string mailbox(
        text.substr(begin, std::min<size_t>(at, text.find(u'+', begin + 1)) - begin));
    if (IsFillerMailbox(mailbox)) return true;
    const bool is_gmail = domain == u"gmail.com" || domain == u"googlemail.com";
    if (is_gmail) std::erase(mailbox, u'.');  // Gmail ignores them.
    out.Add(mailbox, Script::kAlphabet, {begin, at}, Part::kMailbox);
    out.Add(is_gmail ? u"gmail.com" : domain, Script::kAlphabet, {at + 1, end}, Part::kDomain);
    return true;
  }

  std::optional<WordMatch> Relate(const Word& a, const Word& b) const override {
    if (a.part == Part::kNone || b.part == Part::kNone) return std::nullopt;
    return a.part == b.part ? RelateIdentifiers(a, b) : WordMatch();
  }

  void Judge(const ValuePair& values, Findings& findings) const override {
    std::optional<Agreement> agreement = values.CompareFirst(Part::kMailbox);
    if (!agreement || agreement == Agreement::kOneSided) return;
    if (agreement == Agreement::kSame && values.CompareFirst(Part::kDomain) != Agreement::kSame) {
      agreement = Agreement::kNear;
    }
    findings.Add(values.AboutAll(
        Part::kMailbox, *agreement,
        agreement == Agreement::kSame ? Severity::kNone : Severity::kUnlessConfirmed));
  }
};

}  // namespace

const Kind& EmailKind() {
  static const Email kind;
  return kind;
}

}  // namespace akin
