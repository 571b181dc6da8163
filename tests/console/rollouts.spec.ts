import { expect, test } from "./fixtures";

test.beforeEach(({ shop }) => {
  shop.sh("serin set shop/dev pool=8; serin publish shop/dev; serin branch create shop/dev");
});

test("a rollout that clients reject rolls back, and its retry succeeds", async ({ shop, me }) => {
  const clients = ["web-1", "web-2"].map((id) => shop.client(id));
  shop.sh("serin set shop/dev@gray pool=0; serin publish shop/dev@gray");
  await me.signIn(shop.user("ada", "releaser"), `${shop.path()}/clients`);
  await expect(me.row("Up to date")).toHaveCount(2);

  await me.follow("Rollouts");
  await me.do("Start a rollout", "Start", {
    "Steps \\(%\\)": "100%",
    "Seconds that each must be healthy": "1",
  });

  await expect(me.main).toContainText("Failed and rolled back");
  await expect(me.main.getByRole("list", { name: "Stages" }).getByRole("listitem")).toContainText([
    "Undone",
    "Failed",
    "Not started",
  ]);
  await expect(me.row("On the branch").getByRole("cell").nth(2)).toHaveText(/[12]/);
  await expect(me.main).toContainText("the pool is empty");
  for (const client of clients) expect(client()).toBe("pool=8\n");
  await me.inspect("rollout-failed");

  shop.sh("serin set shop/dev@gray pool=16; serin publish shop/dev@gray");
  await me.do("Retry", "Retry");
  await expect(me.main.getByRole("listitem")).toContainText([
    "Succeeded",
    "Succeeded",
    "Succeeded",
  ]);
  for (const client of clients) await expect.poll(client).toBe("pool=16\n");
  await me.follow("Rollouts");
  await expect(me.row("Succeeded")).toHaveCount(1);
  await me.inspect("rollouts");
});

test("a rollout shows its own gates, and the clients that it does not count", async ({
  shop,
  me,
}) => {
  const key = shop.sh("serin key create shop/dev --mode observe");
  shop.client("web-1", { key });
  shop.client("web-2");
  for (const id of ["web-1", "web-2"]) await shop.listed("dev", id);
  shop.sh(
    `serin endpoint create shop-metrics "$SERIN_PORTAL_URL"
    serin gate create shop errors --prometheus shop-metrics --query 'sum(errors)' --max 0.01 --force
    serin set shop/dev@gray pool=16; serin publish shop/dev@gray
    serin rollout start shop/dev@gray --steps 100 --bake 1h --gate errors
    serin gate update shop errors --max 99 --force`,
  );
  await me.signIn(shop.user("ada", "viewer"), `${shop.path()}/clients`);
  await me.follow("Rollouts");
  await me.row("Running").getByRole("link").first().click();

  const gates = me.main.getByRole("table", { name: "Gates, as they were at the start" });
  await expect(gates).toContainText("sum(errors)≤ 0.01");
  await expect(me.main).toContainText("they lack an access key or an app: 1");
  shop.sh("serin rollout abort shop/dev@gray");
});

test("a pipeline is approved, paused, resumed and aborted", async ({ shop, me }) => {
  const pipeline = `stages:
    - {refId: a, type: gray, name: Canaries, labels: [canary]}
    - {refId: b, type: approval, name: Sign-off, requisiteStageRefIds: [a]}
    - {refId: c, type: healthGate, name: Watch, bake: 1h, requisiteStageRefIds: [a]}
    - {refId: d, type: promote, requisiteStageRefIds: [b, c]}`;
  shop.sh(
    `serin set shop/dev@gray pool=16; serin publish shop/dev@gray; serin pipeline save shop - careful <<<"$1"`,
    pipeline,
  );
  const canary = shop.client("web-1", { label: "canary" });
  await me.signIn(shop.user("ada", "owner"), `${shop.path()}/branches/gray/gray`);
  await expect(me.main).toContainText("of 1 live clients");

  await me.button("Start a rollout").click();
  await me.dialog.getByLabel("Plan").selectOption("careful");
  await me.inspect("start-rollout");
  await me.send("Start");
  await expect.poll(canary).toBe("pool=16\n");
  await expect(me.main).toContainText(/Healthy for [1-9]/);
  await me.inspect("rollout");

  await me.do("Approve", "Approve", { Comment: "Looks fine" });
  await expect(me.main.getByRole("listitem").filter({ hasText: "Sign-off" })).toContainText(
    "Succeeded",
  );
  await me.do("Pause", "Pause");
  await me.do("Resume", "Resume");
  await me.do("Abort", "Abort");
  await expect(me.main).toContainText("Aborted and rolled back");
  await expect.poll(canary).toBe("pool=8\n");
});
