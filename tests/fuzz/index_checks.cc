#include "tests/fuzz/index_checks.h"

#include "index/grouping/group.h"
#include "tests/fuzz/support.h"

namespace akin::fuzz {
namespace {

void CheckScore(double score) { FUZZ_CHECK(score >= 0 && score <= 1, std::to_string(score)); }

}  // namespace

Definition CustomerDefinition() {
  using enum ColumnKind;
  return {.header = {"name", "firm", "alias", "address", "phone", "born", "size", "shop"},
          .columns = {{.name = "name", .kind = kPerson},
                      {.name = "firm|alias", .kind = kOrganisation},
                      {.name = "address", .kind = kAddress},
                      {.name = "phone", .kind = kPhone},
                      {.name = "born", .kind = kDate},
                      {.name = "size", .kind = kNumber},
                      {.name = "shop", .exact = true}}};
}

Rows CustomerRows() {
  return {{"Helen Corvane", "Tolva Rowing Ltd", "TR", "Flat 3, 62 Elm St", "0113 496 0172",
           "1984-03-25", "1.5 kg", "a"},
          {"Nell Corvane", "Tolva Rowing", "", "62 Elm Street", "", "25/3/84", "1500 g", "a"},
          {"김하람", "(주)솔내", "", "솔내로34번길 12-3", "010-5550-0172", "", "7", "a"},
          {"", "", "", "", "", "", "", ""}};
}

std::vector<Answer> LookUpChecked(const Index& index, const Rows& inputs, bool exhaustive) {
  const LookupOptions options{.threshold = 0,
                              .max_matches = 4,
                              .exhaustive = exhaustive,
                              .rest = true,
                              .detail = true,
                              .explain = true};
  absl::StatusOr<std::vector<Answer>> answers = index.Lookup(inputs, options, kOneThread);
  if (!answers.ok()) {
    CheckRefusal(answers.status());
    return {};
  }
  FUZZ_CHECK(answers->size() == inputs.size());
  for (const Answer& answer : *answers) {
    for (const Match& match : answer) {
      FUZZ_CHECK(match.row.Cells().size() == index.definition().header.size());
      CheckScore(match.similarity);
      CheckScore(match.confidence);
      for (const double similarity : match.column_similarities) CheckScore(similarity);
    }
  }
  return *std::move(answers);
}

void GroupChecked(const Index& index) {
  const absl::StatusOr<Grouping> grouping = Group(index, {}, kOneThread);
  if (!grouping.ok()) return CheckRefusal(grouping.status());
  FUZZ_CHECK(grouping->members.size() == index.size());
  for (const Grouping::Member& member : grouping->members) {
    FUZZ_CHECK(grouping->members.at(member.canonical).canonical == member.canonical);
    CheckScore(member.similarity);
    CheckScore(member.confidence);
  }
}

void UseCustomers(const Index& index) {
  static const Rows kMisspelt = {
      {"H. Corvan", "Tolva Rowng", "", "62 Elm St #4", "496 0172", "1984-03-26", "2 kg", "a"},
      {"Kim Haram", "솔내", "", "솔내로 34길 12", "01055500172", "", "07", "a"},
      {"Nell Corvane", "Tolva Rowing", "", "62 Elm Street", "", "25/3/84", "1500 g", "a"}};
  Rows inputs;
  const std::vector<ColumnExpression> columns = ComparedColumns(index.definition());
  for (size_t i = 0; i < kMisspelt.size(); ++i) {
    for (const auto& column : columns) inputs.AddCell(column.ValueOf(kMisspelt[i].Cells()));
    inputs.EndRow();
  }
  LookUpChecked(index, inputs);
  GroupChecked(index);
}

}  // namespace akin::fuzz
