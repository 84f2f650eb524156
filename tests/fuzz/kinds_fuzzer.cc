// The reader and the comparison of each kind of column. An input's first line is a kind's name, or
// anything else to have the kind detected, and then a space and options. On the next lines are a
// value to look up, and the rows of a table.

#include <algorithm>
#include <array>

#include "matcher/kinds/kind.h"
#include "table/core/encoding.h"
#include "tests/fuzz/index_checks.h"
#include "tests/fuzz/support.h"

namespace akin::fuzz {
namespace {

Definition TakeDefinition(std::string_view& input) {
  using enum Part;
  constexpr std::array kRoles = {kNone,     kGiven,    kMiddle, kFamily, kYear,  kMonth, kDay,
                                 kProvince, kDistrict, kTown,   kRoad,   kHouse, kUnit,  kPostcode};
  std::string_view line = TakeUntil('\n', input);
  const size_t kind = std::ranges::find(kKindNames, TakeUntil(' ', line)) - kKindNames.begin();
  const unsigned flags = TakeByte(line);
  const auto flag = [&](int bit) { return (flags >> bit & 1) != 0; };
  const TextOptions text{.distinguish = {flag(0), flag(1), flag(2), flag(3)},
                         .ignore_symbols = flag(4),
                         .numerals = static_cast<Numerals>(TakeByte(line) % 5)};
  Definition definition{.header = {"value"}, .columns = {{.name = "value", .text = text}}};
  if (kind < kKindNames.size()) {
    definition.profiles = {{.kind = static_cast<ColumnKind>(kind),
                            .role = kRoles[TakeByte(line) % kRoles.size()],
                            .subject = true,
                            .korean = flag(6)}};
  }
  if (flag(7) && IsUtf8(line)) definition.columns[0].text.delimiters = line;
  return definition;
}

// Every kind reads every value, since detection shows each column to all of them.
void CheckWords(std::string_view value) {
  Tokenizer tokenizer({});
  WordWriter words;
  FUZZ_CHECK(tokenizer.Read(value) == IsUtf8(value));
  if (!IsUtf8(value) || tokenizer.words().empty()) return;
  for (size_t i = 0; i < kKindNames.size(); ++i) {
    const ColumnProfile profile{.kind = static_cast<ColumnKind>(i)};
    const Kind& kind = KindOf(profile.kind);
    FUZZ_CHECK(tokenizer.Read(value));
    const bool is_recognised = kind.Recognises(tokenizer);
    FUZZ_CHECK(tokenizer.Read(value));
    words.Clear();
    words.BeginValue(tokenizer, 0);
    FUZZ_CHECK(kind.Read(tokenizer, profile, words) || !is_recognised, kKindNames[i]);
    for (size_t word = 0; word < words.row().words.size(); ++word) {
      const size_t length = words.row().words[word].spelling.length;
      FUZZ_CHECK(length > 0 && length <= kMaxWordLength, kKindNames[i]);
      const std::string_view source = words.SourceOf(word);
      FUZZ_CHECK(source.begin() >= value.begin() && source.end() <= value.end(), kKindNames[i]);
      FUZZ_CHECK(IsUtf8(source), kKindNames[i], source);
    }
  }
}

// These go into Protobuf strings, and a reply with one that is not UTF-8 cannot be parsed.
void CheckTexts(const Match& match) {
  std::vector<std::string> texts = match.rest;
  texts.insert(texts.end(), match.details.begin(), match.details.end());
  FUZZ_CHECK(match.explanation.has_value());
  texts.insert(texts.end(), match.explanation->reasons.begin(), match.explanation->reasons.end());
  for (const Explanation::Pair& pair : match.explanation->pairs) {
    texts.insert(texts.end(), {pair.input, pair.reference});
  }
  for (const std::string& text : texts) FUZZ_CHECK(IsUtf8(text), text);
}

// A sound image that was refused would be built again at every start, and nobody would be told.
void CheckImageOpens(const Index& index) {
  std::vector<std::byte> image;
  for (const auto piece : index.Image()) image.insert(image.end(), piece.begin(), piece.end());
  FUZZ_CHECK_OK(Index::Open(index.definition(), image, nullptr).status());
}

// Similarity depends on two values alone, so a row must score the same without the other rows.
void CheckAlone(const Index& index, const Rows& input, const Match& match) {
  Rows row;
  row.Add(match.row);
  const auto alone = Index::Build(index.definition(), std::move(row), kOneThread).value();
  const Answer answer = LookUpChecked(*alone, input, /*exhaustive=*/true).at(0);
  FUZZ_CHECK(answer.size() == 1 && answer[0].similarity == match.similarity, match.row.Cells()[0]);
}

}  // namespace

void Fuzz(std::string_view input) {
  const Definition definition = TakeDefinition(input);
  const std::string_view wanted = TakeUntil('\n', input);
  CheckWords(wanted);
  Rows rows;
  while (!input.empty() && rows.size() < 4) rows.Add(std::array{TakeUntil('\n', input)});
  const auto index = Index::Build(definition, rows, kOneThread);
  if (!index.ok()) return CheckRefusal(index.status());
  CheckImageOpens(**index);
  GroupChecked(**index);

  const Rows inputs = {{wanted}};
  for (const Answer& answer : LookUpChecked(**index, inputs)) {
    for (const Match& match : answer) CheckTexts(match);
    const bool has_alternatives = wanted.find(kAlternativeSeparator) != std::string_view::npos;
    if (!answer.empty() && !has_alternatives) CheckAlone(**index, inputs, answer.back());
  }
}

}  // namespace akin::fuzz
