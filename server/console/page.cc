#include "server/console/page.h"

#include <string_view>

namespace akin::console {
namespace {

using std::string_view_literals::operator""sv;

constexpr std::string_view kPage =
#include "index.html.inc"
    ;
constexpr std::string_view kScript =
#include "console.js.inc"
    ;
constexpr std::string_view kStyle =
#include "console.css.inc"
    ;
constexpr std::string_view kIcon =
#include "icon.svg.inc"
    ;
constexpr std::string_view kLicences =
#include "licences.txt.inc"
    ;

}  // namespace

std::vector<http::Route> PageRoutes() {
  return {http::StaticFile("/", "text/html; charset=utf-8", kPage),
          http::StaticFile("/console.js", "text/javascript; charset=utf-8", kScript),
          http::StaticFile("/console.css", "text/css; charset=utf-8", kStyle),
          http::StaticFile("/icon.svg", "image/svg+xml", kIcon),
          http::StaticFile("/licences.txt", "text/plain; charset=utf-8", kLicences)};
}

}  // namespace akin::console
