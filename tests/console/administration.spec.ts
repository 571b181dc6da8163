import { expect, PASSWORD, test } from "./fixtures";

test("the address and first password that `serin up` prints lead in, and signing out leads out", async ({
  shop,
  me,
}) => {
  const [, address = "", password = ""] =
    /console is at (\S+)[^]*first password is (\S+)/.exec(process.env.SERIN_UP_OUTPUT ?? "") ?? [];
  const answer = await me.page.goto(address);
  expect(answer?.headers()["content-security-policy"]).toContain("script-src 'self';");
  await me.page.getByLabel("User name").fill("admin");
  await me.page.getByLabel("Password", { exact: true }).fill("admin");
  await me.button("Sign in").click();
  await expect(me.main.getByRole("alert")).toContainText("is wrong");
  await me.inspect("sign-in");

  await me.signIn("admin", "/", password);
  expect(await me.page.evaluate("document.cookie")).toBe("");
  await me.do("New app", "Create", { "App id": `${shop.app}-new`, "Display name": "Storefront" });
  await expect(me.main).toContainText("Never published");
  await me.go("/apps");
  await expect(me.row("Storefront")).toBeVisible();
  await me.inspect("apps");

  await me.button("Sign out").click();
  await expect(me.button("Sign in")).toBeVisible();
  await me.go("/apps");
  await expect(me.button("Sign in")).toBeVisible();
});

test("a new user gets a password, a role through a group, and a token", async ({
  shop,
  me,
  colleague,
}) => {
  const [user, group] = [`${shop.app}-alan`, `${shop.app}-team`];
  await me.signIn(shop.user("root", "administrator"), "/admin");
  await me.do("New user", "Create", { "User name": user, Email: "alan@example.com" });
  await me.do("Set the password", "Save", { "New password": PASSWORD, "The same again": PASSWORD });
  await me.inspect("user");
  await me.go("/admin");
  await expect(me.row(user)).toBeVisible();
  await me.inspect("users");
  await me.follow("Groups");
  await me.do("New group", "Create", { Name: group, Members: `${user}， ` });
  await expect(me.row(group)).toContainText(user);
  await me.inspect("groups");
  await me.follow("Grants");
  await me.button("Grant a role").click();
  await me.dialog.getByLabel("Kind").selectOption("Group");
  await me.dialog.getByLabel("Role").selectOption("editor: changes drafts");
  await me.send("Grant", { Name: group, Scope: `${shop.app}/dev` });
  await expect(me.row(group)).toContainText("editor");
  await me.inspect("grants");

  await colleague.signIn(user, "/account");
  await expect(colleague.main).toContainText(`editor on ${shop.app}/dev`);
  await colleague.button("New token").click();
  await colleague.send("Create", { Name: "ci", Scope: `${shop.app}/dev` });
  const token = await colleague.dialog.getByLabel("Secret").innerText();
  await colleague.inspect("token");
  await colleague.send("Done");
  expect(shop.sh("serin whoami --token $1", token)).toContain(user);
  await colleague.do("Revoke: ci", "Revoke");
  expect(() => shop.sh("serin whoami --token $1", token)).toThrow(/revoked/);
  await colleague.do("Set the password", "Save", {
    "Current password": PASSWORD,
    "New password": "another password",
    "The same again": "another password",
  });
  await colleague.page.reload();
  await expect(colleague.row("console")).toBeVisible();
  await colleague.inspect("account");

  await me.do(`Revoke: ${group}, editor`, "Revoke");
  await colleague.go("/apps");
  await expect(colleague.main).toContainText("You have no apps yet");
});

test("environments, freezes, clusters and access keys are managed", async ({ shop, me }) => {
  const env = `${shop.app}-stage`;
  await me.signIn(shop.user("root", "administrator"), "/admin/environments");
  await me.do("New environment", "Create", { Name: env, "Required approvals": "2" });
  await me.do(`Freeze: ${env}`, "Freeze", {
    Until: new Date(Date.now() + 2 * 86_400_000).toISOString().slice(0, 16),
    Reason: "The sale",
  });
  await expect(me.row("The sale")).toBeVisible();
  await me.inspect("environments");
  await me.go(shop.path(env));
  await expect(me.main).toContainText(/Approvals needed: 2.*Frozen until .*The sale/);
  await me.go("/admin/environments");
  await me.do(`Lift: ${env}`, "Lift");
  await me.do(`Edit: ${env}`, "Save", { "Required approvals": "0" });
  await me.do(`Delete: ${env}`, "Delete", { [`Type “${env}” to confirm`]: env });
  await expect(me.row(env)).toHaveCount(0);

  await me.go(`/apps/${shop.app}/envs/dev/keys`);
  await me.button("New key").click();
  await me.send("Create", { Description: "For the web servers" });
  await me.send("Done");
  await expect(me.row("For the web servers")).toContainText("Observed");
  await me.inspect("access-keys");

  await me.follow("Settings");
  await me.do("New cluster", "Create", { Name: "eu" });
  await expect(me.button("Delete: eu")).toBeEnabled();
  await me.inspect("settings");
  await me.do("Delete: eu", "Delete", { "Type “eu” to confirm": "eu" });
  await me.do("Delete the app", "Delete", { [`Type “${shop.app}” to confirm`]: shop.app });
  expect(() => shop.sh("serin app show shop")).toThrow(/not found/);
});
