// Runs the npm package ctrip-apollo with the options in argv[2], and prints what it sees.
"use strict";

const apollo = require("ctrip-apollo");

const namespace = apollo({
  // Its own policy waits ten seconds before the second retry.
  pollingRetryPolicy: () => ({ delay: 50 }),
  ...JSON.parse(process.argv[2]),
}).namespace();

namespace.on("add", ({ key, value }) => console.log(`add ${key}=${value}`));
namespace.on("change", ({ key, newValue }) => console.log(`change ${key}=${newValue}`));
namespace.on("delete", ({ key }) => console.log(`delete ${key}`));
namespace.ready().then(() => console.log(`ready ${JSON.stringify(namespace.config())}`));
