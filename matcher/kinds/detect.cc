#include "matcher/kinds/detect.h"

#include <algorithm>
#include <array>
#include <functional>
#include <map>
#include <set>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/ascii.h"
#include "matcher/address/postcode.h"
#include "matcher/kinds/kind.h"
#include "matcher/kinds/value_reader.h"
#include "matcher/names/known_names.h"
#include "matcher/text/lexicon.h"
#include "matcher/text/numbers.h"

namespace akin {
namespace {

// The first word of the line of headers.txt that a column's name fits, such as "phone".
std::u16string_view HintOf(std::string_view header) {
  std::string spaced;
  for (const char c : header) {
    if (absl::ascii_isupper(c) && !spaced.empty() && absl::ascii_islower(spaced.back()))
      spaced += ' ';
    spaced += c;
  }
  Tokenizer tokenizer({});
  if (!tokenizer.Read(spaced)) return {};
  const std::span<const Word> words = tokenizer.words();
  const std::u16string_view text = tokenizer.text().symbols;
  const auto fits = [&](const Lexicon::Phrase& phrase) {
    const bool is_unspaced =
        phrase.text.front() >= 0x1100 && (phrase.text.size() > 3 || phrase.hashes.size() > 1);
    return is_unspaced ? text.find(phrase.text) != std::u16string_view::npos
                       : !std::ranges::search(words, phrase.hashes, {}, &Word::hash).empty();
  };
  for (const std::vector<Lexicon::Phrase>& line : Lexicon::Of<WordList::kHeaders>().lines()) {
    if (std::any_of(line.begin() + 1, line.end(), fits)) return line.front().text;
  }
  return {};
}

// What the values of one column look like.
class ColumnSurvey {
 public:
  explicit ColumnSurvey(const ColumnSample& sample) : hint_(HintOf(sample.header)) {
    constexpr size_t kEnough = 200;
    absl::flat_hash_set<std::string_view> distinct;
    for (const std::string& value : sample.values) {
      if (!tokenizer_.Read(value) || tokenizer_.words().empty() || IsListedPlaceholder(tokenizer_))
        continue;
      values_.push_back(value);
      distinct.insert(value);
      if (values_.size() == kEnough) break;
    }
    distinct_ = static_cast<double>(distinct.size()) /
                static_cast<double>(std::max<size_t>(values_.size(), 1));
    if (sample.is_joined) {
      if (Hints({u"given", u"middle", u"family"})) hint_ = u"person";
      if (Hints({u"town", u"house", u"postcode"})) hint_ = u"address";
      if (Hints({u"year", u"month", u"day"})) hint_ = u"date";
    }
  }

  size_t size() const { return values_.size(); }
  double distinct() const { return distinct_; }
  bool Hints(std::initializer_list<std::u16string_view> hints) const {
    return std::ranges::count(hints, hint_) > 0;
  }

  double Share(const std::function<bool(Tokenizer&)>& holds) {
    const auto count = std::ranges::count_if(values_, [&](std::string_view value) {
      return tokenizer_.Read(value) && holds(tokenizer_);
    });
    return static_cast<double>(count) / static_cast<double>(std::max<size_t>(values_.size(), 1));
  }
  double ShareOf(ColumnKind kind) {
    return Share([&](Tokenizer& value) { return KindOf(kind).Recognises(value); });
  }
  double ShareWith(Script script) {
    return Share(
        [&](Tokenizer& value) { return std::ranges::count(value.text().scripts, script) > 0; });
  }
  // Of the values that are one number from `least` to `most`.
  double ShareBetween(double least, double most) {
    return Share([&](Tokenizer& value) {
      const double number =
          value.words().size() == 1 ? AmountOf(value.words()[0].text()).value_or(-1) : -1;
      return number >= least && number <= most;
    });
  }
  double ShareUpTo(size_t words) {
    return Share([&](Tokenizer& value) { return value.words().size() <= words; });
  }
  // Of the values that are one word, which `is_listed`.
  double ShareListed(bool (*is_listed)(uint64_t)) {
    return Share([&](Tokenizer& value) {
      return value.words().size() == 1 && is_listed(value.words()[0].hash);
    });
  }
  double SharePostcodes() {
    return Share(
        [](Tokenizer& value) { return Postcode::At(value, 0).words == value.words().size(); });
  }

 private:
  Tokenizer tokenizer_{{}};
  std::u16string_view hint_;
  std::vector<std::string_view> values_;
  double distinct_ = 0;
};

// For a column whose values have digits.
std::optional<ColumnProfile> DetectFigures(ColumnSurvey& column) {
  using enum ColumnKind;
  if (column.ShareOf(kDate) >= (column.Hints({u"date"}) ? 0.5 : 0.8)) return {{kDate}};
  if (column.Hints({u"postcode"})) return {{kAddress, Part::kPostcode}};
  if (column.Hints({u"house"}) && column.ShareUpTo(2) >= 0.8) return {{kAddress, Part::kHouse}};
  if (column.ShareBetween(1500, 2100) >= (column.Hints({u"year", u"date"}) ? 0.4 : 0.9) &&
      !column.Hints({u"code", u"number"})) {
    return {{kDate, Part::kYear}};
  }
  if (column.ShareUpTo(2) >= 0.9) {
    if (column.Hints({u"latitude"})) return {{kLatitude}};
    if (column.Hints({u"longitude"})) return {{kLongitude}};
    if (column.Hints({u"number"}) || column.ShareOf(kNumber) >= 0.5) return {{kNumber}};
  }
  if (column.Hints({u"phone"}) || (!column.Hints({u"code"}) && column.ShareOf(kPhone) >= 0.7))
    return {{kPhone}};
  if (column.ShareOf(kCode) >= 0.8 && (column.distinct() >= 0.5 || column.Hints({u"code"})))
    return {{kCode}};
  return std::nullopt;
}

ColumnProfile DetectByItself(ColumnSurvey& column) {
  using enum ColumnKind;
  if (column.size() == 0) return {};
  if (column.ShareOf(kEmail) >= (column.Hints({u"email"}) ? 0.3 : 0.6)) return {kEmail};
  const double with_digits = column.ShareWith(Script::kNumber);
  if (with_digits >= 0.5) {
    if (const std::optional<ColumnProfile> profile = DetectFigures(column)) return *profile;
  }
  if (column.Hints({u"address"}) || column.ShareOf(kAddress) >= 0.5) return {kAddress};
  if (with_digits < 0.2 && column.ShareUpTo(4) >= 0.9) {
    if (column.Hints({u"given"})) return {kPerson, Part::kGiven};
    if (column.Hints({u"middle"})) return {kPerson, Part::kMiddle};
    if (column.Hints({u"family"})) return {kPerson, Part::kFamily};
    if (!column.Hints({u"town"}) && column.ShareListed(IsGivenName) >= 0.6)
      return {kPerson, Part::kGiven};
  }
  const double firms = column.ShareOf(kOrganisation);
  const double people = column.ShareOf(kPerson);
  const double enough_people = column.Hints({u"person"}) ? 0 : column.Hints({u"name"}) ? 0.4 : 0.55;
  if (people >= enough_people && people >= firms && column.ShareUpTo(6) >= 0.9) return {kPerson};
  if (firms >= (column.Hints({u"organisation", u"person"}) ? 0 : 0.4) &&
      column.ShareUpTo(16) >= 0.8)
    return {kOrganisation};
  return {};
}

// Some columns show what they are only beside others: a surname, a month, a town.
void DetectByNeighbours(std::span<ColumnSurvey> columns, std::span<const ColumnSample> samples,
                        std::span<ColumnProfile> profiles) {
  using enum ColumnKind;
  const auto is = [&](size_t i, ColumnKind kind, Part role) {
    return i < profiles.size() && profiles[i].kind == kind && profiles[i].role == role;
  };
  const bool has_personal_details = std::ranges::any_of(profiles, [](const ColumnProfile& profile) {
    return profile.kind == kEmail || (profile.kind == kDate && profile.role == Part::kNone);
  });
  for (size_t i = 0; i < profiles.size(); ++i) {
    ColumnSurvey& column = columns[i];
    const bool follows_address = i > 0 && profiles[i - 1].kind == kAddress;
    ColumnProfile found = profiles[i];
    if (is(i, kAddress, Part::kNone)) {
      // The second line of an address.
      if (is(i - 1, kAddress, Part::kNone) && column.ShareOf(kAddress) < 0.5)
        found.role = Part::kUnit;
    } else if (is(i, kNumber, Part::kNone) && column.ShareOf(kLatitude) >= 0.8) {
      if (is(i - 1, kLatitude, Part::kNone)) found = {kLongitude};
      if (is(i + 1, kNumber, Part::kNone) && columns[i + 1].ShareOf(kLongitude) >= 0.8)
        found = {kLatitude};
    } else if (column.size() == 0 ||
               (!is(i, kText, Part::kNone) && !is(i, kOrganisation, Part::kNone) &&
                (!samples[i].kind || found.role != Part::kNone))) {
      continue;
    } else if ((is(i - 1, kDate, Part::kYear) || column.Hints({u"month"})) &&
               !column.Hints({u"day"}) && column.ShareBetween(1, 12) >= 0.9) {
      if (column.Hints({u"month"}) ||
          (i + 1 < columns.size() && columns[i + 1].ShareBetween(1, 31) >= 0.9))
        found = {kDate, Part::kMonth};
    } else if ((is(i - 1, kDate, Part::kMonth) || column.Hints({u"day"})) &&
               column.ShareBetween(1, 31) >= 0.9) {
      found = {kDate, Part::kDay};
    } else if (follows_address && column.SharePostcodes() >= 0.8) {
      found = {kAddress, Part::kPostcode};
    } else if (follows_address &&
               (column.Hints({u"town"}) || (i + 1 < columns.size() && column.ShareUpTo(3) >= 0.9 &&
                                            columns[i + 1].SharePostcodes() >= 0.8))) {
      found = {kAddress, Part::kTown};
    } else if ((is(i - 1, kPerson, Part::kGiven) || is(i + 1, kPerson, Part::kGiven)) &&
               column.ShareUpTo(2) >= 0.9 && column.ShareWith(Script::kNumber) < 0.1 &&
               !column.Hints({u"town"}) && column.distinct() > 0.2 &&
               std::ranges::count(profiles, Part::kFamily, &ColumnProfile::role) == 0) {
      found = {kPerson, Part::kFamily};
    } else if (i == 0 && is(i, kText, Part::kNone) && has_personal_details &&
               column.ShareUpTo(1) < 0.1 && column.ShareUpTo(3) >= 0.9 &&
               column.ShareWith(Script::kNumber) == 0 && column.ShareOf(kPerson) >= 0.25) {
      found = {kPerson};
    }
    if (samples[i].kind.value_or(found.kind) == found.kind) profiles[i] = found;
  }
}

// The rows are what the first name or title names. Failing that they are addresses, and failing
// that whatever comes first. A person beside a firm is a subject too.
void ChooseSubjects(std::span<ColumnSurvey> columns, std::span<ColumnProfile> profiles) {
  using enum ColumnKind;
  const auto has = [&](ColumnKind kind) {
    return std::ranges::count(profiles, kind, &ColumnProfile::kind) > 0;
  };
  size_t first = 0;
  for (; first < profiles.size(); ++first) {
    const ColumnProfile& profile = profiles[first];
    const bool is_title = profile.kind == kText && columns[first].distinct() >= 0.3 &&
                          columns[first].ShareBetween(0, 1e18) < 0.5;
    const bool is_place = profile.kind == kAddress && profile.role == Part::kNone &&
                          !has(kPerson) && !has(kOrganisation);
    if (is_title || is_place || profile.kind == kPerson || profile.kind == kOrganisation) break;
  }
  if (first == profiles.size()) first = 0;
  // Of several columns of text, one that is called a name or a title goes first.
  for (size_t i = first + 1;
       i < profiles.size() && profiles[first].kind == kText && !columns[first].Hints({u"name"});
       ++i) {
    if (profiles[i].kind == kText && columns[i].Hints({u"name"})) first = i;
  }
  const ColumnKind kind = profiles[first].kind;
  for (ColumnProfile& profile : profiles) {
    profile.subject = (kind == kAddress && profile.kind == kAddress) ||
                      (kind != kText && profile.kind == kPerson) ||
                      (kind == kLatitude && profile.kind == kLongitude);
  }
  profiles[first].subject = true;
}

// A telephone number, an e-mail address or a birth date is a placeholder if far too many things
// have it. So is a title such as "Unknown", if several rows have it.
std::vector<std::string> FindPlaceholders(const ColumnSample& column, const ColumnProfile& profile,
                                          const ColumnSample& subject) {
  constexpr size_t kFewestThings = 8;
  constexpr size_t kTimesUsual = 10;
  constexpr size_t kBytesOfName = 3;
  struct Use {
    std::string_view value;
    std::set<std::string> things;
    size_t rows = 0;
  };
  const bool is_title = profile.kind == ColumnKind::kText;
  ValueReader reader({}, profile);
  Tokenizer tokenizer({});
  WordWriter words;
  std::map<uint64_t, Use> uses;
  size_t filled = 0;
  for (size_t row = 0; row < column.values.size(); ++row) {
    const std::string& value = column.values[row];
    if (is_title && !(tokenizer.Read(value) && IsListedPlaceholder(tokenizer))) continue;
    words.Clear();
    if (!reader.Read(value, 0, words) || words.value_words().empty()) continue;
    Use& use = uses[HashOfWords(words.value_words())];
    use.value = value;
    use.things.insert(absl::AsciiStrToLower(subject.values[row].substr(0, kBytesOfName)));
    ++use.rows;
    ++filled;
  }
  std::vector<std::string> placeholders;
  for (const auto& [hash, use] : uses) {
    const bool is_too_common =
        use.things.size() >= kFewestThings &&
        (use.rows - 1) * uses.size() >= kTimesUsual * (filled - use.rows + 1);
    if (is_title ? use.rows > 1 : is_too_common) placeholders.emplace_back(use.value);
  }
  return placeholders;
}

}  // namespace

std::vector<ColumnProfile> DetectProfiles(std::span<const ColumnSample> samples) {
  using enum ColumnKind;
  constexpr size_t kFewestValues = 50;
  if (samples.empty()) return {};
  std::vector<ColumnSurvey> columns;
  std::vector<ColumnProfile> profiles;
  columns.reserve(samples.size());
  for (const ColumnSample& sample : samples) {
    const ColumnProfile found = DetectByItself(columns.emplace_back(sample));
    profiles.push_back(
        sample.kind.value_or(found.kind) == found.kind ? found : ColumnProfile{*sample.kind});
  }
  DetectByNeighbours(columns, samples, profiles);
  ChooseSubjects(columns, profiles);

  const size_t subject = std::ranges::find_if(profiles, &ColumnProfile::subject) - profiles.begin();
  for (size_t i = 0; i < profiles.size(); ++i) {
    ColumnProfile& profile = profiles[i];
    profile.korean = columns[i].ShareWith(Script::kHangul) >= 0.9;
    profile.provisional = columns[i].size() < kFewestValues;
    const bool is_birth =
        profile.kind == kDate && profile.role == Part::kNone && profiles[subject].kind == kPerson;
    const bool is_title = profile.kind == kText && profile.subject;
    if (profiles.size() > 1 &&
        (profile.kind == kPhone || profile.kind == kEmail || is_birth || is_title)) {
      profile.placeholders = FindPlaceholders(samples[i], profile, samples[subject]);
    }
  }
  return profiles;
}

bool Continues(std::span<const ColumnProfile> before, const ColumnProfile& column) {
  if (before.empty()) return false;
  if (column.kind == ColumnKind::kLongitude) return before.back().kind == ColumnKind::kLatitude;
  if (before.back().kind != column.kind ||
      (before.back().role == Part::kNone && column.role == Part::kNone))
    return false;
  // A part that comes again starts a second thing, but a town may have its state after it.
  for (size_t i = before.size(); i-- > 0 && before[i].kind == column.kind;) {
    if (before[i].role == column.role && column.role != Part::kTown) return false;
    if (!Continues(before.first(i), before[i])) break;
  }
  return true;
}

}  // namespace akin
