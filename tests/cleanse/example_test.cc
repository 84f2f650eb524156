#include "tests/cleanse/job_test.h"

namespace akin {
namespace {

using testing::HasSubstr;
using JobExample = JobTest;

TEST_F(JobExample, CleansesAddresses) {
  std::filesystem::remove(folder_.Path("orders.csv"));
  CopyExample("addresses");
  EXPECT_THAT(Cleanse(folder_.Read("job.yaml")), HasSubstr("1    0  │  discard"));
  EXPECT_EQ(folder_.Read("clean.csv"), R"(order,customer,phone,address,detail
0101,김하늘,010-5550-0142,서울특별시 강남구 테헤란로 152,
0102,박도윤,010-5550-0177,부산광역시 해운대구 센텀중앙로 41,101동 1203호
0103,Ada Quill,07700 900123,14 Larkspur Road Leeds,
)");
  const std::string review = folder_.Read("review.csv");
  EXPECT_THAT(review, HasSubstr("\n0104,Z********,077** **0456,5 Millpond Ln,5 Millpond Lane "));
  EXPECT_THAT(review, HasSubstr("\n0105,T*******,077** **0789,90 Orchard Rise Dundee,,0.0000\n"));
}

}  // namespace
}  // namespace akin
