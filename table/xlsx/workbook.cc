#include "table/xlsx/workbook.h"

#include <unicode/unistr.h>

#include <algorithm>
#include <charconv>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>

#include "base/status.h"

namespace akin::xlsx {
namespace {

namespace fs = std::filesystem;

// What these parts hold is kept in memory.
constexpr uint64_t kMaxStringsBytes = 1 << 30;
constexpr uint64_t kMaxSettingsBytes = 64 << 20;

constexpr size_t kEscapeLength = std::string_view("_x000D_").size();

std::optional<char16_t> EscapeAt(std::string_view text) {
  if (text.size() < kEscapeLength || !text.starts_with("_x") || text[6] != '_') return std::nullopt;
  uint16_t unit = 0;
  if (std::from_chars(&text[2], &text[6], unit, 16).ptr != &text[6]) return std::nullopt;
  return unit;
}

// Reads a part that has all of its data in attributes.
absl::Status ForEachTag(const Archive& archive, const std::string& part,
                        const std::function<void(const Tag&)>& visit) {
  struct Visitor final : XmlPart {
    absl::Status OnStart(const Tag& tag) override {
      visit(tag);
      return absl::OkStatus();
    }
    std::function<void(const Tag&)> visit;
  } visitor;
  visitor.visit = visit;
  AKIN_RETURN_IF_ERROR(visitor.Open(archive, part, kMaxSettingsBytes));
  return visitor.Parse().status();
}

// The parts that one part refers to.
struct Relations {
  static absl::StatusOr<Relations> Of(const Archive& archive, const fs::path& part) {
    Relations relations;
    const fs::path folder = part.parent_path();
    const fs::path list = folder / "_rels" / (part.filename() += ".rels");
    AKIN_RETURN_IF_ERROR(ForEachTag(archive, list, [&](const Tag& tag) {
      std::string name(tag["Target"]);
      std::ranges::replace(name, '\\', '/');
      const std::string target = (folder / name).lexically_normal().relative_path();
      const std::string type = fs::path(tag["Type"]).filename();
      relations.by_type[type] = target;
      if (type == "worksheet") relations.sheets[std::string(tag["Id"])] = target;
    }));
    return relations;
  }

  std::map<std::string, std::string> by_type;
  std::map<std::string, std::string> sheets;
};

struct StringsPart final : XmlPart {
  absl::Status OnStart(const Tag& tag) override {
    item.OnStart(tag.name);
    return absl::OkStatus();
  }

  absl::Status OnEnd(std::string_view name, std::string_view text) override {
    item.OnEnd(name, text, strings.text);
    if (name == "si") strings.offsets.push_back(strings.text.size());
    return absl::OkStatus();
  }

  RichText item;
  SharedStrings strings;
};

}  // namespace

void AppendUnescaped(std::string_view text, std::string& out) {
  for (size_t at = text.find("_x"); at != std::string_view::npos; at = text.find("_x")) {
    out += text.substr(0, at);
    text.remove_prefix(at);
    icu::UnicodeString units;  // Two in a row may be one character.
    for (; const std::optional<char16_t> unit = EscapeAt(text); text.remove_prefix(kEscapeLength)) {
      units += *unit;
    }
    units.toUTF8String(out);
    if (units.isEmpty()) {
      out += '_';
      text.remove_prefix(1);
    }
  }
  out += text;
}

std::string ColumnLetters(size_t number) {
  if (number == 0) return "";
  return ColumnLetters((number - 1) / 26) + static_cast<char>('A' + (number - 1) % 26);
}

void RichText::OnStart(std::string_view name) {
  if (name == "rPh") phonetic_ = true;
}

void RichText::OnEnd(std::string_view name, std::string_view text, std::string& out) {
  if (name == "rPh") phonetic_ = false;
  if (name == "t" && !phonetic_) AppendUnescaped(text, out);
}

absl::StatusOr<Workbook> Workbook::Open(const std::string& path) {
  Workbook book;
  AKIN_ASSIGN_OR_RETURN(book.archive, OpenArchive(path));
  AKIN_ASSIGN_OR_RETURN(Relations package, Relations::Of(book.archive, ""));
  const std::string& main = package.by_type["officeDocument"];
  AKIN_ASSIGN_OR_RETURN(Relations parts, Relations::Of(book.archive, main));
  book.strings_part = parts.by_type["sharedStrings"];
  book.styles_part = parts.by_type["styles"];
  AKIN_RETURN_IF_ERROR(ForEachTag(book.archive, main, [&](const Tag& tag) {
    if (tag.name == "workbookPr" && (tag["date1904"] == "1" || tag["date1904"] == "true")) {
      book.epoch = Epoch::k1904;
    } else if (tag.name == "sheet") {
      book.sheets.push_back({std::string(tag["name"]), parts.sheets[std::string(tag["id"])],
                             tag["state"].empty() || tag["state"] == "visible"});
    }
  }));
  return book;
}

bool Workbook::IsAsAkinWroteIt() const {
  // A spreadsheet program that saves our workbook keeps the property, but adds shared strings.
  if (sheets.size() != 1 || !strings_part.empty()) return false;
  bool found = false;
  const auto look = [&](const Tag& tag) { found |= tag["name"] == kWrittenByAkin; };
  return ForEachTag(archive, "docProps/custom.xml", look).ok() && found;
}

absl::StatusOr<SharedStrings> Workbook::ReadStrings() const {
  if (strings_part.empty()) return SharedStrings();
  StringsPart part;
  AKIN_RETURN_IF_ERROR(part.Open(archive, strings_part, kMaxStringsBytes));
  AKIN_RETURN_IF_ERROR(part.Parse().status());
  return std::move(part.strings);
}

absl::StatusOr<Styles> Workbook::ReadStyles() const {
  Styles styles;
  if (styles_part.empty()) return styles;
  std::map<int, std::string> codes;
  std::map<int, std::shared_ptr<const NumberFormat>> formats;
  std::string list;  // The same elements also occur in lists that cells do not refer to.
  AKIN_RETURN_IF_ERROR(ForEachTag(archive, styles_part, [&](const Tag& tag) {
    const std::string_view number = tag["numFmtId"];
    int id = 0;
    std::from_chars(number.begin(), number.end(), id);
    if (tag.name == "numFmts" || tag.name.ends_with("Xfs") || tag.name == "dxfs") {
      list = tag.name;
    } else if (tag.name == "numFmt" && list == "numFmts") {
      codes[id] = tag["formatCode"];
    } else if (tag.name == "xf" && list == "cellXfs") {
      auto& format = formats[id];
      if (format == nullptr) {
        format = std::make_shared<NumberFormat>(codes.contains(id) ? codes[id] : BuiltInFormat(id),
                                                epoch);
      }
      styles.push_back(format);
    }
  }));
  return styles;
}

}  // namespace akin::xlsx
