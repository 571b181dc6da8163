import { expect, test } from "./fixtures";

test("the whole gray story reaches live clients, and is rolled back", async ({ shop, me }) => {
  await me.signIn(shop.user("ada", "owner"));
  await me.page.getByLabel("Search").fill(shop.app);
  await me.follow(shop.app);
  await expect(me.main).toContainText("There are no keys yet");
  await me.do("Add a key", "Save", { Key: "timeout", Value: "30", Comment: "Seconds" });
  await me.do("Add a key", "Save", { Key: "legacy", Value: "on" });
  await expect(me.row("timeout")).toContainText("New, unpublished");
  await me.do("Publish", "Publish", { Reason: "First release" });
  await expect(me.main).toContainText("Release 1 is live");
  const canary = shop.client("web-1", { label: "canary" });
  const others = [shop.client("web-2"), shop.client("web-3")];

  await me.follow("Gray");
  await me.do("New branch", "Create");
  await expect(me.row("timeout")).toContainText("From Main #1");
  await me.do("Override: timeout", "Save", { Value: "5" });
  await me.do("Delete: legacy", "Delete");
  await me.do("Publish", "Publish");
  await expect(me.row("legacy")).toContainText("Deleted on this branch");
  await me.inspect("branch-keys");

  await me.follow("Gray");
  await me.button("Edit the rules").click();
  await me.dialog.getByLabel("Percentage").fill("100");
  await expect(me.dialog).toContainText("pick 3 of 3 live clients");
  await me.dialog.getByLabel("Percentage").fill("");
  await me.dialog.getByRole("textbox", { name: "Labels" }).fill("canary");
  await me.page.keyboard.press("Enter");
  await expect(me.dialog).toContainText("pick 1 of 3 live clients");
  await me.inspect("rules");
  expect(canary()).toContain("timeout=30");
  await me.send("Set the rules");
  await expect.poll(canary).toBe("timeout=5\n");
  for (const other of others) expect(other()).toContain("timeout=30");
  await expect(me.main).toContainText("for: label canary");
  await me.inspect("gray");

  await me.page.getByLabel("Branch", { exact: true }).selectOption("Main");
  await expect(me.main).toContainText("Some clients are on @gray");
  await me.follow("Clients");
  await expect(me.main.getByRole("img", { name: "#1 + @gray #1 · Clients: 1" })).toBeVisible();
  await expect(me.main.getByRole("img", { name: "#1 · Clients: 2" })).toBeVisible();

  await me.follow("Gray");
  await me.inspect("branches");
  await me.follow("@gray");
  await me.follow("Gray");
  await me.do("Promote", "Promote", { Reason: "It held" });
  for (const other of others) await expect.poll(other).toBe("timeout=5\n");

  // The page has left the branch once there is none to choose.
  await expect(me.page.getByLabel("Branch", { exact: true })).toHaveCount(0);
  await me.follow("History");
  await expect(me.row("It held")).toContainText("Live");
  await me.inspect("history");
  await me.button("Roll back").click();
  await expect(me.dialog.getByRole("row", { name: "timeout 5 30" })).toBeVisible();
  await me.inspect("rollback");
  await me.send("Roll back");
  for (const client of [canary, ...others]) await expect.poll(client).toContain("timeout=30");

  await me.main.getByLabel("From").selectOption("#1");
  await expect(me.main).toContainText("No differences.");
  await me.main.getByLabel("To", { exact: true }).selectOption("#2");
  await me.page.reload();
  await expect(me.main.getByRole("row", { name: "timeout 30 5" })).toBeVisible();
});

test("an abandoned branch's clients return, and rejections come first", async ({ shop, me }) => {
  shop.sh("serin set shop/dev pool=8; serin publish shop/dev; serin branch create shop/dev trial");
  const clients = ["web-1", "web-2", "web-3"].map((id) => shop.client(id));
  for (const client of clients) await expect.poll(client).toBe("pool=8\n");
  shop.sh(
    "serin set shop/dev@trial pool=0; serin publish shop/dev@trial; serin branch rules shop/dev@trial --client-id web-3",
  );

  await me.signIn(shop.user("ada", "releaser"), `${shop.path()}/clients`);
  await expect(me.main.getByRole("row").nth(1)).toContainText(
    /web-3.*Rejected.*the pool is empty/s,
  );
  await expect(me.main.getByRole("img", { name: "Clients:" }).first()).toHaveAccessibleName(
    /@trial.*Rejected by 1/,
  );
  await me.inspect("clients");

  await me.go(`${shop.path()}/branches/trial/gray`);
  await me.do("Abandon", "Abandon");
  await expect(me.page.getByLabel("Branch", { exact: true })).toHaveCount(0);
  await me.follow("Clients");
  await expect(me.row("Up to date")).toHaveCount(3);
});
