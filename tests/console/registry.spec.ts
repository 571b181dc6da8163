import { expect, test } from "./fixtures";

test("an instance's weight and metadata are edited, and it is drained", async ({ shop, me }) => {
  shop.sh("for n in 7 8; do serin instance add shop/dev 10.0.0.$n:8080 --metadata zone=a; done");
  const instance = () =>
    JSON.parse(shop.sh("serin instance show shop/dev 10.0.0.7:8080 --json")) as Record<
      string,
      unknown
    >;
  await me.signIn(shop.user("ada", "releaser"), "/envs");
  await expect(me.row(shop.app)).toContainText("2 of 2 healthy");
  await me.inspect("services");
  await me.follow(shop.app);

  await me.button("Edit: 10.0.0.7:8080").click();
  await me.send("Save", { Weight: "2.5", Metadata: "zone=a\nversion" });
  await expect(me.dialog).toContainText("Line 2 must be KEY=VALUE");
  await me.send("Save", { Metadata: "zone=a\n\n version = v2 " });
  await expect(me.row("10.0.0.7")).toContainText("version=v2 *");
  expect(instance()).toMatchObject({
    weight: 2.5,
    metadata: { zone: "a", version: "v2" },
    overlay: { metadata: { version: "v2" } },
  });

  await me.do("Drain: 10.0.0.7:8080", "Drain");
  await me.do("Edit the service", "Save", {
    Metadata: "team=checkout",
    "Protection threshold": "0.5",
  });
  await expect(me.row("10.0.0.7")).toContainText("Drained");
  await expect(me.main).toContainText("team=checkout");
  expect(instance()).toMatchObject({ enabled: false });
  await me.inspect("service");

  await me.do("Undrain: 10.0.0.7:8080", "Undrain");
  expect(instance()).toMatchObject({ enabled: true, weight: 2.5 });
});

test("a host name and port 0 are drained in a service whose name a URL must escape", async ({
  shop,
  me,
}) => {
  const id = `${shop.app}:Demo$1@eu#a?b`;
  shop.sh(`serin service create "$1/dev" --app shop`, id);
  shop.sh(`serin instance add "$1/dev" Web_1.local:0`, id);
  await me.signIn(shop.user("ada", "releaser"), "/envs");
  await me.follow(id);

  await me.do("Drain: Web_1.local:0", "Drain");
  await expect(me.row("Web_1.local:0")).toContainText("Drained");
});
