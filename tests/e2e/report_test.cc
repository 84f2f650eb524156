// Reports, as a real browser shows them.

#include <unistd.h>

#include <algorithm>

#include "fmt/format.h"
#include "tests/e2e/process.h"

namespace akin {
namespace {

using ::testing::ContainsRegex;
using ::testing::HasSubstr;

// Loads report.html in a frame, and writes down what is there.
constexpr const char* kInspector = R"html(<meta charset="utf-8"><body><script>
function inspect(frame) {
  const page = frame.contentDocument;
  const all = (selector) => [...page.querySelectorAll(selector)];
  const lines = [
    'foreign ' + all('script, img, link, iframe, a, b, [src], [href]').length,
    'requests ' + frame.contentWindow.performance.getEntriesByType('resource').length,
    'bars ' + all('.bars > div').length,
    'counted ' + all('.bars > div').filter((bar) => bar.offsetHeight > 0)
        .reduce((sum, bar) => sum + Number(bar.innerText), 0),
    'marked ' + all('mark').map((mark) => mark.innerText).join(' '),
    page.body.innerText.replace(/\s+/g, ' ')];
  document.documentElement.innerText = encodeURIComponent(lines.join('\n'));
}
</script><iframe src="report.html" width="1200" onload="inspect(this)"></iframe>)html";

const std::string kMarkup = "</div><script>alert(1)</script><img src=x.png><b>&amp;";

class BrowserReport : public CommandTest {
 protected:
  std::string InBrowser() const {
    folder_.Write("inspector.html", kInspector);
    const std::string command = fmt::format(
        "cd '{}' && chromium --headless --disable-gpu --disable-quic --no-first-run "
        "--disable-background-networking --disable-component-update --disable-sync {} "
        "--user-data-dir=profile --allow-file-access-from-files --dump-dom inspector.html >dom "
        "2>log",
        folder_.Path(), geteuid() == 0 ? "--no-sandbox" : "");
    EXPECT_EQ(std::system(command.c_str()), 0) << folder_.Read("log");
    const std::string dom = folder_.Read("dom");
    std::string seen;
    for (size_t i = 0; i < dom.size(); i += dom[i] == '%' ? 3 : 1) {
      seen +=
          dom[i] == '%' ? static_cast<char>(std::stoi(dom.substr(i + 1, 2), nullptr, 16)) : dom[i];
    }
    return seen;
  }
};

TEST_F(BrowserReport, OfALookupShowsTheDoubtsAndKeepsTextAsText) {
  folder_.Write("ref.csv", "name\n푸른솔 Freight East " + kMarkup + "\n푸른솔 Freight West " +
                               kMarkup + "\nHeron Tools\n");
  folder_.Write("<b>.csv", "name\nHeron Tools\nzzzz\n푸른솔 Frieght " + kMarkup + "\n");
  const std::string lookup = "lookup '<b>.csv' --reference ref.csv --on name";
  EXPECT_EQ(Akin(lookup + " --report report.html"), Akin(lookup));
  const std::string page = InBrowser();
  EXPECT_THAT(page, HasSubstr("foreign 0\nrequests 0\nbars 20\ncounted 2\n"));
  EXPECT_THAT(page, HasSubstr("<b>.csv, looked up in ref.csv Rows 3 Match 1 Review 1 None 1"));
  EXPECT_THAT(page, ContainsRegex("0.90 1 1 0.[0-9] "));
  EXPECT_THAT(page,
              ContainsRegex("marked Frieght Freight (East Freight West|West Freight East)\n"));
  EXPECT_THAT(page, HasSubstr("3 푸른솔 Frieght " + kMarkup));
}

TEST_F(BrowserReport, OfAGroupingShowsItsGroupsAndWhatEachThresholdWouldGive) {
  folder_.Write("in.csv",
                "name\nAlder Mill Bakery\nAlder Mill Bakery\nAlder Mill Bakey\nAlder Mill\nHeron " +
                    kMarkup + "\nHeron " + kMarkup + "\nMaple Dental\n");
  const std::string group = "group in.csv --on name --merge --threshold ";
  EXPECT_EQ(Akin(group + "0.6 --report report.html"), Akin(group + "0.6"));
  const std::string page = InBrowser();
  EXPECT_THAT(page, HasSubstr("foreign 0\nrequests 0\nbars 20\ncounted 4\n"));
  EXPECT_THAT(page, HasSubstr("Rows 7 Groups 3 Groups of several rows 2 Duplicates 4"));
  EXPECT_THAT(
      page,
      ContainsRegex(
          "The largest groups.* 1 4 Alder Mill Bakery Alder Mill 0.* 5 2 Heron.*The loosest"));
  EXPECT_THAT(page, HasSubstr("Heron " + kMarkup));
  for (const char* threshold : {"0.60", "0.70", "0.80", "0.90", "1.00"}) {
    const auto groups = std::ranges::count(Akin(group + threshold), '\n') - 1;
    EXPECT_THAT(page, HasSubstr(fmt::format(" {} {} {} ", threshold, groups, 7 - groups)));
  }
}

using Report = CommandTest;

TEST_F(Report, OfAGroupingListsTheSingleRowsThatMayHaveADuplicate) {
  folder_.Write("in.csv", "name\nAlder Mill Bakery\nAlder Mill Bakey\nHeron Tools\n");
  Akin("group in.csv --on name --threshold 1 --report report.html");
  const std::string page = folder_.Read("report.html");
  EXPECT_THAT(page, ContainsRegex("doubtful single rows.*Alder Mill Bakey.*The largest groups"));
  EXPECT_THAT(page, testing::Not(HasSubstr("Heron")));
}

TEST_F(Report, StaysSmallHoweverManyRowsAreInDoubt) {
  std::string rows = "name\n";
  for (int i = 0; i < 500; ++i)
    rows += fmt::format("Tern Freight {} {}\n", i, std::string(2000, '-'));
  folder_.Write("in.csv", rows);
  EXPECT_THAT(Try("lookup in.csv --reference firms.csv --on name --threshold 0 --accept 1 --report "
                  "report.html")
                  .err,
              HasSubstr("500 review"));
  EXPECT_LT(folder_.Read("report.html").size(), 40'000);
}

}  // namespace
}  // namespace akin
