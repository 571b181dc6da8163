// Runs the npm package nacos by the commands that driver.h lists.
"use strict";

const http = require("node:http");
const readline = require("node:readline");
const { NacosConfigClient, NacosNamingClient } = require("nacos");
const urllib = require("urllib");

// The package states no address, so it is known by the one that it connects from.
const httpclient = urllib.create({ agent: new http.Agent({ localAddress: process.argv[2] }) });

const quiet = () => {};
const complain = (...parts) => console.error("ERROR", ...parts);
const logger = { debug: quiet, info: quiet, warn: complain, error: complain };

let configs;
let naming;
let heard;

function hear(name, text) {
  heard[name] = [...(heard[name] ?? []), text];
}

function outline(hosts) {
  const healthy = hosts.filter((host) => host.healthy);
  return healthy.map(({ ip, weight }) => `${ip}*${weight}`).sort().join(" ");
}

function instanceOf({ ip, weight, ephemeral, metadata }) {
  return { ip, port: 80, weight, ephemeral, metadata };
}

const commands = {
  async open({ servers, tenant, username, password, accessKey, secretKey, grayLabel }) {
    await configs?.close();
    await naming?.close();
    heard = {};
    const shared = { httpclient, username, password, ...(tenant && { namespace: tenant }) };
    configs = new NacosConfigClient({
      ...shared,
      serverAddr: servers,
      accessKey,
      secretKey,
      ...(grayLabel && { identityKey: "Vipserver-Tag", identityValue: grayLabel }),
      // It repeats a call that fails, with no pause, for this long.
      requestTimeout: 2000,
    });
    configs.on("error", complain);
    naming = new NacosNamingClient({
      ...shared,
      logger,
      serverList: servers,
      ak: accessKey,
      sk: secretKey,
    });
    await Promise.all([configs.ready(), naming.ready()]);
  },
  get: ({ name, group }) => configs.getConfig(name, group),
  listen({ name, group }) {
    configs.subscribe({ dataId: name, group }, (text) => hear(name, text ?? ""));
  },
  publish: ({ name, group, content }) => configs.publishSingle(name, group, content),
  remove: ({ name, group }) => configs.remove(name, group),
  register: (command) => naming.registerInstance(command.name, instanceOf(command)),
  deregister: (command) => naming.deregisterInstance(command.name, instanceOf(command)),
  subscribe: ({ name }) => naming.subscribe(name, (hosts) => hear(name, outline(hosts))),
  heard: ({ name }) => heard[name] ?? [],
  status: () => naming.getServerStatus(),
};

async function answer(command) {
  try {
    return { value: (await commands[command.op](command)) ?? null };
  } catch (error) {
    return { error: `${error.message} ${error.body ?? ""}` };
  }
}

async function main() {
  for await (const line of readline.createInterface({ input: process.stdin })) {
    console.log(JSON.stringify(await answer(JSON.parse(line))));
  }
  process.exit(0);
}

main();
