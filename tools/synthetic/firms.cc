// Invented firms: chains, affiliates, and suppliers with many invoices.

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "fmt/format.h"
#include "tools/synthetic/addresses.h"
#include "tools/synthetic/generator.h"

namespace akin {
namespace {

class Firms : public Generator {
 public:
  using Generator::Generator;

  Cells Columns() const override {
    if (shape_ <= Shape::kOffices) return {"name", "street", "city"};
    if (shape_ == Shape::kInvoices) return {"name", "items", "amount"};
    return {shape_ == Shape::kFirms ? "name" : "affiliation"};
  }

  Cells Fresh() override {
    if (shape_ == Shape::kShops) {
      const size_t chain = random_.Rank(local_ ? 4 : 40'000);
      const std::string street = InventStreet(random_, local_);
      return {InventedName(NameList::kBrand, chain) + " " + Trades()[Mix(chain) % 40].front(),
              street, InventedName(NameList::kCity, random_.Rank(100))};
    }
    if (shape_ == Shape::kInstitutions) {
      const size_t rank = random_.Below(local_ ? 10 : 30);
      const std::string city = InventedName(NameList::kCity, rank);
      const std::string name = InventedName(NameList::kSurname, random_.Below(9'000));
      const std::string institution = random_.OneOf(
          {"University of " + city, city + " Institute of Technology", city + " State University",
           "Technical University of " + city, name + " University", name + " College",
           name + " Research Laboratory", name + " Systems Corporation"});
      return {Joined({institution, city, InventedName(NameList::kDistrict, Mix(rank) % 4)}, ", ")};
    }
    const std::string brand = InventedName(NameList::kBrand, random_.Below(200'000));
    const std::string place =
        random_.Chance(0.2) ? InventedName(NameList::kCity, random_.Rank(300)) : "";
    const std::string trade = random_.Chance(0.85) ? Trade() : "";
    // Some ledgers have lost their legal forms, and show nothing of what their names are.
    if (local_)
      return WithRest(
          Joined({brand, InventedName(NameList::kTerm,
                                      random_.Rank(shape_ == Shape::kFirms ? 900'000 : 300))}));
    return WithRest(
        Joined({brand, place, trade, random_.OneOf({"Inc", "Ltd", "LLC", "Corp", "GmbH"})}));
  }

  Cells Relative(const Cells& row) override {
    if (shape_ == Shape::kInstitutions) return Fresh();  // A city has several as it is.
    if (shape_ == Shape::kShops) {
      const Cells other = Fresh();
      if (random_.Chance(0.25)) return {other[0], row[1], row[2]};  // In the same building.
      return {row[0], other[1], random_.Chance(0.6) ? row[2] : other[2]};
    }
    Cells words = WordsOf(row[0]);
    const size_t sort = random_.Below(4);
    if (sort == 0) {
      words.insert(words.end() - 1,
                   random_.OneOf({"East", "West", "II", "III", "Services", "Capital"}));
    } else if (sort == 1 || words.size() < 3) {
      words.front() = InventedName(NameList::kBrand, random_.Below(200'000));
    } else {
      words[words.size() - 2] = Trade();
    }
    return WithRest(Joined(words));
  }

 private:
  // Each with its abbreviations.
  static const std::vector<Cells>& Trades() {
    static const std::vector<Cells> trades = CapitalisedLines(WordList::kOrganisationWords);
    return trades;
  }
  std::string Trade() { return Trades()[Mix(random_.Rank(200)) % 200].front(); }

  Cells WithRest(const std::string& name) {
    if (shape_ == Shape::kOffices) {
      const std::string street = InventStreet(random_, local_);
      return {name, street, InventedName(NameList::kCity, random_.Rank(100))};
    }
    if (shape_ != Shape::kInvoices) return {name};
    Cells items;
    for (size_t count = 2 + random_.Below(6); count > 0; --count) {
      items.push_back(InventedName(NameList::kTerm, random_.Chance(0.3)
                                                        ? name.size() * 40 + random_.Below(40)
                                                        : random_.Rank(20'000)));
    }
    return {name, Joined(items), random_.Digits(2 + random_.Below(3)) + ".50"};
  }

  std::string RewriteName(const std::string& name) {
    Cells words = WordsOf(name);
    if (shape_ != Shape::kShops && !local_ && random_.Chance(0.7)) {
      const std::string spelt = absl::StrReplaceAll(words.back(), {{"Inc", "Incorporated"},
                                                                   {"Ltd", "Limited"},
                                                                   {"Corp", "Corporation"},
                                                                   {"LLC", "L.L.C."}});
      words.back() = random_.OneOf({"", "", spelt, spelt, "Co"});
    }
    for (std::string& word : words) {
      const auto trade =
          std::ranges::find(Trades(), word, [](const Cells& forms) { return forms.front(); });
      if (trade != Trades().end() && random_.Chance(0.3)) word = random_.Pick(*trade);
    }
    if (random_.Chance(0.08)) words.insert(words.begin(), "The");
    if (shape_ != Shape::kFirms && random_.Chance(0.2))
      words.push_back(random_.OneOf({"Europe", "Group", "Holding", "Centre", "House"}));
    if (shape_ != Shape::kShops && random_.Chance(0.15))
      words.push_back(random_.OneOf({"Common Stock", "Class A Ordinary Shares", "(USA)", "New"}));
    return random_.Chance(0.4) ? random_.Mistype(Joined(words)) : Joined(words);
  }

  // A ledger has a few ways to write each name, which recur.
  std::string UsualForm(const std::string& name) {
    Random own(name.size() * 256 + static_cast<unsigned char>(name[1]) + Mix(random_.Rank(12)));
    std::swap(own, random_);
    std::string form = RewriteName(name);
    // With a legal form, a further word would make it an affiliate.
    if (local_ && random_.Chance(0.5))
      form = Joined({random_.OneOf({"Royal", "National", "United", ""}), form, Trade()});
    std::swap(own, random_);
    return form;
  }

  std::string RewriteAffiliation(const std::string& affiliation) {
    Cells parts = absl::StrSplit(affiliation, ", ");
    if (random_.Chance(0.25))
      absl::StrReplaceAll({{"University", "Univ."}, {"Institute", "Inst."}, {"Laboratory", "Lab"}},
                          parts.data());
    if (random_.Chance(0.4)) parts[1] = random_.Chance(0.8) ? "" : random_.Digits(5);
    if (random_.Chance(0.4)) parts[2].clear();
    if (random_.Chance(0.5)) {
      parts.insert(parts.begin(), random_.OneOf({"Department of ", "Dept. of ", "School of "}) +
                                      InventedName(NameList::kTerm, random_.Rank(6)) + " Science");
    }
    return random_.Chance(0.2) ? random_.Mistype(Joined(parts, ", ")) : Joined(parts, ", ");
  }

  Cells Rewrite(Cells row) override {
    if (shape_ == Shape::kInstitutions) return {RewriteAffiliation(row[0])};
    if (shape_ == Shape::kInvoices)
      return WithRest(random_.Chance(0.5) ? UsualForm(row[0]) : row[0]);
    row[0] = RewriteName(row[0]);
    if (shape_ == Shape::kOffices && random_.Chance(0.3)) return WithRest(row[0]);
    if (shape_ <= Shape::kOffices) {
      row[1] = RewriteStreet(random_, row[1]);
      if (random_.Chance(0.1))
        row[1] += " near " + InventedName(NameList::kStreet, random_.Rank(300));
      if (random_.Chance(0.2)) row[2] = random_.OneOf({"", random_.Typo(row[2]), Fresh()[2]});
    }
    return row;
  }
};

}  // namespace

std::unique_ptr<Generator> FirmGenerator(Shape shape, uint64_t seed, bool local) {
  return std::make_unique<Firms>(shape, seed, local);
}

}  // namespace akin
