// Follows one namespace, checks each release, and tells Serin whether it was applied.
//
//   node watch.js HOST:PORT APP [NAMESPACE]
"use strict";

const os = require("node:os");
const path = require("node:path");
const grpc = require("@grpc/grpc-js");
const protoLoader = require("@grpc/proto-loader");

const PROTO = path.join(__dirname, "../../proto/serin/client/v1/config.proto");
const { ConfigService } = grpc.loadPackageDefinition(
  protoLoader.loadSync(PROTO, { longs: String, defaults: true }),
).serin.client.v1;

const [address, app, namespace = "application"] = process.argv.slice(2);
if (!app) {
  console.error("Usage: node watch.js HOST:PORT APP [NAMESPACE]");
  process.exit(2);
}

// Your application's part. Throw to reject a release and keep running with the last good one.
function apply(values) {
  if (values.has("pool") && !(Number(values.get("pool")) > 0)) {
    throw new Error("pool must be a positive number");
  }
  console.log(JSON.stringify(Object.fromEntries([...values].sort())));
}

// The last view received, applied or not: the server's next changes are relative to it.
let received = { id: "", values: new Map() };
let revision = "0";
// What was said about that view, to say again on a new stream.
let report = null;

function receive(view) {
  const values = new Map(view.baseId ? received.values : []);
  for (const key of view.deletedKeys) values.delete(key);
  for (const [key, value] of Object.entries(view.values)) values.set(key, value);
  received = { id: view.id, values };
  try {
    apply(values);
    report = { namespace, viewId: view.id, outcome: "OUTCOME_APPLIED" };
  } catch (error) {
    console.error(`rejected: ${error.message}`);
    report = { namespace, viewId: view.id, outcome: "OUTCOME_REJECTED", reason: error.message };
  }
}

const service = new ConfigService(address, grpc.credentials.createInsecure(), {
  "grpc.max_receive_message_length": 32 * 1024 * 1024,
});

function watch(failures) {
  const metadata = new grpc.Metadata();
  if (process.env.SERIN_ACCESS_KEY) {
    metadata.set("authorization", `Bearer ${process.env.SERIN_ACCESS_KEY}`);
  }
  const stream = service.watch(metadata);
  stream.write({
    subscribe: {
      client: { app, id: process.env.SERIN_CLIENT_ID ?? os.hostname() },
      namespaces: [{ name: namespace, viewId: received.id }],
      revision,
      willReport: true,
    },
  });
  stream.on("data", (response) => {
    failures = 0;
    revision = response.revision;
    // An update with no view means that nothing is published. Keep the last values.
    for (const { view } of response.updates) if (view) receive(view);
    if (report) stream.write({ report });
  });
  stream.on("error", (error) => {
    console.error(error.message);
    if (error.code === grpc.status.INVALID_ARGUMENT) process.exit(1);
    // A refused client that stays away for 10 seconds is taken to have gone.
    const longest = error.code === grpc.status.UNAUTHENTICATED ? 5_000 : 30_000;
    // At random within a growing bound, so that a fleet does not come back all at once.
    setTimeout(watch, Math.random() * Math.min(longest, 250 * 2 ** failures), failures + 1);
  });
}

watch(0);
