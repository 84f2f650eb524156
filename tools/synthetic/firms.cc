// Invented firms: chains, affiliates, and suppliers with many invoices.

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "fmt/core.h"
#include "tools/synthetic/addresses.h"
#include "tools/synthetic/generator.h"

namespace akin {
namespace {

class Firms : public Generator {
 public:
  using Generator::Generator;

  Cells Columns() const override {
    if (shape_ == Shape::kShops) return {"name", "street", "city"};
    return shape_ == Shape::kFirms ? Cells{"name"} : Cells{"supplier", "items", "amount"};
  }

  Cells Fresh() override {
    if (shape_ == Shape::kShops) {
      const size_t chain = random_.Rank(local_ ? 4 : 40'000);
      const std::string street = InventStreet(random_, local_);
      return {InventedName(NameList::kBrand, chain) + " " + Trades()[Mix(chain) % 40].front(),
              street, InventedName(NameList::kCity, random_.Rank(100))};
    }
    const std::string brand = InventedName(NameList::kBrand, random_.Below(200'000));
    const std::string place =
        random_.Chance(0.2) ? InventedName(NameList::kCity, random_.Rank(300)) : "";
    const std::string trade = random_.Chance(0.85) ? Trade() : "";
    return WithRest(
        Joined({brand, place, trade, random_.OneOf({"Inc", "Ltd", "LLC", "Corp", "GmbH"})}));
  }

  Cells Relative(const Cells& row) override {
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
    if (shape_ != Shape::kShops && random_.Chance(0.7)) {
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
    if (shape_ != Shape::kShops && random_.Chance(0.15))
      words.push_back(random_.OneOf({"Common Stock", "Class A Ordinary Shares", "(USA)", "New"}));
    return random_.Chance(0.4) ? random_.Mistype(Joined(words)) : Joined(words);
  }

  Cells Rewrite(Cells row) override {
    if (shape_ == Shape::kInvoices)
      return WithRest(random_.Chance(0.4) ? RewriteName(row[0]) : row[0]);
    row[0] = RewriteName(row[0]);
    if (shape_ == Shape::kShops) {
      row[1] = RewriteStreet(random_, row[1]);
      if (random_.Chance(0.2)) row[2] = random_.Chance(0.5) ? "" : random_.Typo(row[2]);
    }
    return row;
  }
};

}  // namespace

std::unique_ptr<Generator> FirmGenerator(Shape shape, uint64_t seed, bool local) {
  return std::make_unique<Firms>(shape, seed, local);
}

}  // namespace akin
