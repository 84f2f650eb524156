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

TEST_F(JobExample, GivesStandardRoadAndLotAddresses) {
  CopyExample("road-names");
  EXPECT_THAT(Cleanse(folder_.Read("job.yaml")), HasSubstr("Kinds: address=address."));
  EXPECT_EQ(folder_.Read("clean.csv"), R"(id,name,road_address,lot_address,postcode,detail
1,김하늘,서울특별시 마포구 물빛로 21-4,서울특별시 마포구 물빛동 12-7,03901,101동 1203호
2,박도윤,서울특별시 마포구 물빛로 지하 21,서울특별시 마포구 물빛동 40,03902,
3,이서준,부산광역시 해운대구 갈매중앙로 41,부산광역시 해운대구 갈매동 1405,48058,3층
4,최다온,경기도 양평군 가람면 버들골길 310-12,경기도 양평군 가람면 버들리 산 17-2,12508,
5,정시우,전북특별자치도 전주시 완산구 온새미길 29,전북특별자치도 전주시 완산구 온새미동 64-1,55041,
6,한지안,세종특별자치시 한울대로 2130,세종특별자치시 한울동 572,30151,502호
)");
  EXPECT_EQ(folder_.Read("review.csv"), "id,name,address\n7,윤가람,서울 마포구 솔내로34길 23\n");
}

TEST_F(JobExample, LoadsADimensionFromSureMatches) {
  std::filesystem::copy(SourcePath("examples/addresses.csv"), folder_.Path("dongs.csv"));
  folder_.Write("customers.csv",
                "id,name,phone,password,address\n"
                "007,김하늘,010-5550-0142,hunter2,서울 강남 테헤란로152\n"
                "008,Tom Reed,07700 900789,hunter2,90 Orchard Rise Dundee\n");
  const std::string job = R"yaml(read: customers.csv
exclude: [password]
steps:
  - count: read
  - derive: {initial: "substr(name, 1, 1) || '***'"}
  - lookup: {reference: dongs.csv, columns: [address]}
  - split:
      - when: "_Verdict = 'match'"
        steps:
          - multicast:
              - steps: [{write: clean.csv}]
              - steps:
                  - dimension:
                      table: "sqlite:warehouse.db#dim_customer"
                      key: [id]
                      fixed: [name]
                      overwrite: [phone]
                      history: [ref_address]
                      current_flag: current_yn
      - steps: [{count: doubtful}, {write: review.csv}]
)yaml";
  EXPECT_THAT(Cleanse(job), HasSubstr("1 inserted"));
  EXPECT_THAT(Cleanse(job), HasSubstr("1 unchanged"));
  EXPECT_THAT(folder_.Read("clean.csv"),
              HasSubstr("\n007,김하늘,010-5550-0142,서울 강남 테헤란로152,김***,1,"));
  EXPECT_THAT(folder_.Read("review.csv"), HasSubstr("\n008,Tom Reed,"));
  for (const char* file : {"clean.csv", "review.csv", "warehouse.db"}) {
    EXPECT_THAT(folder_.Read(file), testing::Not(HasSubstr("hunter2")));
  }
}

}  // namespace
}  // namespace akin
