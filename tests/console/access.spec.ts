// Who gets in: open apps, access keys, tokens and environments.
import { expect, test } from "./fixtures";

test("what is open is shown, and an app is opened and closed", async ({ shop, me }) => {
  shop.sh("serin set shop/prod pool=8; serin publish shop/prod");
  await me.signIn(shop.user("root", "administrator"), shop.path("prod"));
  await me.follow("Closed: needs a key");
  await expect(me.row(/^dev/)).toContainText("Open to anybodyIts environment's setting");
  await me.do("Open the app: prod", "Open the app");
  await expect(me.row(/^prod/)).toContainText("Open to anybodyIts own setting");
  await expect(me.main).toContainText(
    `Anybody who reaches a config service can read ${shop.app}/prod`,
  );
  await me.inspect("app-open");
  await expect.poll(shop.client("web-1", { env: "prod" })).toBe("pool=8\n");
  await shop.listed("prod", "web-1");

  await me.go("/admin/environments");
  await expect(me.row(/^dev/)).toContainText("Open to anybody");
  await expect(me.row(/^prod/)).toContainText("Closed: needs a key");
  await me.row(/^prod/).getByRole("link", { name: shop.app }).click();

  await me.button("Close the app: prod").click();
  await me.send("Close the app");
  await expect(me.dialog.getByRole("alert")).toContainText("web-1");
  await me.force("Close the app");
  await expect(me.row(/^prod/)).toContainText("Closed: needs a key");
  expect(() => shop.sh("timeout 30 serin watch shop/prod")).toThrow(/access key/);
});

test("a new key names the clients that it shuts out", async ({ shop, me }) => {
  shop.sh("serin set shop/dev pool=8; serin publish shop/dev");
  shop.client("web-1");
  await shop.listed("dev", "web-1");
  await me.signIn(shop.user("ada", "owner", "revealer"), `/apps/${shop.app}/envs/dev/keys`);
  await me.button("New key").click();
  await me.dialog.getByLabel("Mode").selectOption("Enforced");
  await me.send("Create");
  await expect(me.dialog).toContainText(/refused until they have this key: .web-1/);
  await me.inspect("key-warning");
  await me.send("Done");
  await expect(me.button("Open the app: dev")).toHaveAccessibleDescription(/keeps it closed/);
});

test("enforcing a key names the clients that it shuts out", async ({ shop, me }) => {
  shop.sh("serin set shop/dev pool=8; serin publish shop/dev");
  shop.sh("serin key create shop/dev --mode observe");
  shop.client("web-1");
  await shop.listed("dev", "web-1");
  await me.signIn(shop.user("ada", "owner"), `/apps/${shop.app}/envs/dev/keys`);
  await me.main.getByRole("button", { name: /^Edit/ }).click();
  await me.dialog.getByLabel("Mode").selectOption("Enforced");
  await me.send("Save");
  await expect(me.page.getByText(/refused until they have a valid key: .web-1/)).toBeVisible();
});

test("a token is never wider than the scope in its form", async ({ shop, me }) => {
  const user = shop.user("ada", "owner");
  await me.signIn(user, "/account");
  await me.button("New token").click();
  await me.dialog.getByLabel("Role").selectOption("All that its user may");
  await me.send("Create", { Name: "ci", Scope: `${shop.app}/dev` });
  await expect(me.dialog.getByRole("alert")).toContainText("Choose a role");
  expect(shop.sh("serin token list --user $1", user)).not.toMatch(/\bci\b/);

  await me.dialog.getByLabel("Role").selectOption("owner: edits, releases and manages");
  await me.send("Create");
  const token = await me.dialog.getByLabel("Secret").innerText();
  await me.send("Done");

  shop.sh("serin set shop/dev pool=8 --token $1; serin publish shop/dev --token $1", token);
  expect(() => shop.sh("serin set shop/prod pool=8 --token $1", token)).toThrow(/editor/);
  await expect(me.row(/^ci/)).toContainText(`owner on ${shop.app}/dev`);

  await me.button("New token").click();
  await me.dialog.getByLabel("Role").selectOption("All that its user may");
  await me.send("Create", { Name: "laptop" });
  await me.send("Done");
  await expect(me.row(/^laptop/)).toContainText("All that its user may");
});

test("a new environment is closed, and deleting it takes its name and no guard", async ({
  shop,
  me,
}) => {
  const env = `${shop.app}-stage`;
  const shown = () => JSON.parse(shop.sh("serin env show $1 --json", env)) as unknown;
  await me.signIn(shop.user("root", "administrator"), "/admin/environments");
  await me.button("New environment").click();
  await me.inspect("new-environment");
  await me.send("Create", { Name: env, "Required approvals": "1" });
  await expect(me.row(env)).toContainText("24 hClosed");
  expect(shown()).toMatchObject({ requireAccessKey: true, undoWindow: "86400s" });
  await expect(me.button(`Delete: ${env}`)).toHaveAccessibleDescription(/Lift them first/);

  await me.button(`Edit: ${env}`).click();
  await me.dialog.getByLabel("Unit").selectOption("min");
  await me.send("Save", { "Undo window": "90", "Required approvals": "0" });
  await expect(me.row(env)).toContainText("90 min");
  expect(shown()).toMatchObject({ requireAccessKey: true, undoWindow: "5400s" });

  shop.sh("serin set shop/$1 pool=8; serin publish shop/$1", env);
  await me.button(`Delete: ${env}`).click();
  await me.send("Delete", { [`Type “${env}” to confirm`]: "dev" });
  await expect(me.dialog).toContainText("That is not its name");
  await me.send("Delete", { [`Type “${env}” to confirm`]: env });
  await expect(me.dialog).toContainText("has published configuration");
  await me.inspect("delete-environment");
  expect(shown()).toBeTruthy();
  await me.force("Delete");
  await expect(me.row(env)).toHaveCount(0);
});
