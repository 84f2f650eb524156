// Invented products and papers, with their sibling models and their yearly columns.

#include <algorithm>

#include "absl/strings/str_replace.h"
#include "fmt/format.h"
#include "tools/synthetic/generator.h"

namespace akin {
namespace {

// A product is its brand, range, model code, size and colour. A listing has a description after
// those.
class Titles : public Generator {
 public:
  using Generator::Generator;

  Cells Columns() const override {
    if (shape_ == Shape::kPapers) return {"title", "authors", "year", "venue"};
    if (shape_ == Shape::kCatalogue) return {"title", "description", "price"};
    return {shape_ == Shape::kProducts ? "product" : "title"};
  }

  Cells Fresh() override {
    if (shape_ == Shape::kPapers) {
      const std::string title = TitleTerms(3 + random_.Below(6));
      const std::string authors = Authors();
      const std::string year = std::to_string(1990 + random_.Below(local_ ? 8 : 30));
      return {title, authors, year, Venue()};
    }
    const size_t range = random_.Rank(3'000);
    const std::string letters = random_.Capitals(2);
    Cells words = {
        InventedName(NameList::kBrand, Mix(range) % 60), InventedName(NameList::kStreet, range),
        fmt::format("{}-{}", letters, random_.Digits(shape_ == Shape::kProducts ? 3 : 4)), Size(),
        Colour()};
    if (shape_ != Shape::kProducts) words.push_back(Terms(2 + random_.Below(5), 300));
    return WithDescription(Joined(words), 10 + Mix(range) % 400);
  }

  Cells Relative(const Cells& row) override {
    Cells words = WordsOf(row[0]);
    if (shape_ == Shape::kPapers) {
      const std::string later = std::to_string(std::stoi(row[2]) + 1 + random_.Below(3));
      if (random_.Chance(0.4))
        return {row[0], row[1], later, row[3]};  // A column that comes each year.
      const std::string start = Joined({words.begin(), words.begin() + 1 + random_.Below(3)});
      const std::string title = start + " " + TitleTerms(3);
      return {title, row[1], random_.Chance(0.5) ? row[2] : later, row[3]};
    }
    // A listing's code says which size and colour it is, so its siblings have other codes.
    const size_t sort = random_.Below(4);
    if (sort == 0) words[3] = Size();
    if (sort == 1) words[4] = Colour();
    if (sort == 2 && shape_ == Shape::kProducts) {
      words.insert(words.end(), random_.OneOf({"Pro", "Max", "Mini", "XT"}));
    } else if (sort >= 2 || shape_ != Shape::kProducts) {
      words[2][words[2].size() - 1 - random_.Below(3)] = static_cast<char>('0' + random_.Below(10));
      words[2][random_.Below(2)] = random_.Chance(0.3) ? random_.Capitals(1)[0] : words[2][0];
    }
    return WithDescription(Joined(words), PriceOf(row));
  }

 private:
  static double PriceOf(const Cells& row) { return row.size() > 2 ? std::stod(row[2]) : 0; }

  // Each shop writes its own, and sets its own price.
  Cells WithDescription(const std::string& title, double price) {
    if (shape_ != Shape::kCatalogue) return {title};
    const std::string start = random_.Chance(0.5) ? title + " " : "";
    const std::string description = start + Terms(3 + random_.Below(50), 3'000);
    return {title, description, fmt::format("{:.2f}", price * (0.7 + 0.6 * random_.Unit()))};
  }

  std::string Size() { return random_.OneOf({"16GB", "32GB", "64GB", "128GB", "256GB"}); }
  std::string Colour() { return random_.OneOf({"Black", "White", "Red", "Silver", "Blue"}); }

  std::string Terms(size_t count, size_t vocabulary) {
    Cells terms;
    while (terms.size() < count)
      terms.push_back(InventedName(NameList::kTerm, random_.Rank(vocabulary)));
    return Joined(terms);
  }

  // The few authors of a small field write about the same things.
  std::string TitleTerms(size_t count) { return Terms(count, local_ ? 150 : 2'000); }

  std::string Venue() {
    const size_t venue = random_.Rank(local_ ? 10 : 200);
    return fmt::format("Proceedings of the {} Conference on {}",
                       InventedName(NameList::kCity, venue),
                       InventedName(NameList::kTerm, venue % 7));
  }

  std::string Authors() {
    Cells authors;
    for (size_t count = 1 + random_.Below(3); count > 0; --count) {
      const size_t author = random_.Rank(local_ ? 12 : 9'000);
      authors.push_back(fmt::format("{:c}. {}", static_cast<char>('A' + Mix(author) % 26),
                                    InventedName(NameList::kSurname, author)));
    }
    return Joined(authors, ", ");
  }

  Cells Rewrite(Cells row) override {
    if (shape_ == Shape::kPapers) {
      if (random_.Chance(0.3))
        row[1] = random_.Chance(0.5) ? row[1].substr(0, row[1].find(',')) : random_.Mistype(row[1]);
      if (random_.Chance(0.1)) row[2].clear();
      if (random_.Chance(0.5))
        absl::StrReplaceAll({{"Proceedings of the", "Proc."}, {"Conference on", "Conf."}}, &row[3]);
      if (random_.Chance(0.15)) row[3].clear();
      row[0] = random_.Chance(0.2) ? row[0] + " (Extended Abstract)" : random_.Mistype(row[0]);
      return row;
    }
    Cells words = WordsOf(row[0]);
    if (random_.Chance(0.4)) std::erase(words[2], '-');
    if (random_.Chance(0.3)) absl::StrReplaceAll({{"GB", " GB"}}, &words[3]);
    if (shape_ != Shape::kProducts) {
      for (size_t i = 0; i < words.size(); ++i) {
        if (i != 2 && random_.Chance(i < 5 ? 0.2 : 0.5)) words[i].clear();
      }
      if (random_.Chance(0.4)) std::swap(words[2], words.back());
      words.push_back(Terms(random_.Below(7), 300));
      if (shape_ == Shape::kListings && random_.Chance(0.5))
        words.push_back("| " + InventedName(NameList::kCity, random_.Below(12)) +
                        " Online Store Best Price");
    }
    return WithDescription(random_.Chance(0.4) ? random_.Mistype(Joined(words)) : Joined(words),
                           PriceOf(row));
  }
};

}  // namespace

std::unique_ptr<Generator> TitleGenerator(Shape shape, uint64_t seed, bool local) {
  return std::make_unique<Titles>(shape, seed, local);
}

}  // namespace akin
