import { expect, test } from "./fixtures";

test.beforeEach(({ shop }) => {
  shop.sh(
    "serin set shop/prod pool=8; serin publish shop/prod; serin env update prod --required-approvals 1",
  );
});

test.afterEach(({ shop }) => {
  shop.sh("serin env update prod --required-approvals 0");
});

test("a second user approves a change to production, and its author cannot", async ({
  shop,
  me,
  colleague,
}) => {
  const key = shop.sh("serin key create shop/prod --json | jq -r .secret");
  const client = shop.client("web-1", { env: "prod", key });
  await me.signIn(shop.user("ada", "owner"), shop.path());
  await expect(me.main).not.toContainText("Production");
  await me.page.getByLabel("Environment").selectOption("prod");
  await expect(me.main).toContainText("Production: prod");
  await me.do("Edit: pool", "Save", { Value: "16" });
  await me.button("Publish").click();
  await expect(me.dialog.getByRole("row", { name: "pool 8 16" })).toBeVisible();
  await me.inspect("publish");
  await me.send("Request approval", { Reason: "More load" });
  await expect(me.main).toContainText("0 of 1 approvals");
  await expect(me.button("Approve")).toHaveAccessibleDescription(/You are an author/);
  await expect(me.button("Approve")).toBeDisabled();

  await colleague.signIn(shop.user("grace", "releaser"), "/requests");
  await expect(colleague.row("More load")).toBeVisible();
  await colleague.inspect("requests");
  await colleague.row("More load").getByRole("link").click();
  await expect(colleague.main.getByRole("row", { name: "pool 8 16" })).toBeVisible();
  await colleague.inspect("request");
  await expect.poll(client).toBe("pool=8\n");
  await colleague.do("Approve", "Approve");

  await expect.poll(client).toBe("pool=16\n");
  await expect(me.main).toContainText("Applied");

  // Going back waits for nobody.
  await me.go(`${shop.path("prod")}/history`);
  await me.do("Roll back", "Roll back");
  await expect.poll(client).toBe("pool=8\n");
});

test("an emergency goes out at once, and stands out in the audit trail", async ({ shop, me }) => {
  shop.sh("serin set shop/prod pool=64");
  await me.signIn(shop.user("ada", "owner", "responder"), shop.path("prod"));
  await me.button("Publish").click();
  await me.dialog.getByText("Schedule, or emergency").click();
  await me.dialog.getByLabel("Emergency: skip").check();
  await me.send("Publish", { Reason: "Checkout is down" });
  await expect(me.main).toContainText("Release 2 is live");

  await me.go("/audit");
  await expect(me.row("Checkout is down")).toContainText("Emergency");
  await me.inspect("audit");
  await me.page.getByLabel("Resource").fill(`${shop.app}/prod`);
  await me.page.getByLabel("Kind").selectOption("Emergency");
  await me.button("Search").click();
  await expect(me.main.getByRole("row")).toHaveCount(2);
  await me.row("Checkout is down").getByRole("link").click();
  await expect(me.main.getByRole("row", { name: "pool 8 64" })).toBeVisible();
  await me.inspect("audit-event");
});
