#include "index/search/reasons.h"

#include <algorithm>
#include <array>
#include <string_view>

#include "absl/container/flat_hash_set.h"
#include "fmt/format.h"
#include "matcher/text/lexicon.h"

namespace akin {
namespace {

struct PartName {
  Part part = Part::kNone;
  std::string_view one;
  std::string_view several;
};

const PartName* NameOfPart(Part part) {
  using enum Part;
  static constexpr auto kNames = std::to_array<PartName>({
      {kTitle, "title", "titles"},
      {kGiven, "given name", "given names"},
      {kMiddle, "middle name", "middle names"},
      {kFamily, "family name", "family names"},
      {kGeneration, "generation", "generations"},
      {kName, "name", "names"},
      {kLegalForm, "legal form", "legal forms"},
      {kProvince, "province", "provinces"},
      {kDistrict, "district", "districts"},
      {kTown, "town", "towns"},
      {kWard, "ward", "wards"},
      {kVillage, "village", "villages"},
      {kChome, "quarter", "quarters"},
      {kRoad, "road", "roads"},
      {kRoadType, "type of road", "types of road"},
      {kDirection, "direction", "directions"},
      {kSideRoad, "side road", "side roads"},
      {kHouse, "house number", "house numbers"},
      {kLot, "lot number", "lot numbers"},
      {kBlock, "block", "blocks"},
      {kFloor, "floor", "floors"},
      {kUnit, "flat", "flats"},
      {kPostcode, "postcode", "postcodes"},
      {kPhone, "telephone number", "telephone numbers"},
      {kMailbox, "e-mail address", "e-mail addresses"},
      {kDate, "date", "dates"},
      {kYear, "year", "years"},
      {kCode, "code", "codes"},
      {kAmount, "amount", "amounts"},
      {kCoordinate, "place", "places"},
      {kModel, "model code", "model codes"},
      {kSize, "size", "sizes"},
      {kVariant, "variant", "variants"},
      {kContrast, "word", "distinguishing words"},
      {kNumbering, "number", "numbers"},
  });
  const auto* found = std::ranges::find(kNames, part, &PartName::part);
  return found == kNames.end() ? nullptr : found;
}

std::string SayFinding(const Finding& finding, const PartName& name, const std::string& input,
                       const std::string& row) {
  switch (finding.agreement) {
    case Agreement::kSame:
      return fmt::format("same {}: {}", name.one, input.empty() ? row : input);
    case Agreement::kNear:
      return fmt::format("{} {}: {}, {}", name.several,
                         finding.severity == Severity::kDecisive ? "differ" : "are alike", input,
                         row);
    case Agreement::kOneSided:
      if (!input.empty() && !row.empty())
        return fmt::format("one {} is longer: {}, {}", name.one, input, row);
      return fmt::format("only the {} has the {} {}", input.empty() ? "row" : "input", name.one,
                         input + row);
    default:
      return fmt::format("{} differ: {}, {}", name.several, input, row);
  }
}

// Empty for a link that speaks for itself.
std::string SayRelation(Relation relation, const std::string& input, const std::string& row) {
  const auto [shorter, longer] =
      std::minmax({input, row}, [](auto& x, auto& y) { return x.size() < y.size(); });
  switch (relation) {
    case Relation::kNickname:
      return fmt::format("{} is a nickname of {}", shorter, longer);
    case Relation::kAcronym:
      return fmt::format("{} is the initials of {}", shorter, longer);
    case Relation::kSound:
      return fmt::format("{} sounds like {}", input, row);
    case Relation::kSpelling:
      return fmt::format("{} is another spelling of {}", input, row);
    case Relation::kSynonym:
      return fmt::format("{} is another name for {}", input, row);
    default:
      return "";
  }
}

}  // namespace

std::vector<std::string> ReasonsOf(const Findings& findings, const Alignment& alignment,
                                   const TypedText& of_input, const TypedText& of_row) {
  auto ordered = findings.all;
  std::ranges::stable_sort(ordered, std::greater(), [](const Finding& finding) {
    return std::pair(finding.severity, finding.agreement);
  });
  std::vector<std::string> reasons;
  std::vector<std::string> shared;
  for (const Finding& finding : ordered) {
    const PartName* name = NameOfPart(finding.part);
    if (name == nullptr) continue;
    const bool has_own_reason = finding.agreement == Agreement::kNear &&
                                finding.a.end == finding.a.begin + 1 &&
                                !SayRelation(alignment.a[finding.a.begin].relation, "", "").empty();
    if (has_own_reason) continue;
    (finding.agreement == Agreement::kSame ? shared : reasons)
        .push_back(SayFinding(finding, *name, of_input(finding.a), of_row(finding.b)));
  }
  for (const Link& link : alignment.links) {
    std::string reason = SayRelation(link.relation, of_input({link.a.first, link.a.last + 1}),
                                     of_row({link.b.first, link.b.last + 1}));
    if (!reason.empty()) reasons.push_back(std::move(reason));
  }
  reasons.insert(reasons.end(), shared.begin(), shared.end());
  // Columns that are parts of one thing can each report it.
  absl::flat_hash_set<std::string> said;
  std::erase_if(reasons, [&](const std::string& reason) { return !said.insert(reason).second; });
  return reasons;
}

}  // namespace akin
