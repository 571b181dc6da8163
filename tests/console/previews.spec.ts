import { expect, test, type Visitor } from "./fixtures";

/** The rows of the open dialog's diff, below its heading. */
const changesIn = (me: Visitor) =>
  me.dialog.getByRole("table", { name: "Changes" }).locator("tbody tr");

test("a cluster's first publish and promotion show the keys that its clients lose", async ({
  shop,
  me,
}) => {
  shop.sh(`serin set shop/dev timeout=30 pool=8; serin publish shop/dev
    serin cluster create shop/dev/eu; serin set shop/dev/eu timeout=10
    serin branch create shop/dev/eu trial; serin set shop/dev/eu@trial timeout=5
    serin publish shop/dev/eu@trial`);
  const eu = shop.path().replace("default", "eu");
  const from = `From ${shop.app}/dev #1`;

  await me.signIn(shop.user("ada", "owner"), eu);
  await expect(me.main).toContainText("Unpublished changes: 1");
  await expect(me.row("pool")).toContainText(from);
  await me.button("Publish").click();
  await expect(changesIn(me)).toHaveText([`timeout30${from}10`, `pool8${from}not set`]);
  await me.inspect("first-publish");

  await me.go(`${eu}/branches/trial/gray`);
  await me.button("Promote").click();
  await expect(changesIn(me)).toHaveText([`timeout30${from}5`, `pool8${from}not set`]);
});

test("a promotion lists every key if the parent was never published", async ({ shop, me }) => {
  shop.sh(`serin branch create shop/dev trial
    serin set shop/dev@trial a=1 b=2; serin publish shop/dev@trial
    serin set shop/dev@trial c=3; serin publish shop/dev@trial`);

  await me.signIn(shop.user("ada", "owner"), `${shop.path()}/branches/trial/gray`);
  await me.button("Promote").click();

  await expect(changesIn(me)).toHaveText(["anot set1", "bnot set2", "cnot set3"]);
});

test("an override's dialogs show the owner's values", async ({ shop, me }) => {
  shop.sh(`serin app create shop-owner; serin namespace create shop-owner shop.common --public
    serin set shop-owner/dev/default/shop.common pool=8 host=db
    serin publish shop-owner/dev/default/shop.common
    serin namespace override shop/dev/default/shop.common`);
  const common = `${shop.app}.common`;
  const from = `From ${shop.app}-owner/dev/default/${common} #1`;

  await me.signIn(shop.user("ada", "owner"), shop.path("dev", common));
  await me.do("Override: pool", "Save", { Value: "2" });
  await me.button("Publish").click();
  await expect(changesIn(me)).toHaveText([`pool8${from}2`]);
  await me.send("Publish");
  await expect(me.main).toContainText("Release 1 is live");

  await me.button("Delete: pool").click();
  await expect(me.dialog).toContainText("Clients get the public namespace's value");
  await me.send("Delete");
  await expect(me.row("pool")).toContainText("Changed, unpublished");
  await me.button("Publish").click();
  await expect(changesIn(me)).toHaveText([`pool28${from}`]);
  await me.send("Publish");
  await expect(me.main).toContainText("Release 2 is live");
  await expect(me.row("pool")).toContainText(from);
});
