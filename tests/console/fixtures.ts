import { execFileSync, spawn, type ChildProcess } from "node:child_process";
import { randomBytes } from "node:crypto";
import { existsSync, mkdirSync, readFileSync } from "node:fs";
import path from "node:path";

import { test as base, expect, type Locator, type Page } from "@playwright/test";
import axe from "axe-core";

import { PROGRAMS } from "./stack";

export { expect };
export const PASSWORD = "correct horse battery";
const POOL_CHECK = '! grep -q "^pool *= *0$" {} || { printf %s "$COMPLAINT"; false; }';
const portal = () => process.env.SERIN_PORTAL_URL ?? "";

/** An app of the test's own, which scripts call `shop`. */
export class Shop {
  private readonly agents: ChildProcess[] = [];

  constructor(
    readonly app: string,
    private readonly directory: string,
  ) {
    mkdirSync(directory, { recursive: true });
  }

  private get options() {
    return {
      cwd: this.directory,
      env: { ...process.env, PATH: `${PROGRAMS}:${process.env.PATH}`, HOME: this.directory },
    };
  }

  /** Runs Bash as the administrator. `values` are $1 and so on. */
  sh(script: string, ...values: string[]): string {
    return execFileSync("bash", ["-euc", script.replaceAll("shop", this.app), "bash", ...values], {
      ...this.options,
      encoding: "utf8",
      stdio: "pipe",
    }).trim();
  }

  /** Returns the name of a new user who has these roles on the app. */
  user(name: string, ...roles: string[]): string {
    const id = `${name}-${randomBytes(4).toString("hex")}`;
    this.sh(`serin user create $1; serin user password $1 <<<"$2"`, id, PASSWORD);
    for (const role of roles)
      this.sh(
        `serin grant add $1 --role $2 ${role === "administrator" ? "" : "--on shop"}`,
        id,
        role,
      );
    return id;
  }

  /** A live client, which rejects an empty pool. Returns how to read its file. */
  client(
    id: string,
    { env = "dev", label = "", complaint = "the pool is empty", key = "", check = POOL_CHECK } = {},
  ): () => string {
    const file = path.join(this.directory, `${id}.properties`);
    const args = [
      "agent",
      `${this.app}/${env}`,
      "--out",
      file,
      "--client-id",
      id,
      "--check",
      check,
      "--cache-dir",
      `${file}.cache`,
    ];
    const { cwd, env: variables } = this.options;
    this.agents.push(
      spawn("serin", label ? [...args, "--label", label] : args, {
        cwd,
        env: { ...variables, COMPLAINT: complaint, ...(key && { SERIN_ACCESS_KEY: key }) },
        stdio: "ignore",
      }),
    );
    return () => (existsSync(file) ? readFileSync(file, "utf8").replaceAll(" ", "") : "");
  }

  /** Waits until the admin service knows of a client. */
  async listed(env: string, id: string): Promise<void> {
    await expect.poll(() => this.sh("serin clients shop/$1", env)).toContain(id);
  }

  /** The console's path of a namespace. */
  path(env = "dev", ns = "application"): string {
    return `/apps/${this.app}/envs/${env}/clusters/default/namespaces/${ns}`;
  }

  stop(): void {
    for (const agent of this.agents) agent.kill();
  }
}

/** A browser's page, with what a person does in it. */
export class Visitor {
  readonly faults: string[] = [];

  constructor(readonly page: Page) {
    page.on("pageerror", (error) => this.faults.push(error.message));
    page.on(
      "console",
      (message) =>
        /Content Security Policy/.test(message.text()) && this.faults.push(message.text()),
    );
    page.on(
      "request",
      (request) =>
        !request.url().includes(portal()) &&
        !request.url().startsWith("data:") &&
        this.faults.push(`fetched ${request.url()}`),
    );
  }

  async go(to: string): Promise<void> {
    await this.page.goto(`${portal()}/console${to}`);
  }

  async signIn(user: string, to = "/", password = PASSWORD): Promise<void> {
    await this.go(to);
    await this.page.getByLabel("User name").fill(user);
    await this.page.getByLabel("Password", { exact: true }).fill(password);
    await this.button("Sign in").click();
    await expect(this.button("Sign out")).toBeVisible();
  }

  get dialog(): Locator {
    return this.page.getByRole("dialog");
  }

  get main(): Locator {
    return this.page.getByRole("main");
  }

  button(name: string): Locator {
    return this.page.getByRole("button", { name, exact: true });
  }

  row(text: string | RegExp): Locator {
    return this.main.getByRole("row").filter({ hasText: text });
  }

  async follow(name: string): Promise<void> {
    await this.main.getByRole("link", { name, exact: true }).click();
  }

  /** Fills in the open dialog by its labels, and presses a button in it. */
  async send(button: string, fields: Record<string, string> = {}): Promise<void> {
    for (const [label, value] of Object.entries(fields))
      await this.dialog
        .getByLabel(new RegExp(`^${label}( \\*)?$`))
        .first()
        .fill(value);
    await this.dialog.getByRole("button", { name: button, exact: true }).click();
  }

  /** Goes ahead with what the server has just refused, and waits for the dialog to close. */
  async force(button: string): Promise<void> {
    await this.dialog.getByLabel("I have read this").check();
    await this.send(button);
    await expect(this.dialog).toHaveCount(0);
  }

  /** Opens a dialog, sends it, and waits for it to close. */
  async do(opener: string, button: string, fields: Record<string, string> = {}): Promise<void> {
    await this.button(opener).click();
    await this.send(button, fields);
    await expect(this.dialog).toHaveCount(0);
  }

  /** Checks the page with axe in both themes, and leaves a screenshot of each in build/screenshots. */
  async inspect(name: string): Promise<void> {
    const { page } = this;
    await expect(page.locator("[aria-busy=true]")).toHaveCount(0);
    await page.evaluate(axe.source);
    for (const colorScheme of ["dark", "light"] as const) {
      await page.emulateMedia({ colorScheme });
      await expect(page.locator("html")).toHaveAttribute("data-mantine-color-scheme", colorScheme);
      await page.screenshot({
        path: path.join(PROGRAMS, "../screenshots", `${name}-${colorScheme}.png`),
        animations: "disabled",
      });
      const { violations } = await page.evaluate<axe.AxeResults>("axe.run()");
      const serious = violations.filter(
        ({ impact }) => impact === "serious" || impact === "critical",
      );
      expect
        .soft(
          serious.flatMap(({ id, nodes }) =>
            nodes.slice(0, 3).map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`),
          ),
          `${name}, ${colorScheme}`,
        )
        .toEqual([]);
    }
  }
}

/** A test fails if a page throws, breaks its content security policy, or fetches from another host. */
export const test = base.extend<{ shop: Shop; me: Visitor; colleague: Visitor }>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads this pattern.
  shop: async ({}, run, { outputDir }) => {
    const given = process.env.SERIN_CONSOLE_APP;
    const shop = new Shop(given ?? `app-${randomBytes(3).toString("hex")}`, outputDir);
    if (!given) shop.sh("serin app create shop");
    await run(shop);
    shop.stop();
  },
  me: async ({ page }, run) => {
    const me = new Visitor(page);
    await run(me);
    expect(me.faults).toEqual([]);
  },
  colleague: async ({ browser }, run) => {
    const context = await browser.newContext();
    const colleague = new Visitor(await context.newPage());
    await run(colleague);
    await context.close();
    expect(colleague.faults).toEqual([]);
  },
});
