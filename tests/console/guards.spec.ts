// Changes other than a publish, in an environment that needs approvals.
import { expect, test, type Shop, type Visitor } from "./fixtures";

let approver: string;

/** Checks the request that is open on the page, and has a colleague approve it. */
async function approve(shop: Shop, me: Visitor, effect: string | RegExp): Promise<void> {
  await expect(me.main).toContainText("0 of 1 approvals");
  await expect(me.main).toContainText(effect);
  await expect(me.main).not.toContainText("No differences");
  shop.sh(
    "serin request approve shop $1 --token $2",
    me.page.url().split("/").at(-1) ?? "",
    approver,
  );
  await expect(me.main.getByText("Applied").first()).toBeVisible();
}

test.beforeEach(({ shop }) => {
  approver = shop.sh(
    "serin token create review --user $1 --json | jq -r .secret",
    shop.user("grace", "releaser"),
  );
  shop.sh(`serin set shop/prod pool=8 password=hunter2; serin publish shop/prod
    serin namespace create shop shop.common --public; serin app create shop-reader
    echo s3cret | serin secret set shop/prod/default/shop.common token; serin publish shop/prod/default/shop.common
    serin instance add shop/prod 10.0.0.7:80`);
  shop.sh("serin env update prod --required-approvals 1");
});

test.afterEach(({ shop }) => {
  shop.sh("serin env update prod --required-approvals 0 --undo-window 24h");
});

test("a key is changed or deleted by request, and a leaked one is revoked at once", async ({
  shop,
  me,
}) => {
  const keys = `/apps/${shop.app}/envs/prod/keys`;
  shop.sh("for use in Old Spare Leaked; do serin key create shop/prod --description $use; done");
  const press = (key: string, name: string) => me.row(key).getByRole("button", { name }).click();
  await me.signIn(shop.user("ada", "owner"), keys);
  await press("Old", "Delete");
  await me.send("Delete");
  await expect(me.dialog).toContainText("needs a reason");
  await me.send("Delete", { Reason: "Rotated" });
  await expect(me.main).toContainText("0 of 1 approvals");
  await me.inspect("request-key");
  await approve(shop, me, "delete access key");
  await me.main.getByRole("link", { name: `${shop.app}/prod` }).click();
  await expect(me.row("Spare")).toBeVisible();
  await expect(me.row("Old")).toHaveCount(0);

  await press("Spare", "Edit");
  await me.dialog.getByLabel("Mode").selectOption("Disabled");
  await me.send("Save", { Reason: "Unused" });
  await approve(shop, me, "in mode disabled");

  await me.go(keys);
  await expect(me.row("Spare")).toContainText("Disabled");
  await press("Leaked", "Revoke");
  await me.send("Revoke", { Reason: "Pasted in a chat" });
  await expect(me.row("Leaked")).toHaveCount(0);

  await me.button("Open the app: prod").click();
  await me.send("Request approval", { Reason: "Old clients" });
  await approve(shop, me, "open it to clients without an access key");

  await me.go(`/audit?resource=${shop.app}`);
  await me.page.getByRole("textbox", { name: "Exemption" }).fill("revoke-key");
  await me.button("Search").click();
  await expect(me.main.getByRole("row")).toHaveCount(2);
  await expect(me.row("Pasted in a chat")).toContainText("revoke-key");
  await me.inspect("audit-exemption");
  await me.row("Pasted in a chat").getByRole("link").click();
  await expect(me.main).toContainText("Exemptionrevoke-key");
});

test("a value typed with Secret ticked waits for the mark's approval", async ({ shop, me }) => {
  await me.signIn(shop.user("ada", "owner"), shop.path("prod"));
  await me.button("Edit: password").click();
  await me.dialog.getByLabel("Secret").check();
  await me.send("Make secret now, and save", { Value: "hunter3", Reason: "It is one" });
  await expect(me.dialog).toContainText("What you typed is not saved yet");
  const again = me.page.waitForResponse("**/GetChangeRequest");
  await me.send("Make secret now, and save");
  await again;
  expect(shop.sh("serin export shop/prod")).toContain("hunter2");
  const open = shop.sh(`serin request list shop --json | jq -r '.[].name | split("/")[-1]'`);
  expect(open).toMatch(/^\d+$/);

  shop.sh("serin request approve shop $1 --token $2", open, approver);
  await me.send("Make secret now, and save");
  await expect(me.dialog).toContainText("this secret may have too");
  await me.send("Make secret now, and save");
  await expect(me.dialog).toHaveCount(0);
  expect(shop.sh("serin secret reveal shop/prod password --draft")).toBe("hunter3");
});

test("secrets are marked, unmarked, shared and unshared by request", async ({ shop, me }) => {
  const [own, common] = [shop.path("prod"), shop.path("prod", `${shop.app}.common`)];
  const reader = `${shop.app}-reader`;
  await me.signIn(shop.user("ada", "owner", "revealer"), `${own}/secrets`);
  await me.do("Make secret", "Make secret now", { Key: "password", Reason: "It is one" });
  await me.inspect("request-secret");
  await approve(shop, me, /take .password. from clients/);
  await me.go(`${own}/secrets`);
  await me.do("Make plain: password", "Make plain", { Reason: "It is none" });
  await approve(shop, me, "as plain text");

  await me.go(`${common}/secrets`);
  await me.do("Share", "Share", { "App id": reader, Reason: "They need it" });
  await approve(shop, me, `give its secrets to the clients of ${reader}`);
  await me.go(`${common}/secrets`);
  await me.do(`Stop sharing: ${reader}`, "Stop sharing", { Reason: "No longer" });
  await approve(shop, me, "take its secrets from");
  expect(shop.sh("serin secret list shop/prod/default/shop.common")).not.toContain(reader);
});

test("the registry changes by request, and drains at once", async ({ shop, me }) => {
  const service = `/envs/prod/tenants/public/groups/DEFAULT_GROUP/services/${shop.app}`;
  await me.signIn(shop.user("ada", "releaser"), service);
  await me.do("Drain: 10.0.0.7:80", "Drain");
  await me.do("Undrain: 10.0.0.7:80", "Undrain");
  await expect(me.row("10.0.0.7")).toContainText("Healthy");

  await me.do("Edit the service", "Save", { "Protection threshold": "0.5", Reason: "Safer" });
  await me.inspect("request-registry");
  await approve(shop, me, "protect_threshold: 0.5");
  await me.go(service);
  await me.do("Edit: 10.0.0.7:80", "Save", { Weight: "5", Reason: "A larger machine" });
  await approve(shop, me, "weight: 5");
  await me.main.getByRole("link", { name: /10\.0\.0\.7/ }).click();
  await expect(me.row("10.0.0.7")).toContainText("5 *");
});

test("a rollback after the undo window is a request, and goes back from what was shown", async ({
  shop,
  me,
}) => {
  shop.sh(`serin env update prod --required-approvals 0 --undo-window 1s
    for n in 16 32; do serin set shop/prod pool=$n; serin publish shop/prod; done`);
  await me.signIn(shop.user("ada", "releaser"), `${shop.path("prod")}/history`);
  await me.button("Roll back").click();
  await expect(me.dialog.getByRole("row", { name: "pool 32 16" })).toBeVisible();
  shop.sh("serin rollback shop/prod");
  await me.send("Roll back");
  await expect(me.dialog.getByRole("alert")).toContainText("release 4");
  expect(shop.sh("serin get shop/prod pool")).toBe("16");

  shop.sh(
    "serin set shop/prod pool=64; serin publish shop/prod; serin env update prod --required-approvals 1",
  );
  await expect
    .poll(() => shop.sh("serin rollback shop/prod --dry-run 2>&1 || true"))
    .toContain("undo window");
  await me.page.reload();
  await me.button("Roll back").click();
  await expect(me.dialog.getByRole("row", { name: "pool 64 16" })).toBeVisible();
  await me.send("Roll back", { Reason: "Too many" });
  await approve(shop, me, "6416");
  expect(shop.sh("serin get shop/prod pool")).toBe("16");
});
