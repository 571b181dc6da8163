// What the console says when a change may not reach its clients.
import { expect, test, type Shop } from "./fixtures";

function sql(shop: Shop, statement: string): void {
  shop.sh(
    '"$(pg_config --bindir)/psql" "$SERIN_DATABASE_URL" -v ON_ERROR_STOP=1 -c "$1"',
    statement,
  );
}

test("a config replica that cannot follow is named until it can", async ({ shop, me }) => {
  await me.signIn(shop.user("ada", "viewer"), shop.path());
  const notice = me.page.getByText("No change reaches the clients of these config replicas");

  sql(shop, "UPDATE schema_migrations SET oldest_replica = 9999");
  try {
    await expect(notice).toBeVisible({ timeout: 20_000 });
  } finally {
    sql(shop, "UPDATE schema_migrations SET oldest_replica = 0");
  }

  await expect(notice).toBeHidden({ timeout: 20_000 });
});

test("a restore shows until it is settled", async ({ shop, me }) => {
  shop.sh("serin set shop/dev pool=8; serin publish shop/dev");
  await expect.poll(shop.client("web-1")).toContain("pool=8");
  // The log goes back, as it does in a restore.
  shop.sh("serin key create shop/dev --mode observe");
  sql(shop, `DELETE FROM change_log WHERE key = '${shop.app}/default/application'`);
  sql(
    shop,
    "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE application_name = 'serin-config'",
  );
  await expect.poll(() => shop.sh("serin restore status")).toContain("replicas serve release 1");

  await me.signIn(shop.user("ada", "viewer"), shop.path());
  const notice = me.page.getByText("The database has been restored");
  try {
    await expect(notice).toBeVisible();
  } finally {
    shop.sh("serin restore keep");
  }
  await me.page.reload();
  await expect(me.main).toContainText("pool");
  await expect(notice).toBeHidden();
});

test("a client with trouble of its own shows as retrying", async ({ shop, me }) => {
  shop.sh("serin set shop/dev pool=8; serin publish shop/dev");
  shop.client("web-1", { check: ": {}; echo out of memory; exit 75" });
  await shop.listed("dev", "web-1");

  await me.signIn(shop.user("ada", "viewer"), `${shop.path()}/clients`);

  await expect(me.main.getByRole("row", { name: /web-1/ })).toContainText(
    /Retrying.*out of memory/s,
  );
});
