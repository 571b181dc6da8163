import { readFileSync } from "node:fs";

import { expect, test, type Visitor } from "./fixtures";

const editorOf = (me: Visitor) => me.page.getByRole("textbox", { name: "The draft as text" });

test.beforeEach(({ shop }) => {
  shop.sh("serin set shop/dev pool=8 mode=fast region=eu timeout=30; serin publish shop/dev");
});

test("a colleague's edit of the same key is a conflict, and of another key is none", async ({
  shop,
  me,
}) => {
  await me.signIn(shop.user("ada", "owner"), shop.path());
  await me.button("Edit: pool").click();
  shop.sh("serin set shop/dev timeout=5");
  await me.send("Save", { Value: "16" });
  await expect(me.row("pool")).toContainText("16");

  await me.button("Edit: pool").click();
  shop.sh("serin set shop/dev pool=99");
  await me.send("Save", { Value: "32" });
  await expect(me.dialog).toContainText("the draft now has “99”");
  await expect(me.dialog.getByLabel("Value")).toHaveValue("32");
  await me.inspect("key-conflict");
  await me.send("Save");
  await expect(me.row("pool")).toContainText("32");
  await expect(me.row("timeout")).toContainText("5");
});

test("text is merged with a colleague's, and outlasts leaving the page and the session", async ({
  shop,
  me,
}) => {
  const user = shop.user("ada", "editor");
  await me.signIn(user, `${shop.path()}/text`);
  await editorOf(me).fill(shop.sh("serin export shop/dev | sed s/8/16/") + "\n");
  await me.follow("History");
  await me.follow("Text");
  shop.sh("serin set shop/dev pool=99 timeout=5; serin token revoke console --user $1", user);
  await me.send("Sign in", { Password: "correct horse battery" });

  await me.button("Save to the draft").click();
  await expect(me.main).toContainText("Conflict: somebody saved");
  await expect(editorOf(me)).toContainText(/<<<<<<< yours.*16.*99.*>>>>>>> theirs.*timeout ?= ?5/);
  await expect(me.button("Save to the draft")).toBeDisabled();
  await me.inspect("text-conflict");

  await editorOf(me).fill("pool=16\ntimeout=5\n");
  await me.button("Save to the draft").click();
  await expect.poll(() => shop.sh("serin export shop/dev | tr -d ' '")).toBe("pool=16\ntimeout=5");
});

test("publishing ships the diff that was shown, or nothing", async ({ shop, me }) => {
  shop.sh("serin set shop/dev pool=16");
  await me.signIn(shop.user("ada", "releaser"), shop.path());
  await me.button("Publish").click();
  await expect(me.dialog.getByRole("row")).toHaveCount(2);
  shop.sh("serin set shop/dev mode=reckless");

  await me.send("Publish", { Reason: "Typed once" });
  await expect(me.dialog).toContainText("nothing was published");
  await expect(me.dialog).toContainText("reckless");
  expect(shop.sh("serin get shop/dev pool")).toBe("8");

  await me.send("Publish");
  await expect(me.main).toContainText("Release 2 is live");
  expect(shop.sh("serin history shop/dev")).toContain("Typed once");
});

test("syntax and schema errors are shown in place", async ({ shop, me }) => {
  shop.sh(`serin namespace create shop db.yaml; serin set shop/dev pool=0
    serin schema set shop application - <<<'properties: {pool: {minimum: 1}}'
    serin schema set shop db.yaml - <<<'properties: {db: {properties: {port: {type: integer}}}}'`);
  await me.signIn(shop.user("ada", "editor"), shop.path());
  await expect(me.row("pool")).toContainText("minimum: 1");

  await me.follow("db.yaml");
  await editorOf(me).fill("db:\n  host: a\n  port: *nowhere\n");
  await expect(me.page.locator(".cm-lintRange-error").last()).toContainText("nowhere");
  await expect(me.main.getByRole("alert")).toContainText("line 3");

  await editorOf(me).fill("# The main database\ndb:\n  port: high\n  host: a\n");
  await me.button("Save to the draft").click();
  await expect(me.main.getByRole("alert")).toContainText('db.port → type: "integer"');
  await expect(
    me.page.locator(".cm-line", { has: me.page.locator(".cm-lintRange-error") }),
  ).toHaveText("  port: high");
  await me.inspect("text");
});

test("a file is imported as it was saved, and exported", async ({ shop, me }) => {
  await me.signIn(shop.user("ada", "editor"), shop.path());
  const choose = (name: string, buffer: Buffer) =>
    me.dialog.locator("input[type=file]").setInputFiles({ name, mimeType: "text/plain", buffer });
  await me.button("Import").click();
  await choose("app.yaml", Buffer.from("a: 1"));
  await expect(me.dialog).toContainText("would misread app.yaml");
  await choose("app.properties", Buffer.from("greeting=gr\xFC\xDF\r\npool=9\r\n", "latin1"));
  await expect(me.dialog).toContainText("The file is not UTF-8");
  await me.dialog.getByLabel("Encoding").selectOption("windows-1252");
  await expect(me.dialog).toContainText("1: greeting");
  await me.inspect("import");
  await me.send("Import");
  await expect(me.row("greeting")).toContainText("grüß");

  const download = me.page.waitForEvent("download");
  await me.button("Export").click();
  expect(readFileSync(await (await download).path(), "utf8").trim()).toBe(
    shop.sh("serin export shop/dev"),
  );
});

test("inherited values name their origin, and a key is copied from another environment", async ({
  shop,
  me,
}) => {
  shop.sh(`serin cluster create shop/dev eu; serin app create shop-base; serin namespace create shop-base shop.common --public
    serin set shop-base/dev/default/shop.common host=shared; serin publish shop-base/dev/default/shop.common
    serin set shop/prod pool=64 mode=fast; serin publish shop/prod`);
  await me.signIn(shop.user("ada", "owner"), shop.path());
  await me.page.getByLabel("Cluster").selectOption("eu");
  await expect(me.row("pool")).toContainText(`From ${shop.app}/dev #1`);

  await me.button("Add: Namespace").click();
  await me.dialog.getByText("Override a public one").click();
  await me.dialog.getByLabel("Public namespace").selectOption(`${shop.app}.common`);
  await me.send("Create");
  await expect(me.row("host")).toContainText(`From ${shop.app}-base/dev`);

  await me.go(`${shop.path("prod")}/compare`);
  await expect(me.main.getByRole("row", { name: "pool 64 8" })).toBeVisible();
  await expect(me.row("mode")).toHaveCount(0);
  await me.inspect("compare");
  await me.do("Copy here: timeout", "Copy");
  await me.follow("Table");
  await expect(me.row("timeout")).toContainText("New, unpublished");
});

test("a secret is hidden, kept through an edit, and revealed only with the role", async ({
  shop,
  me,
}) => {
  await me.signIn(shop.user("ada", "editor", "revealer"), shop.path());
  await me.button("Add a key").click();
  await me.dialog.getByLabel("Secret").check();
  await me.send("Make secret now, and save", { Key: "password", Value: "hunter2" });
  await me.do("Edit: password", "Save", { Comment: "Rotated yearly" });
  await expect(me.row("Rotated yearly")).toContainText("<secret hidden>");
  expect(shop.sh("serin secret reveal shop/dev password --draft")).toContain("hunter2");

  await me.button("Edit: password").click();
  shop.sh("echo theirs | serin secret set shop/dev password");
  await me.send("Save", { Value: "hunter3" });
  await expect(me.dialog).toContainText("this secret may have too");
  await me.send("Save");

  await me.button("Reveal: password").click();
  await me.send("Reveal", { Reason: "Incident" });
  await expect(me.dialog).toContainText("hunter3");
  expect(shop.sh("serin audit list shop --kind reveal")).toContain("Incident");
});

test("of 5,000 keys, only those in view are in the page", async ({ shop, me }) => {
  shop.sh(`seq 5000 | sed 's/.*/key.&=value-&/' | serin import shop/dev -`);
  await me.signIn(shop.user("ada", "owner"), shop.path());
  await expect(me.row("value-1").first()).toBeVisible();

  await me.main.getByRole("group", { name: "Keys" }).press("End");
  await expect(me.row("value-5000")).toBeVisible();
  expect(await me.main.getByRole("row").count()).toBeLessThan(50);

  await me.page.getByLabel("Filter keys and values").fill("KEY.4321");
  await expect(me.main.getByRole("row")).toHaveCount(2);
  await me.do("Edit: key.4321", "Save", { Value: "changed" });
  await expect(me.row("key.4321")).toContainText("changed");
});

test("a change is made and published by keyboard alone", async ({ shop, me }) => {
  await me.signIn(shop.user("ada", "owner"), shop.path());
  const { keyboard } = me.page;
  const tabTo = async (name: string) => {
    await expect(me.button(name)).toBeEnabled();
    for (
      let i = 0;
      i < 80 && !(await me.button(name).evaluate((button) => button === document.activeElement));
      i++
    )
      await keyboard.press("Tab");
    await keyboard.press("Enter");
  };

  await tabTo("Edit: pool");
  await expect(me.dialog.getByLabel("Value")).toBeFocused();
  await keyboard.press("ControlOrMeta+a");
  await keyboard.type("16");
  await tabTo("Save");
  await expect(me.button("Edit: pool")).toBeFocused();
  await tabTo("Publish");
  await me.dialog.getByLabel("Reason").press("Enter");

  await expect.poll(() => shop.sh("serin get shop/dev pool")).toBe("16");
});
