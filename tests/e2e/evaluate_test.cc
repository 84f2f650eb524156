#include "tests/e2e/process.h"

namespace akin {
namespace {

using ::testing::HasSubstr;
using EvaluateCommand = CommandTest;

TEST_F(EvaluateCommand, ScoresFirstAnswers) {
  // a is right and sure, b is wrong at first, c is missed, and d rightly has no answer.
  folder_.Write("out.csv", "id,ref_id,_Confidence\na,1,1\nb,9,0.6\nb,2,0.4\nc,,0\nd,,0\n");
  folder_.Write("truth.csv", "input,reference\na,7\na,1\nb,2\nc,3\nd,\n");
  EXPECT_EQ(Akin("evaluate lookup out.csv --truth truth.csv"),
            "top1                0.3333\naverage_precision   0.3333\ncalibration_error   0.3000\n"
            "precision           0.5000\nrecall              0.3333\nf1                  0.4000\n"
            "sure_precision      1.0000\nsure_recall         0.3333\nsure_f1             0.5000\n");
  EXPECT_THAT(Refusal("evaluate lookup out.csv --truth truth.csv --id ref_id"),
              HasSubstr("none of the inputs"));
  EXPECT_THAT(Refusal("evaluate lookup out.csv --truth firms.csv"), HasSubstr("two columns"));
}

TEST_F(EvaluateCommand, RefusesAKeyThatTheTruthSpellsAsAnotherFormOfItsNumber) {
  folder_.Write("out.csv", "id,ref_id,_Confidence\na,12,1\n");
  folder_.Write("truth.csv", "input,reference\na,12.0\n");
  EXPECT_THAT(Refusal("evaluate lookup out.csv --truth truth.csv"),
              HasSubstr("out.csv:2: truth.csv spells this row's ref_id in another way"));
}

TEST_F(EvaluateCommand, ScoresPairsOfRows) {
  folder_.Write("out.csv", "_key_out,row\n1,a\n1,b\n1,c\n4,d\n");
  folder_.Write("truth.csv", "row,cluster\na,x\nb,x\nc,y\nd,y\n");
  const std::string evaluate = "evaluate group out.csv --truth truth.csv --id row";
  EXPECT_EQ(Akin(evaluate),
            "precision           0.3333\nrecall              0.5000\nf1                  0.4000\n");
  folder_.Write("truth.csv", "row,cluster\na,x\n");
  EXPECT_THAT(Refusal(evaluate), HasSubstr("out.csv:3: truth.csv must give this row one label"));
}

TEST_F(EvaluateCommand, TakesNamedColumnsOfTheTruthAndCountsItsStrays) {
  folder_.Write("out.csv", "id;ref_id;_Confidence\n1;a;0,95\n");
  folder_.Write("truth.csv", "key;note;input\na;;1\nb;;01\n");
  const std::string evaluate = "evaluate lookup out.csv --truth truth.csv";
  EXPECT_THAT(Refusal(evaluate), testing::HasSubstr("--truth-columns"));
  const Outcome outcome = Try(evaluate + " --truth-columns input,key");
  EXPECT_THAT(outcome.out, testing::ContainsRegex("top1 +1.0000"));
  EXPECT_EQ(outcome.err, "akin: out.csv lacks 1 id of the truth.\n");
}

}  // namespace
}  // namespace akin
