import { execFileSync, spawn } from "node:child_process";
import { randomInt } from "node:crypto";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { setTimeout } from "node:timers/promises";

export const PROGRAMS = path.resolve(__dirname, "../../build/bin");

/** Runs `serin up` for all the tests, unless they have been given a stack. Returns how to stop it. */
export default async function startStack(): Promise<() => Promise<void>> {
  if (process.env.SERIN_CONSOLE_APP) return () => Promise.resolve();
  const data = mkdtempSync(path.join(tmpdir(), "serin-console-"));
  const envFile = path.join(data, "env");
  for (let attempt = 1; ; attempt++) {
    const up = spawn(path.join(PROGRAMS, "serin"), [
      "up",
      "--data",
      data,
      "--port-offset",
      String(100 * randomInt(20, 200)),
    ]);
    let output = "";
    for (const stream of [up.stdout, up.stderr]) stream.on("data", (chunk) => (output += chunk));
    const closed = once(up, "close");
    while (
      !(existsSync(envFile) && output.includes("Ctrl-C")) &&
      up.exitCode === null &&
      up.signalCode === null
    )
      await setTimeout(50);
    if (!existsSync(envFile)) {
      // One of its ports may have been taken.
      if (attempt === 3) throw new Error(output);
      continue;
    }
    for (const name of ["SERIN_PORTAL", "SERIN_PORTAL_URL", "SERIN_TOKEN", "SERIN_DATABASE_URL"]) {
      process.env[name] = execFileSync("bash", ["-c", `. "$0"; printf %s "$${name}"`, envFile], {
        encoding: "utf8",
      });
    }
    process.env.SERIN_UP_OUTPUT = output;
    return async () => {
      up.kill();
      await closed;
      rmSync(data, { recursive: true });
    };
  }
}
