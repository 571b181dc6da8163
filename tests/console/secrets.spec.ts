import { expect, test, type Shop, type Visitor } from "./fixtures";

/** A live client that has no access key. */
async function keylessClient(shop: Shop): Promise<() => string> {
  const client = shop.client("web-1");
  await shop.listed("dev", "web-1");
  return client;
}

async function expectLockOut(me: Visitor, button: string): Promise<void> {
  await me.send(button);
  await expect(me.dialog.getByRole("alert")).toContainText(/lock(ed)? out.*web-1/);
}

test.beforeEach(({ shop }) => {
  shop.sh("serin set shop/dev pool=8 password=hunter2; serin publish shop/dev");
});

test("ticking Secret says that it acts at once, and names who would be locked out", async ({
  shop,
  me,
}) => {
  await keylessClient(shop);
  await me.signIn(shop.user("ada", "owner"), shop.path());
  await me.button("Edit: password").click();
  await me.dialog.getByLabel("Secret").check();
  await expect(me.dialog).toContainText("This does not wait for a publish");
  await expectLockOut(me, "Make secret now, and save");
  await me.inspect("make-secret");
  expect(shop.sh("serin secret list shop/dev")).toContain("nothing");

  await me.force("Make secret now, and save");
  await expect(me.page.getByText("It is secret now.")).toBeVisible();
  await expect(me.page.getByText("has no access key yet")).toBeVisible();
  await expect(me.page.getByText("Saved to the draft")).toHaveCount(0);
  await expect(me.row("password")).toContainText("<secret hidden>Live");
});

test("a value or a comment is saved with the mark", async ({ shop, me }) => {
  await me.signIn(shop.user("ada", "owner"), shop.path());
  for (const [key, fields] of [
    ["password", { Value: "hunter3" }],
    ["pool", { Comment: "Not for all" }],
  ] as const) {
    await me.button(`Edit: ${key}`).click();
    await me.dialog.getByLabel("Secret").check();
    await me.send("Make secret now, and save", fields);
    await expect(me.row(key)).toContainText("<secret hidden>");
    await expect(me.dialog).toHaveCount(0);
  }
  await expect(me.row("pool")).toContainText("Not for all");
  expect(shop.sh("serin secret reveal shop/dev password --draft")).toBe("hunter3");
  expect(shop.sh("serin secret reveal shop/dev pool --draft")).toBe("8");
});

test("a publish and a rollback that lock clients out can be forced", async ({ shop, me }) => {
  await keylessClient(shop);
  shop.sh("echo s3cret | serin secret set shop/dev token");
  await me.signIn(shop.user("ada", "owner"), `${shop.path()}/history`);
  await me.button("Publish").click();
  await expectLockOut(me, "Publish");
  await me.force("Publish");
  await expect(me.main).toContainText("Release 2 is live");

  shop.sh(
    "serin unset shop/dev token; serin publish shop/dev; serin set shop/dev pool=9; serin publish shop/dev",
  );
  await expect.poll(shop.client("web-1b")).toContain("pool=9");
  await shop.listed("dev", "web-1b");
  await expect(me.main).toContainText("Release 4 is live");
  await me.button("Restore: #2").click();
  await expectLockOut(me, "Roll back");
  await me.force("Roll back");
  await expect(me.main).toContainText("Release 5 is live");
});

test("so can rules and a promotion", async ({ shop, me }) => {
  await keylessClient(shop);
  shop.client("web-12");
  await shop.listed("dev", "web-12");
  shop.sh(`serin branch create shop/dev@gray; echo s3cret | serin secret set shop/dev@gray token
    serin publish shop/dev@gray`);
  await me.signIn(shop.user("ada", "owner"), `${shop.path()}/branches/gray/gray`);
  await me.button("Edit the rules").click();
  await me.dialog.getByRole("textbox", { name: "Client ids" }).fill("web-12");
  await me.page.keyboard.press("Enter");
  await expectLockOut(me, "Set the rules");
  await me.force("Set the rules");
  await expect(me.main).toContainText("for: client id web-12");

  await me.button("Promote").click();
  await expectLockOut(me, "Promote");
  await me.force("Promote");
  await expect(me.main).toContainText("Release 2 is live");
});

test("partial releases that an upgrade left are shown, and ended", async ({ shop, me }) => {
  // Only an upgrade writes this row.
  shop.sh(`psql "$SERIN_DATABASE_URL" --no-psqlrc --command "INSERT INTO partial_releases
    SELECT d.id, e.id, a.id FROM apps a JOIN namespace_definitions d ON d.app_id = a.id, environments e
    WHERE a.name = 'shop' AND e.name = 'dev'"
    serin secret mark shop/dev password`);
  await expect.poll(await keylessClient(shop)).toBe("pool=8\n");
  await me.signIn(shop.user("ada", "owner"), `${shop.path()}/secrets`);
  await expect(me.main).toContainText("get this namespace minus its secrets");
  await me.inspect("secrets");

  await me.button("Refuse them instead: application").click();
  await expectLockOut(me, "Refuse them");
  await me.force("Refuse them");
  await expect(me.main).not.toContainText("minus its secrets");
  expect(shop.sh("serin secret list shop/dev")).not.toContain("Without a key");
});
