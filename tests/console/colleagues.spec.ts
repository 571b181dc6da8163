// What changes, or is gone back from, while a dialog is open.
import { expect, test } from "./fixtures";

test.beforeEach(({ shop }) => {
  shop.sh("serin set shop/dev pool=8 mode=fast; serin publish shop/dev");
});

test("a dialog says when it is about production, keeps typing, and closes with its page", async ({
  shop,
  me,
}) => {
  await me.signIn(shop.user("ada", "owner"), shop.path());
  await me.page.getByLabel("Environment").selectOption("prod");
  await expect(me.main).toContainText("There are no keys yet");
  await me.button("Add a key").click();
  await expect(me.dialog).toContainText("Production: prod");
  await me.page.keyboard.press("Escape");
  await expect(me.dialog).toHaveCount(0);

  await me.button("Add a key").click();
  await me.dialog.getByLabel("Key").pressSequentially("typed");
  await me.page.keyboard.press("Escape");
  await me.send("Save", { Value: "kept" });
  await expect(me.row("typed")).toContainText("kept");

  await me.button("Add a key").click();
  await me.page.goBack();
  await expect(me.row("pool")).toBeVisible();
  await expect(me.dialog).toHaveCount(0);
});

test("rules that a colleague has changed are shown before they are published to or replaced", async ({
  shop,
  me,
}) => {
  shop.sh("serin branch create shop/dev@gray; serin set shop/dev@gray pool=16");
  await me.signIn(shop.user("ada", "owner"), `${shop.path()}/branches/gray/gray`);
  await me.button("Publish").click();
  await expect(me.dialog).toContainText("pool");
  shop.sh("serin branch rules shop/dev@gray --percent 100");
  await me.send("Publish");
  await expect(me.dialog).toContainText(/The rules are now “100%.*nothing was published/);
  await me.send("Publish");
  await expect(me.main).toContainText("Release 1 is live");

  await me.button("Edit the rules").click();
  await me.dialog.getByLabel("Percentage").fill("");
  await me.dialog.getByLabel("Percentage").pressSequentially("1.05");
  shop.sh("serin branch rules shop/dev@gray --label theirs");
  await me.send("Set the rules");
  await expect(me.dialog).toContainText("Conflict: the rules are now “label theirs”");
  await me.send("Set the rules");
  await expect(me.main).toContainText("for: 1.05%");
});

test("a form changes only the fields that were changed in it", async ({ shop, me }) => {
  await me.signIn(shop.user("ada", "owner"), `/apps/${shop.app}/envs/dev/settings`);
  await me.main.getByRole("button", { name: /^Edit/ }).first().click();
  shop.sh("serin app update shop --description Theirs");
  await me.send("Save", { "Display name": "Mine" });
  await expect(me.dialog).toHaveCount(0);
  expect(JSON.parse(shop.sh("serin app show shop --json"))).toMatchObject({
    displayName: "Mine",
    description: "Theirs",
  });
});

test("copying a key shows the unpublished value that it replaces", async ({ shop, me }) => {
  shop.sh("serin set shop/prod pool=64; serin publish shop/prod; serin set shop/prod pool=65");
  await me.signIn(shop.user("ada", "owner"), `${shop.path("prod")}/compare`);
  await me.button("Copy here: pool").click();
  await expect(me.dialog.getByRole("row", { name: "pool 64 65" })).toBeVisible();
  shop.sh("serin set shop/prod pool=66");
  await me.send("Copy");
  await expect(me.dialog.getByRole("row", { name: "pool 64 66" })).toBeVisible();
  await me.send("Copy");
  await expect.poll(() => shop.sh("serin export shop/prod | tr -d ' '")).toBe("pool=8");
});

test("a cluster follows the default one, and its first release shows what its clients lose", async ({
  shop,
  me,
}) => {
  shop.sh("serin cluster create shop/dev eu; serin set shop/dev/eu pool=16");
  await me.signIn(shop.user("ada", "owner"), shop.path().replace("default", "eu"));
  await expect(me.row("mode")).toContainText("fast");
  shop.sh("serin set shop/dev mode=safe; serin publish shop/dev");
  await expect(me.row("mode")).toContainText("safe");

  await me.button("Publish").click();
  const from = `From ${shop.app}/dev #2`;
  await expect(me.dialog.getByRole("row", { name: `pool 8 ${from} 16` })).toBeVisible();
  await expect(me.dialog.getByRole("row", { name: `mode safe ${from} not set` })).toBeVisible();
  await me.send("Cancel");

  await me.do("Copy the inherited keys", "Copy");
  await expect(me.row("mode")).toContainText("Edited, the same for clients");
  await me.do("Publish", "Publish");
  expect(shop.sh("serin get shop/dev/eu mode")).toBe("safe");
});

test("a namespace shows what is scheduled for it", async ({ shop, me }) => {
  shop.sh("serin set shop/dev pool=16");
  await me.signIn(shop.user("ada", "owner"), shop.path());
  await me.button("Publish").click();
  await me.dialog.getByText("Schedule, or emergency").click();
  const tomorrow = new Date(Date.now() + 86_400_000).toISOString().slice(0, 16);
  await me.dialog.getByLabel("Apply at").fill(tomorrow);
  await me.send("Publish", { Reason: "For the sale" });
  await expect(me.dialog).toHaveCount(0);

  await me.go(shop.path());
  await expect(me.main).toContainText(/Scheduled For the sale · To be applied at/);
});

test("the owner of one environment grants roles in it", async ({ shop, me }) => {
  const [owner, other] = [shop.user("ada"), shop.user("alan")];
  shop.sh("serin grant add $1 --role owner --on shop/dev", owner);
  await me.signIn(owner, `/apps/${shop.app}/envs/dev/settings`);
  await me.do("Grant a role", "Grant", { Name: other });
  await expect(me.row(other)).toContainText(`viewer${shop.app}/dev`);
});
