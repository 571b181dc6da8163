// Run by ConsoleTest in tests/e2e/workloads, which has deployed shop:1 to its cluster.
import { expect, test } from "./fixtures";

test("a canary is reweighed and retracted, and another is ratified", async ({ shop, me }) => {
  shop.sh("serin deploy shop/dev --canary --image shop:2 --wait");
  await me.signIn(shop.user("ada", "releaser"), `/apps/${shop.app}/envs/dev/workloads`);
  await expect(me.main).toContainText("Traffic: 90% stable, 10% canary");

  await me.do("Change the weight", "Save", { "The canary's share of the traffic \\(%\\)": "40" });
  await expect(me.main).toContainText("Traffic: 60% stable, 40% canary");
  await me.inspect("workloads");
  await me.do("Retract", "Retract");
  await expect(me.row("Canary")).toHaveCount(0);
  await expect(me.row("Stable")).toContainText(`${shop.app}:1`);

  shop.sh("serin deploy shop/dev --canary --image shop:3 --wait");
  await me.do("Ratify", "Ratify");
  await expect(me.row("Stable")).toContainText(`${shop.app}:3`);
});
