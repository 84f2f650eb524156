// The API as a caller meets it: through the client library, and through bare stubs for what the
// library never sends.

#include <arpa/inet.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <future>
#include <thread>

#include "akin/v1/admin.grpc.pb.h"
#include "akin/v1/matching.grpc.pb.h"
#include "client/client.h"
#include "google/protobuf/text_format.h"
#include "grpc/health/v1/health.pb.h"
#include "grpcpp/generic/generic_stub.h"
#include "grpcpp/grpcpp.h"
#include "server/server.h"
#include "tests/support.h"

namespace akin {
namespace {

using absl::StatusCode;
using ::testing::ElementsAre;

const std::string kFirms = R"(header: ["id", "name"] key: "id" columns {name: "name"})";

template <typename Message>
Message Parse(const std::string& text) {
  Message message;
  EXPECT_TRUE(google::protobuf::TextFormat::ParseFromString(text, &message)) << text;
  return message;
}

// Rows {"0", name}, {"1", name}... and then `end`.
RowSource Numbered(int count, const std::string& name, const absl::Status& end = {}) {
  return [=, next = 0, id = std::string(),
          row = std::array<std::string_view, 2>()]() mutable -> absl::StatusOr<Cells> {
    if (next == count) return end.ok() ? absl::StatusOr<Cells>(Cells()) : end;
    id = std::to_string(next++);
    row = {id, name};
    return row;
  };
}

auto Refuses(const std::string& words) { return Fails(StatusCode::kInvalidArgument, words); }

absl::Status FromGrpc(const grpc::Status& status) {
  return {static_cast<StatusCode>(status.error_code()), status.error_message()};
}

// Each test runs over a socket and inside the process, whose transports fail in different ways.
class ServiceTest : public testing::TestWithParam<bool> {
 protected:
  void SetUp() override {
    const auto deadline = std::chrono::system_clock::now() + std::chrono::seconds(30);
    ASSERT_TRUE(!GetParam() || channel_->WaitForConnected(deadline));
    ASSERT_THAT(Create("firms", Numbered(1, "Tern Freight")), IsOk());
  }

  absl::StatusOr<v1::CreateIndexResponse> Create(const std::string& name, const RowSource& rows,
                                                 const std::string& definition = kFirms) const {
    return client_.admin().CreateIndex(Parse<v1::CreateIndexRequest::Start>(
                                           "name: '" + name + "' definition {" + definition + "}"),
                                       rows);
  }

  absl::StatusOr<v1::LookupResponse> Lookup(const std::string& request) const {
    return client_.Lookup(Parse<v1::LookupRequest>(request));
  }

  absl::Status LookUpAll(const std::string& index, const RowSource& inputs,
                         const decltype(LookupPlan::sink)& sink) const {
    BulkLookup lookup{.inputs = inputs, .plan = [&](const auto&) { return LookupPlan{{1}, sink}; }};
    lookup.start.set_index(index);
    return client_.Lookup(lookup);
  }

  absl::Status StreamLookup(const std::vector<std::string>& requests) const {
    grpc::ClientContext call;
    const auto stream = v1::MatchingService::NewStub(channel_)->StreamLookup(&call);
    std::jthread reader([&] {
      for (v1::StreamLookupResponse response; stream->Read(&response);) continue;
    });
    for (const auto& request : requests) stream->Write(Parse<v1::StreamLookupRequest>(request));
    stream->WritesDone();
    reader.join();
    return FromGrpc(stream->Finish());
  }

  Scratch folder_;
  std::unique_ptr<Server> server_ =
      Server::Start({.data_dir = folder_.Path(), .listen = GetParam() ? "127.0.0.1:0" : ""})
          .value();
  std::shared_ptr<grpc::Channel> channel_ =
      GetParam() ? grpc::CreateChannel(server_->address(), grpc::InsecureChannelCredentials())
                 : server_->InProcessChannel();
  Client client_{channel_};
};

TEST_P(ServiceTest, TakesAnInputInPartsAndWithAlternatives) {
  const auto answer = Lookup(R"(index: "firms" rows {values: "zzzz\036Tern\037Freight"})");
  ASSERT_THAT(answer, IsOk());
  ASSERT_EQ(answer->answers(0).matches_size(), 1);
  EXPECT_EQ(answer->answers(0).matches(0).similarity(), 1);
}

TEST_P(ServiceTest, KeepsADetectedKindOutOfTheDefinition) {
  const v1::Index index = Create("mail", Numbered(60, "ada@example.com")).value().index();
  EXPECT_THAT(index.kinds(), ElementsAre(v1::KIND_EMAIL));
  EXPECT_EQ(index.definition().columns(0).kind(), v1::KIND_UNSPECIFIED);
  EXPECT_THAT(Lookup(R"(index: "mail" rows {values: "a"} options {detail: true})"),
              Refuses("detail: no compared column"));
  const std::string table = R"(header: ["id", "name"] key: "id" )";
  EXPECT_THAT(Create("odd", Numbered(1, "a"), table + "columns {name: 'name' kind: 99}"),
              Refuses("kind: give one of text, person"));
  std::string many = "name";
  for (int i = 0; i < 128; ++i) many += "+name";
  EXPECT_THAT(Create("odd", Numbered(1, "a"), table + "columns {name: '" + many + "'}"),
              Refuses("at most 128"));
}

// A caller that sends one input and reads one reply must find its answer there.
TEST_P(ServiceTest, SendsTheKindsOfATemporaryIndexWithItsFirstAnswers) {
  grpc::ClientContext call;
  const auto stream = v1::MatchingService::NewStub(channel_)->StreamLookup(&call);
  stream->WriteLast(Parse<v1::StreamLookupRequest>("start {definition {" + kFirms + R"(}}
      reference {rows {values: ["1", "ada@example.com"]} last: true}
      inputs {rows {values: "ada@example.com"} last: true})"),
                    {});
  std::vector<v1::StreamLookupResponse> replies;
  for (v1::StreamLookupResponse reply; stream->Read(&reply);) replies.push_back(reply);
  EXPECT_THAT(FromGrpc(stream->Finish()), IsOk());
  ASSERT_EQ(replies.size(), 2);
  EXPECT_EQ(replies[1].answers_size(), 1);
  EXPECT_THAT(replies[1].kinds(), ElementsAre(v1::KIND_EMAIL));
}

// The idle client never answers a ping, like one that is busy with other things.
TEST(Server, StopsForARunningCallButNotForAnIdleConnection) {
  auto server = Server::Start({.listen = "127.0.0.1:0", .grace = std::chrono::hours(24)}).value();
  const std::string address = server->address();
  const int idle = socket(AF_INET, SOCK_STREAM, 0);
  const sockaddr_in peer{
      AF_INET, htons(std::stoi(address.substr(address.find(':') + 1))), {htonl(INADDR_LOOPBACK)}};
  ASSERT_EQ(connect(idle, reinterpret_cast<const sockaddr*>(&peer), sizeof(peer)), 0);
  const std::string hello("PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n\0\0\0\4\0\0\0\0\0", 33);
  ASSERT_EQ(write(idle, hello.data(), hello.size()), hello.size());
  std::string heard;
  const auto listen = [&] {
    std::array<char, 256> bytes{};
    const ssize_t size = std::max<ssize_t>(read(idle, bytes.data(), bytes.size()), 0);
    heard.append(bytes.data(), size);
    return size > 0;
  };
  ASSERT_TRUE(listen());

  std::jthread stopper;
  const std::vector<std::string_view> row = {"1", "Tern Freight"};
  Cells unsent = row;
  int answers = 0;
  BulkLookup lookup{.reference = [] { return Cells(); },
                    .inputs = [&] { return std::exchange(unsent, {}); }};
  *lookup.start.mutable_definition() = Parse<v1::Definition>(kFirms);
  lookup.plan = [&](const v1::Definition& /*index*/) {
    stopper = std::jthread([&] { server.reset(); });
    std::this_thread::sleep_for(std::chrono::milliseconds(300));  // Time to be cut off in.
    return LookupPlan{{1}, [&](Cells /*input*/, const v1::Answer& /*answer*/) {
                        ++answers;
                        return absl::OkStatus();
                      }};
  };
  EXPECT_THAT(Client::Connect(address)->Lookup(lookup), IsOk());
  EXPECT_EQ(answers, 1);
  stopper.join();
  while (listen()) continue;
  // The grace is too long to be the cause, and gRPC's own wait for the ping ends in other words.
  EXPECT_THAT(heard, testing::HasSubstr("Cancelling all calls"));
  close(idle);
}

INSTANTIATE_TEST_SUITE_P(OverASocket, ServiceTest, testing::Bool());

TEST_P(ServiceTest, ExplainsOnlyTheMostDoubtfulAnswers) {
  const std::vector<std::vector<std::string_view>> inputs = {
      {"Tern Freight"}, {"Tern Frieght"}, {"Tern Frieght"}, {"TERN FREIGHT"}};
  size_t next = 0;
  std::vector<bool> explained;
  BulkLookup lookup{Parse<v1::StreamLookupRequest::Start>(
      "index: 'firms' explain_doubts: 1 options {accept: 0}")};
  lookup.inputs = [&] { return next < inputs.size() ? Cells(inputs[next++]) : Cells(); };
  lookup.plan = [&](const v1::Definition& /*index*/) {
    return LookupPlan{
        {0}, [&](Cells /*input*/, const v1::Answer& answer) {
          explained.push_back(!answer.matches().empty() && answer.matches(0).has_explanation());
          return absl::OkStatus();
        }};
  };
  ASSERT_THAT(client_.Lookup(lookup), IsOk());
  EXPECT_THAT(explained, ElementsAre(false, true, false, false));
  lookup.start.set_explain_doubts(101);
  EXPECT_THAT(client_.Lookup(lookup), Fails(StatusCode::kInvalidArgument, "at most 100"));
}

TEST_P(ServiceTest, AnswersABatch) {
  const v1::LookupResponse response =
      Lookup("index: 'firms' rows {values: 'TERN FREIGHT'} rows {values: 'zzzz'}").value();
  EXPECT_EQ(response.version(), 1);
  EXPECT_THAT(response.header(), ElementsAre("id", "name"));
  ASSERT_EQ(response.answers_size(), 2);
  ASSERT_EQ(response.answers(0).verdict(), v1::VERDICT_MATCH);
  EXPECT_THAT(response.answers(0).matches(0).row(), ElementsAre("0", "Tern Freight"));
  EXPECT_THAT(response.answers(0).matches(0).column_similarities(), ElementsAre(1));
  EXPECT_EQ(response.answers(1).verdict(), v1::VERDICT_NONE);
}

TEST_P(ServiceTest, NamesTheFieldAtFault) {
  EXPECT_THAT(Lookup("index: 'nobody'"), Fails(StatusCode::kNotFound, "nobody"));
  EXPECT_THAT(Lookup("index: '../firms'"), Refuses("index name"));
  EXPECT_THAT(Lookup("index: 'firms' rows {values: 'a'} rows {}"), Refuses("input row 2"));
  EXPECT_THAT(Lookup("index: 'firms' rows {values: '" + std::string(65'537, 'a') + "'}"),
              Refuses("\"name\" has 65537 bytes"));
  for (const std::string option :
       {"threshold: 1.5", "min_confidence: nan", "accept: -1", "max_matches: 0",
        "max_matches: 1001", "column_threshold: {key: 'id' value: 0.5}"}) {
    EXPECT_THAT(Lookup("index: 'firms' options {" + option + "}"),
                Refuses(option.substr(0, option.find(':') + 1)));
  }
  const RowSource none = Numbered(0, "");
  EXPECT_THAT(Create("new", none, "header: 'a' columns {name: 'a'}"), Refuses("key:"));
  EXPECT_THAT(Create("new", none, kFirms + "columns {name: 'name'}"), Refuses("compared twice"));
  EXPECT_THAT(Create("new", none, kFirms + "columns {name: 'id' numerals: 9}"),
              Refuses("numerals"));
  EXPECT_THAT(Create("new", none, kFirms + "synonym_lists: 'x'"), Refuses("korean-addresses"));
  EXPECT_THAT(client_.admin().TuneIndex(Parse<v1::TuneIndexRequest>("name: 'firms' keys: '0'")),
              Refuses("keys:"));
}

TEST_P(ServiceTest, RefusesAStreamOutOfOrder) {
  const std::string stored = "start {index: 'firms'}";
  const std::string temporary = "start {definition {" + kFirms + "}}";
  const std::string inputs = "inputs {rows {values: 'a'} last: true}";
  EXPECT_THAT(StreamLookup({temporary + "reference {last: true}" + inputs}), IsOk());
  EXPECT_THAT(StreamLookup({inputs}), Refuses("start:"));
  EXPECT_THAT(StreamLookup({"start {}"}), Refuses("an index or a definition"));
  EXPECT_THAT(StreamLookup({stored, stored}), Refuses("only the first"));
  EXPECT_THAT(StreamLookup({stored, "reference {}"}), Refuses("reference:"));
  EXPECT_THAT(StreamLookup({temporary, inputs}), Refuses("inputs:"));
  EXPECT_THAT(StreamLookup({stored, "inputs {}"}), Fails(StatusCode::kAborted, "`last`"));
}

TEST_P(ServiceTest, StreamsManyBatchesInOrder) {
  int answered = 0;
  const auto check = [&](Cells input, const v1::Answer& answer) {
    EXPECT_EQ(input[0], std::to_string(answered++));
    EXPECT_EQ(answer.verdict(), v1::VERDICT_MATCH);
    return absl::OkStatus();
  };
  EXPECT_THAT(LookUpAll("firms", Numbered(50'000, "Tern Freight"), check), IsOk());
  EXPECT_EQ(answered, 50'000);
}

TEST_P(ServiceTest, CutsLargeRepliesByBytes) {
  ASSERT_THAT(Create("wide", Numbered(1, std::string(500'000, 'x')),
                     R"(header: ["id", "name"] key: "id" columns {name: "id"})"),
              IsOk());
  size_t bytes = 0;
  EXPECT_THAT(LookUpAll("wide", Numbered(20, "0"),
                        [&](Cells, const v1::Answer& answer) {
                          bytes += answer.matches(0).row(1).size();
                          return absl::OkStatus();
                        }),
              IsOk());
  EXPECT_EQ(bytes, 10'000'000);

  std::string request = "index: 'wide'";
  for (int i = 0; i < 20; ++i) request += " rows {values: '0'}";
  EXPECT_THAT(Lookup(request), Fails(StatusCode::kResourceExhausted, "use StreamLookup"));
  EXPECT_THAT(Lookup(request + "options {max_matches: 1000}"), Refuses("rows: give at most 10"));
}

TEST_P(ServiceTest, AFailureAtEitherEndStopsAnEndlessStream) {
  absl::Status broken = absl::DataLossError("broken");
  const auto ignore = [](Cells, const v1::Answer&) { return absl::OkStatus(); };
  EXPECT_EQ(LookUpAll("firms", Numbered(-1, "a"), [&](Cells, const auto&) { return broken; }),
            broken);
  EXPECT_EQ(LookUpAll("firms", Numbered(30'000, "a", broken), ignore), broken);
  EXPECT_THAT(LookUpAll("firms", Numbered(-1, std::string(70'000, 'a')), ignore),
              Refuses("input row 1:"));
  EXPECT_THAT(Create("firms", Numbered(-1, "a")), Fails(StatusCode::kAlreadyExists, "firms"));
}

TEST_P(ServiceTest, NeverStoresAPartOfATable) {
  EXPECT_THAT(Create("part", Numbered(30'000, "a", absl::DataLossError("broken"))),
              Fails(StatusCode::kDataLoss, "broken"));
  grpc::ClientContext call;
  const auto stream = v1::AdminService::NewStub(channel_)->CreateIndex(&call);
  stream->Write(Parse<v1::CreateIndexRequest>("start {name: 'part' definition {" + kFirms + "}}"));
  stream->WritesDone();
  EXPECT_THAT(FromGrpc(stream->Finish()), Fails(StatusCode::kAborted, "`last`"));
  EXPECT_THAT(client_.admin().GetIndex("part"), Fails(StatusCode::kNotFound, "part"));
}

TEST_P(ServiceTest, ServesThroughRebuilds) {
  std::atomic<bool> done = false;
  std::jthread reader([&] {
    while (!done) {
      const auto response = Lookup("index: 'firms' rows {values: 'Tern Freight'}");
      ASSERT_THAT(response, IsOk());
      EXPECT_EQ(response->answers(0).verdict(), v1::VERDICT_MATCH);
    }
  });
  for (int i = 0; i < 10; ++i) {
    EXPECT_THAT(
        client_.admin().RebuildIndex(Parse<v1::RebuildIndexRequest::Start>("name: 'firms'")),
        IsOk());
  }
  done = true;
  EXPECT_EQ(Lookup("index: 'firms'").value().version(), 11);
}

TEST_P(ServiceTest, ListsByThePage) {
  ASSERT_THAT(Create("another", Numbered(2, "a")), IsOk());
  std::vector<std::string> names;
  auto request = Parse<v1::ListIndexesRequest>("page_size: 1");
  do {
    grpc::ClientContext call;
    v1::ListIndexesResponse page;
    ASSERT_TRUE(v1::AdminService::NewStub(channel_)->ListIndexes(&call, request, &page).ok());
    ASSERT_EQ(page.indexes_size(), 1);
    names.push_back(page.indexes(0).name());
    request.set_page_token(page.next_page_token());
  } while (!request.page_token().empty());
  EXPECT_THAT(names, ElementsAre("another", "firms"));
}

TEST_P(ServiceTest, GivesBackTheDefinitionThatItTook) {
  const std::string definition = kFirms + R"(
    columns {name: "id" exact: true weight: 2 numerals: NUMERALS_TRAILING ignore_symbols: true
             distinguish: [DISTINCTION_CASE, DISTINCTION_ACCENTS, DISTINCTION_WIDTH, DISTINCTION_KANA]}
    delimiters: "" synonyms {phrases: ["Ltd", "Limited"]})";
  ASSERT_THAT(Create("all", Numbered(1, "a"), definition), IsOk());
  EXPECT_EQ(client_.admin().GetIndex("all").value().definition().DebugString(),
            Parse<v1::Definition>(definition).DebugString());
}

TEST_P(ServiceTest, ReportsItsHealth) {
  grpc::TemplatedGenericStub<google::protobuf::Message, google::protobuf::Message> stub(channel_);
  const auto request =
      Parse<grpc::health::v1::HealthCheckRequest>("service: 'akin.v1.AdminService'");
  grpc::health::v1::HealthCheckResponse response;
  // It turns SERVING in the background.
  for (int i = 0; i < 6000 && response.status() != response.SERVING; ++i) {
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
    grpc::ClientContext call;
    std::promise<grpc::Status> status;
    stub.UnaryCall(&call, "/grpc.health.v1.Health/Check", {}, &request, &response,
                   [&](const grpc::Status& result) { status.set_value(result); });
    ASSERT_THAT(FromGrpc(status.get_future().get()), IsOk());
  }
  EXPECT_EQ(response.status(), response.SERVING);
}

}  // namespace
}  // namespace akin
