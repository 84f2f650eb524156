// Invented people: couples, twins, fathers and sons, namesakes, and those who move house.

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "fmt/format.h"
#include "tools/synthetic/addresses.h"
#include "tools/synthetic/generator.h"

namespace akin {
namespace {

// All that is known of a person. A shape shows some of it.
using Person = std::map<std::string, std::string>;

class People : public Generator {
 public:
  People(Shape shape, uint64_t seed, bool local)
      : Generator(shape, seed, local), columns_(ColumnsOf(shape)) {}

  Cells Columns() const override { return columns_; }
  Cells Fresh() override { return RowOf(Invent()); }

  Cells Relative(const Cells& row) override {
    const Person original = PersonOf(row);
    Person relative = Invent();
    const auto share = [&](double chance, std::initializer_list<const char*> fields) {
      if (!random_.Chance(chance)) return;
      for (const char* field : fields)
        relative[field] = original.contains(field) ? original.at(field) : "";
    };
    const size_t sort = random_.Below(20);
    const bool has_birth = original.contains("born") || original.contains("year");
    if (sort < 4 && columns_.size() > 1) {  // A stranger of the same name.
      share(1, {"given", "surname"});
      return RowOf(relative);
    }
    share(1, {"street", "city", "state", "zip", "address"});
    share(0.5, {"phone"});
    if (sort == 4 && has_birth) {  // A son who has his father's name.
      share(1, {"given", "surname"});
      if (random_.Chance(0.6)) relative["surname"] += " Jr";
    } else {
      share(shape_ == Shape::kKoreanPeople ? 0.6 : 0.85, {"surname"});
      share(0.12, {"born", "year"});
      share(0.3, {"middle"});
    }
    relative["email"] = Email(relative);
    share(0.03, {"email"});
    return RowOf(relative);
  }

 private:
  static Cells ColumnsOf(Shape shape) {
    switch (shape) {
      case Shape::kCustomers:
        return {"name", "street", "city", "state", "zip"};
      case Shape::kContacts:
        return {"given", "surname", "street", "city", "phone"};
      case Shape::kPatients:
        return {"given", "surname", "born"};
      case Shape::kMembers:
        return {"given", "surname", "email", "phone", "born", "street", "zip"};
      case Shape::kSubscribers:
        return {"name", "email", "phone"};
      case Shape::kCensus:
        return {"given", "middle", "surname", "year", "state"};
      case Shape::kRegister:
        return {"given", "surname", "born", "city", "state", "sex"};
      case Shape::kKoreanPeople:
        return {"name", "address", "phone"};
      default:
        return {"name"};
    }
  }

  Cells RowOf(Person person) const {
    if (!person.contains("name")) {
      const std::string middle = columns_.size() == 1 ? person["middle"] : "";
      person["name"] = shape_ == Shape::kKoreanPeople
                           ? person["surname"] + person["given"]
                           : Joined({person["given"], middle, person["surname"]});
    }
    Cells row;
    for (const std::string& column : columns_) row.push_back(person[column]);
    return row;
  }

  Person PersonOf(const Cells& row) const {
    constexpr size_t kBytesOfSurname = 3;
    Person person;
    for (size_t i = 0; i < row.size(); ++i) person[columns_[i]] = row[i];
    const auto name = person.extract("name");
    if (!name) return person;
    if (shape_ == Shape::kKoreanPeople) {
      person["surname"] = name.mapped().substr(0, kBytesOfSurname);
      person["given"] = name.mapped().substr(kBytesOfSurname);
    } else {
      const Cells words = WordsOf(name.mapped());
      person["given"] = words.front();
      person["middle"] = words.size() > 2 ? words[1] : "";
      person["surname"] = words.back();
    }
    return person;
  }

  std::string GivenName() {
    static const Cells names = [] {
      Cells all = CapitalisedEntries(WordList::kFemaleNames);
      for (const Cells& line : CapitalisedLines(WordList::kNicknames)) all.push_back(line.front());
      std::erase_if(all,
                    [](const std::string& name) { return name.find(' ') != std::string::npos; });
      return all;
    }();
    return random_.Chance(0.85) ? names[Mix(random_.Rank(names.size())) % names.size()]
                                : InventedName(NameList::kGiven, random_.Rank(5'000));
  }

  std::string Surname() {
    static const Cells names = CapitalisedEntries(WordList::kSurnames);
    const std::string name = random_.Chance(0.3)
                                 ? names[random_.Rank(names.size())]
                                 : InventedName(NameList::kSurname, random_.Rank(90'000));
    return absl::StrReplaceAll(name, {{" ", ""}});
  }

  std::string Email(Person& person) {
    const std::string& given = person["given"];
    const std::string surname = WordsOf(person["surname"]).front();
    const std::string mailbox =
        random_.OneOf({given + "." + surname, given.substr(0, 1) + surname, given + "_" + surname});
    const std::string number = random_.Chance(0.5) ? random_.Digits(2) : "";
    return absl::AsciiStrToLower(fmt::format("{}{}@example.{}", mailbox, number,
                                             random_.OneOf({"com", "com", "net", "org"})));
  }

  Person Invent() {
    static const std::vector<Cells> surnames =
        CapitalisedLines(WordList::kKoreanSurnames, /*ascii=*/false);
    static const Cells syllables =
        CapitalisedEntries(WordList::kKoreanNameSyllables, /*ascii=*/false);
    Person person;
    if (shape_ == Shape::kKoreanPeople) {
      person["surname"] = surnames[random_.Below(1 + random_.Below(30))].front();
      for (int i = 0; i < 2; ++i)
        person["given"] += syllables[Mix(random_.Rank(60)) % syllables.size()];
      person["address"] = InventKoreanAddress(random_, local_);
      if (random_.Chance(0.6)) person["address"] += fmt::format(" {}호", 101 + random_.Below(1400));
      person["phone"] = "010-" + random_.Digits(8).insert(4, "-");
      return person;
    }
    const size_t place = random_.Rank(local_ ? 4 : shape_ == Shape::kRegister ? 600 : 40'000);
    const size_t day = random_.Below(size_t{70} * 12 * 28);
    person["given"] = GivenName();
    person["middle"] = random_.Chance(0.5) ? GivenName() : "";
    if (shape_ == Shape::kCensus)
      person["middle"].resize(std::min<size_t>(1, person["middle"].size()));
    person["surname"] = Surname();
    person["sex"] = random_.OneOf({"male", "female"});
    // In an old register, a few names are very common, and many know only their year of birth.
    if (shape_ == Shape::kRegister && random_.Chance(0.4))
      person["given"] = random_.OneOf({"John", "William", "Mary", "Thomas", "Anne"});
    person["street"] = InventStreet(random_, local_);
    person["city"] = InventedName(NameList::kCity, place);
    person["state"] = {static_cast<char>('A' + place % 50 / 5), static_cast<char>('K' + place % 5)};
    person["zip"] = fmt::format("{:05}", Mix(place + 1) % 100'000);
    person["phone"] = fmt::format("{}-{}", 200 + place % 800, random_.Digits(7).insert(3, "-"));
    person["born"] =
        fmt::format("{}-{:02}-{:02}", 1935 + day / 336, 1 + day / 28 % 12, 1 + day % 28);
    person["year"] = std::to_string(1820 + day % 28);
    if (shape_ == Shape::kRegister && random_.Chance(0.3)) person["born"].replace(5, 5, "01-01");
    person["email"] = Email(person);
    return person;
  }

  void RewriteName(Person& person) {
    static const std::vector<Cells> nicknames = CapitalisedLines(WordList::kNicknames);
    std::string& given = person["given"];
    const auto line =
        std::ranges::find(nicknames, given, [](const Cells& names) { return names.front(); });
    if (line != nicknames.end() && random_.Chance(0.25)) {
      given = random_.Pick(*line);
    } else if (random_.Chance(0.06) && columns_.size() > 1) {
      given = given.substr(0, 1) + ".";
    } else if (random_.Chance(0.15)) {
      given = random_.Typo(given);
    }
    if (random_.Chance(0.25)) person["surname"] = random_.Typo(person["surname"]);
    if (random_.Chance(0.4))
      person["middle"].resize(std::min<size_t>(person["middle"].size(), random_.Below(2)));
    if (person.contains("email") && random_.Chance(0.03)) person["surname"] = Surname();
    if (random_.Chance(0.04)) std::swap(given, person["surname"]);
    if (random_.Chance(0.08))
      person["name"] = person["surname"] + ", " + Joined({given, person["middle"]});
  }

  void RewriteContacts(Person& person) {
    Person other = Invent();
    const bool can_move = person.contains("email") || person.contains("phone");
    if (random_.Chance(can_move ? 0.12 : 0)) {
      for (const char* field : {"street", "city", "zip"}) person[field] = other[field];
      if (person.contains("born") && person.contains("email") && random_.Chance(0.3)) {
        person["phone"] = other["phone"];
        person["email"] = Email(person);
      }
    }
    if (random_.Chance(0.5)) person["street"] = RewriteStreet(random_, person["street"]);
    if (random_.Chance(0.1)) person["city"] = random_.Typo(person["city"]);
    if (random_.Chance(0.05)) person["zip"] = random_.Typo(person["zip"]);
    if (random_.Chance(0.1) && person.contains("email")) person["email"] = Email(person);
    if (random_.Chance(0.05)) person["email"] = random_.Typo(person["email"]);
    std::string& phone = person["phone"];
    if (random_.Chance(0.1)) phone = other["phone"];
    if (random_.Chance(0.05)) phone = random_.Typo(phone);
    if (random_.Chance(0.4))
      phone = random_.OneOf({"+1 ", ""}) + absl::StrReplaceAll(phone, {{"-", ""}});
    std::string& born = person["born"];
    if (!born.empty() && random_.Chance(0.08))
      born[3 + 3 * random_.Below(3)] = static_cast<char>('1' + random_.Below(2));
    if (!born.empty() && random_.Chance(0.2))
      born = Joined({born.substr(5, 2), born.substr(8), born.substr(0, 4)}, "/");
    if (person.contains("year") && random_.Chance(0.5))
      person["year"] = std::to_string(std::stoi(person["year"]) + random_.Below(5) - 2);
    for (const char* field : {"email", "phone", "city", "state", "zip", "born"}) {
      if (columns_.size() > 3 && random_.Chance(0.1))
        person[field] = random_.OneOf({"", "", "N/A"});
    }
  }

  Cells RewriteKorean(Person person) {
    if (random_.Chance(0.2))
      person["given"] = random_.OneOf({" " + person["given"], person["given"] + "님"});
    const Cells words = WordsOf(person["address"]);
    const std::string flat = words.size() > 4 && random_.Chance(0.85) ? " " + words[4] : "";
    person["address"] =
        RewriteKoreanAddress(random_, Joined({words.begin(), words.begin() + 4})) + flat;
    if (random_.Chance(0.12)) {
      person["address"] = Invent()["address"];
    } else if (random_.Chance(0.25)) {
      person["phone"] = random_.Chance(0.7) ? "" : Invent()["phone"];
    } else if (random_.Chance(0.4)) {
      person["phone"].replace(0, 1, "+82-");
    }
    return RowOf(person);
  }

  // Spellings stray from any one scheme of transliteration.
  std::string InAnotherScript(const std::string& name) {
    Cells words = WordsOf(absl::AsciiStrToLower(name));
    if (words.size() > 2 && random_.Chance(0.3)) words.erase(words.begin() + 1);
    const std::string transform = random_.OneOf(
        {"Latin-Cyrillic", "Latin-Greek", "Latin-Hangul", "Latin-Hangul", "Latin-Katakana"});
    for (std::string& word : words) {
      for (char& letter : word) {
        if (std::string_view("aeiou").find(letter) != std::string_view::npos &&
            random_.Chance(0.25))
          letter = "aeiou"[random_.Below(5)];
      }
      word = Transliterate(random_.Chance(0.3) ? random_.Typo(word) : word, transform);
    }
    return Joined(words);
  }

  Cells Rewrite(Cells row) override {
    if (shape_ == Shape::kForeignNames) return {InAnotherScript(row[0])};
    Person person = PersonOf(row);
    if (shape_ == Shape::kKoreanPeople) return RewriteKorean(std::move(person));
    RewriteContacts(person);
    if (std::ranges::count(columns_, "email") == 0) person.erase("email");
    RewriteName(person);
    if (person.contains("email") && random_.Chance(0.04))
      return RowOf({{"email", person["email"]}, {"name", ""}});
    if (person.contains("email") && random_.Chance(shape_ == Shape::kSubscribers ? 0.25 : 0.04))
      person["name"] = person["given"] = person["surname"] = "";
    return RowOf(std::move(person));
  }

  Cells columns_;
};

}  // namespace

std::unique_ptr<Generator> PeopleGenerator(Shape shape, uint64_t seed, bool local) {
  return std::make_unique<People>(shape, seed, local);
}

}  // namespace akin
