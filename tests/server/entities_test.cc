// Entities, decisions and the options that look at a whole batch, through the service layer.

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "google/protobuf/text_format.h"
#include "server/catalog/catalog.h"
#include "server/service/api_service.h"
#include "tests/support.h"

namespace akin {
namespace {

using absl::StatusCode;
using ::testing::ElementsAre;
using ::testing::IsEmpty;

constexpr const char* kCustomers = R"(
  header: ["id", "name", "town", "seen"] key: "id" columns {name: "name"}
  merge_rules {column: "town" pick: PICK_NEWEST by: "seen"})";

// The first two are one thing.
constexpr const char* kCustomerRows = R"(
  rows {values: ["a", "Tern Freight", "Hull", "9 Dec 2019"]}
  rows {values: ["b", "TERN FREIGHT", "Ely", "1 Feb 2020"]}
  rows {values: ["c", "Heron Tools", "", ""] nulls: 2}
  rows {values: ["d", "Quill Bakery North", "Bath", ""]}
  rows {values: ["e", "Quill Bakery South", "Bath", ""]}
  last: true)";

class EntitiesTest : public testing::Test {
 protected:
  EntitiesTest() {
    EXPECT_THAT(tokens_.Load(), IsOk());
    Open(Store::Access::kServe);
    Create("crm", "entities: true");
    Create("plain", "");
  }

  void Open(Store::Access access, const ServerLimits& limits = {}) {
    catalog_.reset();
    catalog_ = IndexCatalog::Open({.data_dir = folder_.Path("data"), .access = access}).value();
    api_.emplace(Resources{catalog_.get(), &metrics_, 2, limits}, tokens_, /*own_user_only=*/false);
    api_->SetLoaded();
  }

  template <typename Message>
  static Message FromText(const std::string& text) {
    Message message;
    EXPECT_TRUE(google::protobuf::TextFormat::ParseFromString(text, &message)) << text;
    return message;
  }

  template <typename Request, typename Response>
  absl::StatusOr<Response> Ask(const std::string& request) {
    Response response;
    AKIN_RETURN_IF_ERROR(api_->Serve(caller_, FromText<Request>(request), response));
    return response;
  }

  // Gives all the replies as one.
  template <typename Request, typename Response>
  absl::StatusOr<Response> Stream(const std::vector<std::string>& requests) {
    auto next = requests.begin();
    const auto read = [&](Request* message) {
      if (next == requests.end()) return false;
      *message = FromText<Request>(*next++);
      return true;
    };
    Response all;
    largest_reply_ = 0;
    const auto write = [&](const Response& reply) {
      largest_reply_ = std::max(largest_reply_, reply.ByteSizeLong());
      all.MergeFrom(reply);
      return true;
    };
    AKIN_RETURN_IF_ERROR((api_->ServeStream<Request, Response>(caller_, read, write)));
    return all;
  }

  void Create(const std::string& name, const std::string& more) {
    EXPECT_THAT((Stream<v1::CreateIndexRequest, v1::CreateIndexResponse>(
                    {fmt::format("start {{name: '{}' definition {{{} {}}}}} reference {{{}}}", name,
                                 kCustomers, more, kCustomerRows)})),
                IsOk());
  }
  auto Change(const std::string& rows, const std::string& removals = "") {
    return Stream<v1::ChangeRowsRequest, v1::ChangeRowsResponse>(
        {"start {name: 'crm'} upserts {last: true " + rows + "} " + removals});
  }
  auto List(const std::string& request) {
    return Stream<v1::ListEntitiesRequest, v1::ListEntitiesResponse>({request});
  }
  auto Get(const std::string& request) {
    return Ask<v1::GetEntityRequest, v1::GetEntityResponse>("name: 'crm' " + request);
  }
  auto Events(const std::string& request) {
    return Stream<v1::ListEventsRequest, v1::ListEventsResponse>({request});
  }
  auto Questions(const std::string& name) {
    return Stream<v1::ListQuestionsRequest, v1::ListQuestionsResponse>({"name: '" + name + "'"});
  }
  auto Decisions(const std::string& name = "crm") {
    return Stream<v1::ListDecisionsRequest, v1::ListDecisionsResponse>({"name: '" + name + "'"});
  }
  auto Decide(const std::string& decisions, const std::string& start = "name: 'crm'") {
    return Stream<v1::DecideRequest, v1::DecideResponse>(
        {"start {" + start + "}", decisions, "last: true"});
  }
  auto Lookup(const std::string& request) {
    return Ask<v1::LookupRequest, v1::LookupResponse>(request);
  }
  auto StreamLookup(const std::vector<std::string>& requests) {
    return Stream<v1::StreamLookupRequest, v1::StreamLookupResponse>(requests);
  }

  std::map<std::string, uint64_t> EntityOfEachKey() {
    std::map<std::string, uint64_t> entities;
    const v1::ListEntitiesResponse list = List("name: 'crm'").value();
    for (const v1::EntityRow& row : list.rows()) entities[row.row().values(0)] = row.entity();
    return entities;
  }

  // The key that each input was given, or "none".
  static std::vector<std::string> KeysGiven(const auto& response) {
    std::vector<std::string> keys;
    for (const v1::Answer& answer : response.value().answers()) {
      keys.push_back(answer.matches().empty() ? "none" : answer.matches(0).row(0));
    }
    return keys;
  }

  Scratch folder_;
  Metrics metrics_;
  Tokens tokens_{{.matching = folder_.Write("matching", "matching-token-0123456789"),
                  .admin = folder_.Write("admin", "admin-token-0123456789"),
                  .review = folder_.Write("review", "review-token-0123456789")}};
  Caller caller_{.authorization = "Bearer admin-token-0123456789"};
  std::unique_ptr<IndexCatalog> catalog_;
  std::optional<ApiService> api_;
  size_t largest_reply_ = 0;
};

TEST_F(EntitiesTest, ListsEveryRowOrOneForEachEntity) {
  const v1::ListEntitiesResponse all = List("name: 'crm'").value();
  EXPECT_THAT(all.header(), ElementsAre("id", "name", "town", "seen"));
  ASSERT_EQ(all.rows_size(), 5);
  EXPECT_TRUE(std::ranges::is_sorted(all.rows(), {}, &v1::EntityRow::entity));
  const auto entities = EntityOfEachKey();
  EXPECT_EQ(entities.at("a"), entities.at("b"));
  EXPECT_NE(entities.at("a"), entities.at("c"));

  const auto merged = [&](const std::string& rules, const std::string& key) {
    const v1::ListEntitiesResponse list = List("name: 'crm' merge: true " + rules).value();
    EXPECT_EQ(std::ranges::count(list.rows(), entities.at(key), &v1::EntityRow::entity), 1);
    return *std::ranges::find(list.rows(), entities.at(key), &v1::EntityRow::entity);
  };
  EXPECT_EQ(merged("", "a").size(), 2);
  EXPECT_EQ(merged("", "a").row().values(2), "Ely");
  EXPECT_EQ(merged("merge_rules {column: 'TOWN' pick: PICK_LONGEST}", "a").row().values(2), "Hull");
  EXPECT_THAT(merged("", "c").row().nulls(), ElementsAre(2));
}

TEST_F(EntitiesTest, SaysWhatIsWrongWithARequest) {
  EXPECT_THAT(List("name: 'plain'"), Fails(StatusCode::kFailedPrecondition, "--entities"));
  EXPECT_THAT(Events("name: 'plain'"), Fails(StatusCode::kFailedPrecondition, "--entities"));
  EXPECT_THAT(List("name: 'other'"), Fails(StatusCode::kNotFound, "other"));
  EXPECT_THAT(List("name: 'crm' merge_rules {column: 'town'}"), IsInvalid("need merge"));
  EXPECT_THAT(List("name: 'crm' merge: true merge_rules {column: 'zip'}"), IsInvalid("\"zip\""));
  EXPECT_THAT(Events("name: 'crm' since: 99"), IsInvalid("since"));
  EXPECT_THAT(Get(""), IsInvalid("entity"));
  EXPECT_THAT(Get("key: 'a' entity: 1"), IsInvalid("entity"));
  EXPECT_THAT(Get("key: 'z'"), Fails(StatusCode::kNotFound, "key"));
  EXPECT_THAT(Get("entity: 999"), Fails(StatusCode::kNotFound, "999"));
}

TEST_F(EntitiesTest, TheLogLeadsFromOneVersionToTheNext) {
  std::map<std::string, uint64_t> entities;
  uint64_t since = 0;
  const auto follow = [&] {
    const v1::ListEventsResponse log = Events(fmt::format("name: 'crm' since: {}", since)).value();
    for (const v1::Event& event : log.events()) {
      EXPECT_EQ(std::exchange(entities[event.key()], event.entity()), event.former_entity());
      if (event.entity() == 0) entities.erase(event.key());
    }
    since = log.version();
    EXPECT_EQ(entities, EntityOfEachKey());
    return log.events_size();
  };
  EXPECT_EQ(follow(), 5);
  EXPECT_EQ(follow(), 0);
  EXPECT_GT(since, 0);
  ASSERT_THAT(Change("rows {values: ['f', 'heron tools', '', '']}", "removals: 'a'"), IsOk());
  EXPECT_EQ(follow(), 2);
  ASSERT_THAT(Decide("decisions {type: TYPE_SAME key: 'b' other_key: 'c'}"), IsOk());
  EXPECT_GT(follow(), 0);
}

TEST_F(EntitiesTest, DescribesAnEntityEvenByAnIdThatWasMergedAway) {
  const auto before = EntityOfEachKey();
  const auto decided = Decide(R"(decisions {type: TYPE_SAME key: "c" other_key: "a"}
                                 decisions {type: TYPE_DIFFERENT key: "d" other_key: "b"})",
                              "name: 'crm' who: 'Ada'");
  ASSERT_THAT(decided, IsOk());
  EXPECT_EQ(decided->stored(), 2);
  const v1::GetEntityResponse entity =
      Get(fmt::format("entity: {}", std::max(before.at("a"), before.at("c")))).value();
  EXPECT_EQ(entity.entity(), std::min(before.at("a"), before.at("c")));
  EXPECT_EQ(entity.version(), decided->version());
  EXPECT_EQ(entity.size(), 3);
  EXPECT_EQ(entity.rows_size(), 3);
  EXPECT_EQ(entity.merged().values(2), "Ely");
  ASSERT_GE(entity.links_size(), 2);
  EXPECT_EQ(entity.links(1).decision().who(), "Ada");
  for (const auto& link : entity.links()) EXPECT_THAT(link.key(), testing::AnyOf("a", "b", "c"));
  ASSERT_EQ(entity.neighbours_size(), 1);
  EXPECT_EQ(entity.neighbours(0).row().values(0), "d");
  EXPECT_EQ(entity.history().rbegin()->type(), v1::Event::TYPE_MERGED);

  const auto index = Ask<v1::GetIndexRequest, v1::GetIndexResponse>("name: 'crm'").value().index();
  EXPECT_EQ(index.decision_count(), 2);
  EXPECT_EQ(index.entity_count(), List("name: 'crm' merge: true")->rows_size());
}

TEST_F(EntitiesTest, KeepsRepliesSmallHoweverWideTheRowsAre) {
  std::string rows;
  for (int i = 0; i < 24; ++i) {
    rows += fmt::format("rows {{values: ['w{}', 'Heron Tools', '{}', '']}}", i,
                        std::string(50'000, 'x'));
  }
  ASSERT_THAT(Change(rows), IsOk());
  EXPECT_EQ(List("name: 'crm'")->rows_size(), 29);
  EXPECT_LT(largest_reply_, 400'000);
  const v1::GetEntityResponse entity = Get("key: 'c'").value();
  EXPECT_EQ(entity.size(), 25);
  EXPECT_LT(entity.rows_size(), 25);
}

TEST_F(EntitiesTest, ABadDecisionIsNamedByItsNumberAndChangesNothing) {
  const std::string good = "decisions {type: TYPE_SAME key: 'a' other_key: 'c'} decisions {} ";
  const std::map<std::string, std::string> bad = {
      {"type: 9 key: 'a' other_key: 'b'", "type"},
      {"type: TYPE_SAME other_key: 'b'", "give either"},
      {"type: TYPE_SAME key: 'a' input {values: 'x'} other_key: 'b'", "give either"},
      {"type: TYPE_SAME key: 'a'", "give the key"},
      {"type: TYPE_SAME input {values: ['x', 'y']} other_key: 'b'", "it has 2 values"},
      {"type: TYPE_SAME key: 'a' other_key: 'b' who: '" + std::string(201, 'x') + "'", "who"},
      {"type: TYPE_SAME key: 'a' other_key: 'z'", ""}};
  for (const auto& [decision, cause] : bad) {
    EXPECT_THAT(Decide(fmt::format("{} decisions {{{}}}", good, decision)),
                IsInvalid("input row 3: " + cause));
  }
  EXPECT_THAT(Decide(good + "decisions {type: TYPE_DIFFERENT key: 'c' other_key: 'a'}"),
              Fails(StatusCode::kFailedPrecondition, "input row 3"));
  EXPECT_THAT((Stream<v1::DecideRequest, v1::DecideResponse>({"start {name: 'crm'} " + good})),
              Fails(StatusCode::kAborted, "last"));
  EXPECT_THAT(Decisions()->decisions(), IsEmpty());
}

TEST_F(EntitiesTest, SignsADecisionWithTheNameThatItIsSurestOf) {
  caller_.certified_name = [] { return "From the certificate"; };
  ASSERT_THAT(Decide("decisions {type: TYPE_DIFFERENT key: 'c' other_key: 'a' who: 'Own'}"
                     "decisions {type: TYPE_DIFFERENT key: 'c' other_key: 'd'}",
                     "name: 'crm' who: 'Of the call'"),
              IsOk());
  ASSERT_THAT(Decide("decisions {type: TYPE_DIFFERENT key: 'c' other_key: 'e' time: 5}"), IsOk());
  std::set<std::string> names;
  const v1::ListDecisionsResponse list = Decisions().value();
  for (const v1::Decision& decision : list.decisions()) {
    names.insert(decision.who());
    EXPECT_GT(decision.time(), 1'700'000'000);
  }
  EXPECT_THAT(names, ElementsAre("From the certificate", "Of the call", "Own"));

  Caller local{.local_user = [] { return uid_t{0}; }};
  EXPECT_EQ(NameOfCaller(local), "root");
  local.authorization = caller_.authorization;
  EXPECT_EQ(NameOfCaller(local), "");
}

TEST_F(EntitiesTest, TheRowsOfAnEntityDoNotCompete) {
  const std::string input = " rows {values: 'tern freight'}";
  EXPECT_EQ(Lookup("index: 'plain'" + input)->answers(0).verdict(), v1::VERDICT_REVIEW);
  const v1::Answer unary = Lookup("index: 'crm'" + input)->answers(0);
  EXPECT_EQ(unary.verdict(), v1::VERDICT_MATCH);
  EXPECT_EQ(unary.matches(0).entity(), EntityOfEachKey().at("a"));
  EXPECT_EQ(StreamLookup({"start {index: 'crm'} inputs {last: true" + input + "}"})
                ->answers(0)
                .DebugString(),
            unary.DebugString());
}

TEST_F(EntitiesTest, AKeptReviewIsAskedOnceAndItsAnswerIsRemembered) {
  const std::string inputs = "rows {values: 'Quill Bakery'} rows {values: 'Heron Tools'}";
  ASSERT_THAT(Lookup("index: 'plain' " + inputs), IsOk());
  EXPECT_THAT(Questions("plain")->questions(), IsEmpty());
  ASSERT_THAT(StreamLookup({"start {index: 'plain' options {keep_reviews: true}}",
                            "inputs {" + inputs + "}", "inputs {last: true " + inputs + "}"}),
              IsOk());
  const v1::ListQuestionsResponse queue = Questions("plain").value();
  EXPECT_EQ(queue.definition().key(), "id");
  EXPECT_EQ(queue.open_count(), 1);
  ASSERT_EQ(queue.questions_size(), 1);
  EXPECT_EQ(queue.questions(0).type(), v1::Question::TYPE_LOOKUP);
  EXPECT_THAT(queue.questions(0).input().values(), ElementsAre("Quill Bakery"));
  EXPECT_FALSE(queue.questions(0).has_row());
  EXPECT_EQ(queue.questions(0).other_row().values(0), queue.questions(0).other_key());

  ASSERT_THAT(Decide("decisions {type: TYPE_SAME input {values: 'Quill Bakery'} other_key: 'e'}",
                     "name: 'plain'"),
              IsOk());
  const auto again = Lookup("index: 'plain' options {keep_reviews: true} " + inputs);
  EXPECT_THAT(KeysGiven(again), ElementsAre("e", "c"));
  EXPECT_TRUE(again->answers(0).matches(0).decided());
  EXPECT_THAT(Questions("plain")->questions(), IsEmpty());
}

TEST_F(EntitiesTest, ReviewsAreKeptOnlyWhereTheyCanBe) {
  EXPECT_THAT(StreamLookup({fmt::format(
                  "start {{definition {{{}}} options {{keep_reviews: true}}}}", kCustomers)}),
              IsInvalid("keep_reviews: a temporary index"));
  Open(Store::Access::kRead);
  EXPECT_THAT(Lookup("index: 'crm' options {keep_reviews: true} rows {values: 'Heron Tools'}"),
              Fails(StatusCode::kFailedPrecondition, "keep_reviews: "));
  EXPECT_THAT(List("name: 'crm'"), IsOk());
}

TEST_F(EntitiesTest, EachTokenHasItsOwnRights) {
  const auto codes = [&] {
    const std::vector<absl::Status> calls = {
        Lookup("index: 'crm'").status(),
        Lookup("index: 'crm' options {keep_reviews: true}").status(),
        List("name: 'crm'").status(),
        Get("key: 'a'").status(),
        Events("name: 'crm'").status(),
        Questions("crm").status(),
        Decisions().status(),
        Decide("").status(),
        Ask<v1::GetIndexRequest, v1::GetIndexResponse>("name: 'crm'").status(),
        Ask<v1::ListIndexesRequest, v1::ListIndexesResponse>("").status(),
        Change("").status(),
        Ask<v1::DeleteIndexRequest, v1::DeleteIndexResponse>("name: 'plain'").status()};
    std::string letters;
    for (const absl::Status& status : calls) {
      letters += status.ok() ? 'y' : absl::IsPermissionDenied(status) ? 'n' : '?';
    }
    return letters;
  };
  caller_.authorization = "Bearer matching-token-0123456789";
  EXPECT_EQ(codes(), "ynnnnnnnnnnn");
  caller_.authorization = "Bearer review-token-0123456789";
  EXPECT_EQ(codes(), "yyyyyyyyyynn");
  caller_.authorization = "Bearer admin-token-0123456789";
  EXPECT_EQ(codes(), "yyyyyyyyyyyy");
}

TEST_F(EntitiesTest, AssignsOverAllTheBatchesOfAStream) {
  const std::string first = "rows {values: 'Heron Tool'} rows {values: 'Quill Bakery'} ";
  const std::string second = "rows {values: 'Heron Tools'} rows {values: 'Quill Bakery North'} ";
  EXPECT_THAT(KeysGiven(Lookup("index: 'plain' " + first + second)),
              ElementsAre("c", "d", "c", "d"));
  const std::string options = "options {one_to_one: true rest: true explain: true} ";
  const auto streamed =
      StreamLookup({fmt::format("start {{definition {{{}}} {}}} reference {{{}}}", kCustomers,
                                options, kCustomerRows),
                    "inputs {" + first + "}", "inputs {last: true " + second + "}"});
  ASSERT_THAT(KeysGiven(streamed), ElementsAre("none", "e", "c", "d"));
  const v1::Match& promoted = streamed->answers(1).matches(0);
  EXPECT_EQ(promoted.rest_size(), 1);
  EXPECT_THAT(promoted.explanation().reasons(0), testing::HasSubstr("another input"));
  EXPECT_THAT(KeysGiven(Lookup("index: 'plain' " + options + second + first)),
              ElementsAre("c", "d", "none", "e"));
}

TEST_F(EntitiesTest, GivesTwoEqualRowsToTwoInputsButAnEntityToOne) {
  const std::string request =
      " options {one_to_one: true} rows {values: 'Tern Freight'} rows {values: 'Tern Freight'}";
  EXPECT_THAT(KeysGiven(Lookup("index: 'plain'" + request)),
              testing::UnorderedElementsAre("a", "b"));
  const auto once = Lookup("index: 'crm'" + request);
  EXPECT_THAT(KeysGiven(once), ElementsAre("a", "none"));
  EXPECT_EQ(once->answers(0).verdict(), v1::VERDICT_REVIEW);
}

TEST_F(EntitiesTest, RefusesAnAssignmentThatItCannotMake) {
  EXPECT_THAT(Lookup("index: 'crm' options {one_to_one: true max_matches: 2}"),
              IsInvalid("Leave out max_matches"));
  EXPECT_THAT(Lookup("index: 'crm' options {one_to_one: true against {value: 'a'}}"),
              IsInvalid("Leave out against"));
  Open(Store::Access::kServe, {.table = {.rows = 1}});
  EXPECT_THAT(StreamLookup({"start {index: 'crm' options {one_to_one: true}}",
                            "inputs {rows {values: 'a'}}", "inputs {rows {values: 'b'}}"}),
              Fails(StatusCode::kResourceExhausted, "one_to_one: the server holds at most 1 "));
}

TEST_F(EntitiesTest, SendsTheScoredPairsOfAGroupingIfAsked) {
  const auto group = [&](const std::string& more) {
    return Stream<v1::GroupRequest, v1::GroupResponse>(
               {fmt::format("start {{definition {{{}}} {}}} inputs {{{}}}", kCustomers, more,
                            kCustomerRows)})
        .value();
  };
  EXPECT_THAT(group("").pairs(), IsEmpty());
  const v1::GroupResponse all = group("with_pairs: true options {threshold: 0.9}");
  std::vector<std::string> pairs;
  for (const v1::ScoredPair& pair : all.pairs()) {
    pairs.push_back(fmt::format("{} {} {}", pair.key_in(), pair.other_key_in(), pair.grouped()));
    EXPECT_THAT(pair.column_similarities(), ElementsAre(pair.similarity()));
  }
  EXPECT_THAT(pairs, testing::Contains("1 2 true"));
  EXPECT_EQ(all.members_size(), 5);
}

}  // namespace
}  // namespace akin
