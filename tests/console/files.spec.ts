import { expect, test, type Shop } from "./fixtures";

const FILE = "shop/dev/default/app.yml";
const TEXT = "db:\n  host: db-1 # the primary\n  password: made-up\ntimeout: 30";

function publishFile(shop: Shop): string {
  shop.sh(
    `serin namespace create shop app.yml
    echo "$1" | serin import ${FILE} -; serin publish ${FILE}`,
    TEXT,
  );
  return shop.path("dev", "app.yml");
}

test("a YAML file's keys are edited, and made secret, in a table", async ({ shop, me }) => {
  await me.signIn(shop.user("ada", "owner"), publishFile(shop));
  await me.follow("Table");
  await me.row("db.host").getByRole("button", { name: "Edit" }).click();
  await me.send("Save", { Value: "db-2" });
  await expect(me.row("db.host")).toContainText("Changed, unpublished");
  await expect(me.main).toContainText("Unpublished changes: 1");
  expect(shop.sh(`serin export ${FILE}`)).toBe(TEXT.replace("db-1", "db-2"));
  await me.inspect("file-table");

  await me.follow("Secrets");
  await me.do("Make secret", "Make secret now", { Key: "db.password" });
  await me.follow("Table");
  await expect(me.row("db.password")).toContainText("<secret hidden>");

  shop.sh(`serin set ${FILE} db.password=another`);
  await expect(me.main).toContainText("Unpublished changes: 2");
  await me.button("Publish").click();
  await expect(me.dialog).toContainText("+  host: db-2");
  await expect(me.dialog).toContainText("These secrets differ: db.password");
  await expect(me.dialog).not.toContainText("another");
});

test("a branch that holds the whole file says so, and is split", async ({ shop, me }) => {
  const path = publishFile(shop);
  shop.sh(`serin branch create ${FILE} old
    serin export ${FILE} | sed s/30/5/ | serin import ${FILE}@old - --whole-file
    serin publish ${FILE}@old; serin set ${FILE} db.host=db-2; serin publish ${FILE}`);

  await me.signIn(shop.user("ada", "owner"), `${path}/branches/old/table`);
  await expect(me.main).toContainText("This holds the whole file");
  await me.do("Split into keys", "Split into keys");

  await expect(me.row("db.host")).toContainText("db-2");
  await expect(me.row("timeout")).toContainText("5");
  await expect(me.main).not.toContainText("This holds the whole file");
});

test("one key of a file is copied from another environment", async ({ shop, me }) => {
  publishFile(shop);
  const prod = FILE.replace("dev", "prod");
  shop.sh(`serin set ${prod} timeout=1 db.host=prod-db; serin publish ${prod}`);

  await me.signIn(shop.user("ada", "owner"), `${shop.path("prod", "app.yml")}/compare`);
  await me.row("timeout").getByRole("button", { name: "Copy here" }).click();
  await me.send("Copy");

  expect(shop.sh(`serin export ${prod}`)).toBe("timeout: 30\ndb:\n  host: prod-db");
});
