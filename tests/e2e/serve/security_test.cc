#include <chrono>

#include "fmt/format.h"
#include "grpcpp/generic/generic_stub.h"
#include "grpcpp/grpcpp.h"
#include "tests/e2e/serve/fixture.h"

namespace akin {
namespace {

using ::testing::AllOf;
using ::testing::AnyOf;
using ::testing::HasSubstr;
using ::testing::Not;

const std::string kTokens = " --matching-tokens matching --admin-tokens admin";
const std::string kTls = " --tls-cert server.crt --tls-key server.key";
const std::string kLookup = "lookup orders.csv --index firms";

class Security : public ServeTest {
 protected:
  Security() {
    MakeCertificate("ca");
    MakeCertificate("server", "ca");
  }

  bool Works(const std::string& arguments) const { return Try(arguments).code == 0; }
};

// Calls any method with one message, and gives how that ended.
grpc::StatusCode CallOnce(const std::string& address, const std::string& method,
                          const std::string& token, const std::string& message = "") {
  const auto channel = OpenChannels(address, {.token = token}).value().single;
  channel->WaitForConnected(std::chrono::system_clock::now() + std::chrono::minutes(1));
  grpc::CompletionQueue queue;
  const auto done = [&] {
    void* tag = nullptr;
    bool ok = false;
    return queue.Next(&tag, &ok) && ok;
  };
  grpc::ClientContext context;
  const auto call = grpc::GenericStub(channel).PrepareCall(&context, method, &queue);
  call->StartCall(&queue);
  done();
  const grpc::Slice slice(message);
  call->WriteLast(grpc::ByteBuffer(&slice, 1), {}, &queue);
  done();
  grpc::ByteBuffer reply;
  bool replied = false;
  for (call->Read(&reply, &queue); done(); call->Read(&reply, &queue)) replied = true;
  grpc::Status status;
  call->Finish(&status, &queue);
  done();
  EXPECT_FALSE(replied && !status.ok()) << method;
  return status.error_code();
}

std::vector<std::string> MethodsBeside(const google::protobuf::Descriptor& message) {
  std::vector<std::string> methods;
  for (int i = 0; i < message.file()->service_count(); ++i) {
    const google::protobuf::ServiceDescriptor& service = *message.file()->service(i);
    for (int j = 0; j < service.method_count(); ++j) {
      methods.push_back(fmt::format("/{}/{}", service.full_name(), service.method(j)->name()));
    }
  }
  EXPECT_GE(methods.size(), 3);
  return methods;
}

TEST_F(Security, EveryMethodNeedsItsRight) {
  const Replica server(folder_, "data", kTokens);
  const std::string& address = server.address();
  const auto let_in =
      Not(AnyOf(grpc::StatusCode::UNAUTHENTICATED, grpc::StatusCode::PERMISSION_DENIED));
  const std::string reflection = "/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo";
  std::vector<std::string> matching = MethodsBeside(*v1::LookupRequest::descriptor());
  matching.push_back(reflection);
  for (const std::string& method : matching) {
    EXPECT_EQ(CallOnce(address, method, ""), grpc::StatusCode::UNAUTHENTICATED) << method;
    EXPECT_EQ(CallOnce(address, method, kAdminToken + "x"), grpc::StatusCode::UNAUTHENTICATED)
        << method;
    EXPECT_THAT(CallOnce(address, method, kMatchingToken), let_in) << method;
    EXPECT_THAT(CallOnce(address, method, kAdminToken), let_in) << method;
  }
  for (const std::string& method : MethodsBeside(*v1::Index::descriptor())) {
    EXPECT_EQ(CallOnce(address, method, ""), grpc::StatusCode::UNAUTHENTICATED) << method;
    EXPECT_EQ(CallOnce(address, method, kMatchingToken), grpc::StatusCode::PERMISSION_DENIED)
        << method;
    EXPECT_THAT(CallOnce(address, method, kAdminToken), let_in) << method;
  }
  EXPECT_EQ(CallOnce(address, reflection, kMatchingToken), grpc::StatusCode::OK);

  const std::string health = "/grpc.health.v1.Health/Check";
  const std::string liveness = "\x0a\x08liveness";
  EXPECT_EQ(CallOnce(address, health, ""), grpc::StatusCode::OK);
  EXPECT_EQ(CallOnce(server.Port("health"), health, "", liveness), grpc::StatusCode::OK);
  for (const std::string& method : matching) {
    EXPECT_EQ(CallOnce(server.Port("health"), method, kAdminToken),
              grpc::StatusCode::UNIMPLEMENTED);
  }

  EXPECT_NE(CallOnce(address, "/akin.v1.MatchingService/Invented", kAdminToken),
            grpc::StatusCode::OK);
  EXPECT_THAT(server.Scrape() + server.log(), Not(HasSubstr("Invented")));
}

TEST_F(Security, CommandsWorkOverTlsWithTokens) {
  const Replica server(folder_, "data", kTls + kTokens);
  const std::string secure = server.flag() + " --tls-ca ca.crt";
  EXPECT_THAT(Akin(kLookup + secure + " --token-file matching"), HasSubstr("Tern Freight"));
  EXPECT_THAT(Refusal(kLookup + secure), HasSubstr("needs a token"));
  EXPECT_THAT(Refusal("index drop firms --token-file matching" + secure),
              HasSubstr("matching only"));
  EXPECT_EQ(Akin("health" + secure), "SERVING\n");
  EXPECT_EQ(Akin("health --plain --server " + server.Port("health")), "SERVING\n");

  Process job({.arguments = {"index", "list"},
               .environment = {"AKIN_SERVER=" + server.address(), "AKIN_TLS_CA=ca.crt",
                               "AKIN_TOKEN=" + kAdminToken},
               .folder = folder_.Path()});
  EXPECT_EQ(job.Wait(), 0) << job.log();
  EXPECT_THAT(job.out(), HasSubstr("firms"));
}

TEST_F(Security, TheClientChecksTheServer) {
  MakeCertificate("server", "ca", "DNS:akin.test");
  MakeCertificate("stranger");
  const Replica server(folder_, "data", kTls);
  const std::string health = "health" + server.flag();
  Akin(health + " --tls-ca ca.crt --tls-server-name akin.test");
  EXPECT_THAT(Refusal(health + " --tls-ca ca.crt"), HasSubstr("certificate for that name"));
  Refusal(health + " --tls-ca stranger.crt --tls-server-name akin.test");
  EXPECT_THAT(Refusal(health), HasSubstr("If it uses TLS"));
  EXPECT_THAT(Refusal(health + " --tls-ca firms.csv"), HasSubstr("firms.csv holds no certificate"));
}

TEST_F(Security, MutualTlsAdmitsOnlySignedClients) {
  MakeCertificate("clients");
  MakeCertificate("friend", "clients");
  const Replica server(folder_, "data", kTls + " --tls-client-ca clients.crt");
  const std::string lookup = kLookup + server.flag() + " --tls-ca ca.crt";
  Akin(lookup + " --tls-cert friend.crt --tls-key friend.key");
  EXPECT_THAT(Refusal(lookup), HasSubstr("--tls-cert"));
  Refusal(lookup + " --tls-cert server.crt --tls-key server.key");
}

TEST_F(Security, TakesRenewedCertificatesAndSurvivesBadOnes) {
  Replica server(folder_, "data", kTls);
  MakeCertificate("next");
  MakeCertificate("server", "next");
  const std::string health = "health --tls-ca next.crt" + server.flag();
  Akin(health);
  folder_.Write("server.key", "");
  Akin(health);
  EXPECT_TRUE(server.AwaitLog("keeping the old certificates"));
}

TEST_F(Security, TakesRenewedTokens) {
  const Replica server(folder_, "data", kTokens);
  const std::string lookup = kLookup + server.flag() + " --token-file ";
  folder_.Write("old", kMatchingToken);
  folder_.Write("new", "\xEF\xBB\xBFthe-next-matching-token \r\n\r\n");
  EXPECT_THAT(Refusal(lookup + "new"), HasSubstr("does not know this token"));
  folder_.Write("matching",
                "\xEF\xBB\xBFthe-next-matching-token\r\n# Until May:\r\n" + kMatchingToken);
  EXPECT_TRUE(Eventually([&] { return Works(lookup + "new"); }));
  EXPECT_TRUE(Works(lookup + "old"));
  folder_.Write("matching", "");
  EXPECT_TRUE(Eventually([&] { return !Works(lookup + "old"); }));
  EXPECT_THAT(Refusal(kLookup + server.flag()), HasSubstr("needs a token"));
  EXPECT_TRUE(Works(lookup + "admin"));
}

TEST_F(Security, RefusesToStartUnsafely) {
  // The directory is taken, so that even a broken guard could not open a port.
  const Replica holder(folder_, "data", "");
  const std::string serve = "serve --data-dir data";
  const std::string wide = serve + " --listen 0.0.0.0:0";
  const auto passes = HasSubstr("reach it with --server");
  EXPECT_THAT(Refusal(wide), AllOf(HasSubstr("needs TLS"), HasSubstr("--trust-network")));
  EXPECT_THAT(Refusal(wide + kTokens), HasSubstr("needs TLS"));
  EXPECT_THAT(Refusal(wide + kTls), HasSubstr("needs authentication"));
  EXPECT_THAT(Refusal(wide + kTls + kTokens), passes);
  EXPECT_THAT(Refusal(wide + kTls + " --tls-client-ca ca.crt"), passes);
  EXPECT_THAT(Refusal(wide + " --trust-network"), passes);

  folder_.Write("empty", "\r\n");
  folder_.Write("weak", kAdminToken + "\nhunter2\n");
  EXPECT_THAT(Refusal(serve + " --admin-tokens empty"), HasSubstr("empty has no token"));
  EXPECT_THAT(Refusal(serve + " --admin-tokens ''"), HasSubstr("--admin-tokens: it is empty"));
  EXPECT_THAT(Refusal(serve + " --admin-tokens weak"),
              AllOf(HasSubstr("weak, line 2"), Not(HasSubstr("hunter2"))));
  EXPECT_THAT(Refusal(serve + " --tls-client-ca ca.crt"), HasSubstr("needs both"));
  EXPECT_THAT(Refusal(serve + " --tls-cert server.crt --tls-key ca.key"),
              HasSubstr("ca.key is not the key"));
}

TEST_F(Security, TheClientKeepsItsTokenOffThePlainNetwork) {
  // There is no such file, so that even a broken guard could not send anything.
  const std::string lookup = kLookup + " --server localhost:1,akin.invalid:1 --token-file none";
  EXPECT_THAT(Refusal(lookup), HasSubstr("in plain text"));
  EXPECT_THAT(Refusal(lookup + " --trust-network"), HasSubstr("cannot read none"));
  EXPECT_THAT(Refusal(lookup + " --tls"), HasSubstr("cannot read none"));
}

TEST_F(Security, WithNoTokensOtherUsersAreRefused) {
  if (geteuid() != 0) GTEST_SKIP() << "Only root can run a command as another user.";
  const auto as_stranger = [](const Replica& server, std::vector<std::string> arguments) {
    constexpr uid_t kNobody = 65534;
    arguments.insert(arguments.end(), {"--server", server.address()});
    Process command({.arguments = std::move(arguments), .user = kNobody});
    return command.Wait() == 0 ? "served" : command.log();
  };
  const std::vector<std::string> lookup = {"lookup", "--value", "Tern", "--index", "firms"};
  {
    const Replica server(folder_, "data", "");
    const auto refused = HasSubstr("only the user who started it");
    EXPECT_THAT(as_stranger(server, lookup), refused);
    EXPECT_THAT(as_stranger(server, {"index", "backup", "firms", "-"}), refused);
    EXPECT_THAT(as_stranger(server, {"index", "drop", "firms"}), refused);
    EXPECT_EQ(as_stranger(server, {"health"}), "served");
    EXPECT_THAT(Akin("index list" + server.flag()), HasSubstr("firms,3"));
  }
  EXPECT_EQ(as_stranger(Replica(folder_, "data", "--trust-network"), lookup), "served");
}

}  // namespace
}  // namespace akin
