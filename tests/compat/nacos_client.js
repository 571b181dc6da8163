// Runs the npm package nacos as argv[2] says: registers an instance, subscribes to its service, and
// prints each list that it is given. SIGUSR2 makes it deregister.
"use strict";

const { NacosNamingClient } = require("nacos");

const { options, service, instance } = JSON.parse(process.argv[2]);
const quiet = () => {};
const logger = { debug: quiet, info: quiet, warn: quiet, error: console.error };

async function main() {
  const client = new NacosNamingClient({ logger, ...options });
  await client.ready();
  await client.registerInstance(service, instance);
  console.log(`registered; the server is ${await client.getServerStatus()}`);

  client.subscribe(service, (hosts) => {
    console.log(`hosts ${hosts.map(({ ip, weight }) => `${ip}*${weight}`).join(" ")}`);
  });
  process.on("SIGUSR2", () => client.deregisterInstance(service, instance));
}

main().catch((error) => {
  console.error(error.message);
  process.exit(1);
});
