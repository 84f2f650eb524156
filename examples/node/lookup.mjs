// Usage: npm ci && node lookup.mjs HOST:PORT ADDRESS
// Prints the row of the index "addresses" that the address means.

import grpc from "@grpc/grpc-js";
import protoLoader from "@grpc/proto-loader";

// In the project, and where the Debian package puts them.
const includeDirs = ["../../proto", "/usr/share/akin/proto"];
const api = protoLoader.loadSync("akin/v1/matching.proto", { includeDirs, defaults: true });
const { MatchingService } = grpc.loadPackageDefinition(api).akin.v1;

const [server, address] = process.argv.slice(2);
const client = new MatchingService(server, grpc.credentials.createInsecure(), {
  "grpc.service_config": JSON.stringify({ loadBalancingConfig: [{ round_robin: {} }] }),
});

client.lookup({ index: "addresses", rows: [{ values: [address] }] }, (error, response) => {
  client.close();
  if (error) throw error;
  for (const match of response.answers[0].matches) {
    console.log(`${match.row[1]} (${match.confidence})`);
  }
});
