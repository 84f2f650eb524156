// Markup in which text stays text: the only way for a string to get in is to be escaped.

#ifndef AKIN_CLEANSE_REPORT_HTML_H_
#define AKIN_CLEANSE_REPORT_HTML_H_

#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>

namespace akin::cleanse {

class Html {
 public:
  using Attribute = std::pair<const char*, std::string>;

  Html() = default;
  // NOLINTBEGIN(google-explicit-constructor): text is welcome wherever markup is.
  Html(std::string_view text);
  Html(const std::string& text) : Html(std::string_view(text)) {}
  Html(const char* text) : Html(std::string_view(text)) {}
  // NOLINTEND(google-explicit-constructor)

  // The name of the element, and those of its attributes, are the program's own.
  static Html Element(const char* name, const Html& content,
                      std::initializer_list<Attribute> attributes = {});

  // A whole page, which forbids itself scripts and requests.
  static std::string Page(const Html& title, const Html& body);
  // What every such page starts with.
  static std::string_view PageStart();

  Html& operator+=(const Html& more) {
    markup_ += more.markup_;
    return *this;
  }
  friend Html operator+(Html some, const Html& more) { return some += more; }

 private:
  std::string markup_;
};

}  // namespace akin::cleanse

#endif  // AKIN_CLEANSE_REPORT_HTML_H_
