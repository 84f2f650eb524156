#include "cleanse/report/html.h"

#include "fmt/format.h"

namespace akin::cleanse {
namespace {

using std::string_view_literals::operator""sv;

constexpr std::string_view kStyle =
#include "report.css.inc"
    ;

constexpr std::string_view kPage = R"(<!doctype html>
<html>
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{0}</title>
<style>
{1}</style>
</head>
<body>
<h1>{0}</h1>
{2}
</body>
</html>
)";

}  // namespace

Html::Html(std::string_view text) {
  for (const char c : text) {
    if ("<>&\"'\0"sv.find(c) == std::string_view::npos) {
      markup_ += c;
    } else {
      markup_ += fmt::format("&#{};", static_cast<int>(c));
    }
  }
}

Html Html::Element(const char* name, const Html& content,
                   std::initializer_list<Attribute> attributes) {
  Html element;
  element.markup_ = fmt::format("<{}", name);
  for (const auto& [attribute, value] : attributes) {
    element.markup_ += fmt::format(" {}=\"{}\"", attribute, Html(value).markup_);
  }
  element.markup_ += fmt::format(">{}</{}>", content.markup_, name);
  return element;
}

std::string_view Html::PageStart() { return kPage.substr(0, kPage.find("<title>")); }

std::string Html::Page(const Html& title, const Html& body) {
  return fmt::format(kPage, title.markup_, kStyle, body.markup_);
}

}  // namespace akin::cleanse
