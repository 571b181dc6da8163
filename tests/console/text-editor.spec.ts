// Nothing here pauses between typing and saving, and the editor is then compared with the draft.
import { expect, test, type Shop, type Visitor } from "./fixtures";

const FILE = "shop/dev/default/notes.txt";

const editorOf = (me: Visitor) => me.page.getByRole("textbox", { name: "The draft as text" });
const shownIn = async (me: Visitor) =>
  (await editorOf(me).locator(".cm-line").allTextContents()).join("\n");
// The dot keeps the last line end from being trimmed.
const draftOf = (shop: Shop, target = FILE) =>
  shop.sh(`serin export ${target}; echo .`).slice(0, -1);
const store = (shop: Shop, text: string) =>
  shop.sh(`printf %s "$1" | serin import ${FILE} -`, text);

async function open(shop: Shop, me: Visitor, text: string): Promise<void> {
  shop.sh("serin namespace create shop notes.txt");
  store(shop, text);
  await me.signIn(shop.user("ada", "editor"), shop.path("dev", "notes.txt"));
  await expect(editorOf(me)).toHaveAttribute("contenteditable", "true");
  await expect(me.button("Import")).toBeEnabled();
}

/** Presses the keys, and types the text. */
async function type(me: Visitor, keys: string[], text: string): Promise<void> {
  await editorOf(me).focus();
  for (const key of keys) await me.page.keyboard.press(key);
  await me.page.keyboard.type(text);
}

const pressSave = (me: Visitor) => me.button("Save to the draft").dispatchEvent("click");

async function save(me: Visitor): Promise<void> {
  await pressSave(me);
  await expect(me.main).not.toContainText("Not saved");
}

/** Keeps back the answer to the next save. Returns, once there is one, how to let it through. */
async function saveSlowly(me: Visitor): Promise<() => void> {
  const held = new Promise<() => void>((resolve) => {
    void me.page
      .route("**/ImportDraft", async (route) => {
        if (route.request().postData()?.includes("validateOnly")) return route.continue();
        const response = await route.fetch();
        await new Promise<void>((release) => resolve(release));
        await route.fulfill({ response });
        await me.page.unroute("**/ImportDraft");
      })
      .then(() => pressSave(me));
  });
  return held;
}

test("text that is saved at once stays in the editor, and in the next save", async ({
  shop,
  me,
}) => {
  shop.sh("serin set shop/dev first=0");
  await me.signIn(shop.user("ada", "editor"), `${shop.path()}/text`);
  await expect(me.button("Import")).toBeEnabled();
  for (let round = 1; round <= 8; round++) {
    // The server spaces a line its own way, so the saved text differs from the typed one.
    await type(me, ["ControlOrMeta+End"], `key${round}:${round}`);
    await save(me);
    expect(await shownIn(me)).toBe(draftOf(shop, "shop/dev"));
  }
  expect(draftOf(shop, "shop/dev").match(/^key\d ?= ?\d$/gm)).toHaveLength(8);
});

test("a file that is saved at once does too", async ({ shop, me }) => {
  await open(shop, me, "0");
  for (const digit of "12345678") {
    await type(me, ["ControlOrMeta+End"], digit);
    await save(me);
    await me.page.keyboard.press("End");
    expect(await shownIn(me)).toBe(draftOf(shop));
  }
  expect(draftOf(shop)).toBe("012345678");
});

test("undoing takes back only one's own typing, never a colleague's change", async ({
  shop,
  me,
}) => {
  await open(shop, me, "a\nb\nc\n");
  await type(me, ["ControlOrMeta+Home"], "mine ");
  store(shop, "a\nb\ntheirs\n");
  await pressSave(me);
  await expect.poll(() => shownIn(me)).toBe("mine a\nb\ntheirs\n");

  await type(me, ["ControlOrMeta+End"], "slip");
  await type(me, ["ControlOrMeta+z", "ControlOrMeta+z", "ControlOrMeta+z"], "");
  await save(me);
  expect(draftOf(shop)).toBe("mine a\nb\ntheirs\n");

  // Nor one that came while nothing was typed.
  store(shop, "later\n");
  await expect.poll(() => shownIn(me)).toBe("later\n");
  await type(me, ["ControlOrMeta+z", "ControlOrMeta+End"], "end");
  await save(me);
  expect(draftOf(shop)).toBe("later\nend");
});

test("typing straight after a merge keeps the colleague's change", async ({ shop, me }) => {
  await open(shop, me, "a\nb\nc\n");
  await type(me, ["ControlOrMeta+Home"], "1");
  store(shop, "a\nb\ntheirs\n");
  await me.page.keyboard.type("2");
  await pressSave(me);
  await me.main.getByText("Conflict: somebody saved").waitFor();
  await me.page.keyboard.type("3");
  await save(me);
  expect(draftOf(shop)).toBe("123a\nb\ntheirs\n");
  expect(await shownIn(me)).toBe(draftOf(shop));
});

test("what is typed while a save is under way is kept", async ({ shop, me }) => {
  await open(shop, me, "a\nb\nc\n");
  await type(me, ["ControlOrMeta+Home"], "1");
  let release = await saveSlowly(me);
  await me.page.keyboard.type("2");
  release();
  await expect(me.page.getByText("Saved to the draft.")).toBeVisible();
  expect([draftOf(shop), await shownIn(me)]).toEqual(["1a\nb\nc\n", "12a\nb\nc\n"]);

  store(shop, "1a\nb\ntheirs\n");
  release = await saveSlowly(me);
  await me.page.keyboard.type("3");
  release();
  await expect(me.main).toContainText("Conflict: somebody saved");
  await save(me);
  expect(draftOf(shop)).toBe("123a\nb\ntheirs\n");
});

test("typing can be dropped straight away", async ({ shop, me }) => {
  await open(shop, me, "a");
  await type(me, ["End"], "dropped");
  await me.button("Drop my typing").dispatchEvent("click");
  await type(me, ["End"], "b");
  await save(me);
  expect(draftOf(shop)).toBe("ab");
});

test("each line keeps its line end, through an edit and a merge", async ({ shop, me }) => {
  await open(shop, me, "a\r\nb\nc\rd\r\ne\n");
  await type(me, ["ControlOrMeta+Home", "End"], "1\nnew");
  await save(me);
  expect(draftOf(shop)).toBe("a1\r\nnew\r\nb\nc\rd\r\ne\n");

  await type(me, ["ControlOrMeta+Home", "ArrowDown", "Shift+ArrowDown", "Delete"], "");
  store(shop, "a1\r\nnew\r\nb\nc\rd\ntheirs\r\n");
  await pressSave(me);
  await expect(me.main).toContainText("Conflict: somebody saved");
  await save(me);
  expect(draftOf(shop)).toBe("a1\r\nb\nc\rd\ntheirs\r\n");
});

test("the lines of a key's value keep theirs too", async ({ shop, me }) => {
  shop.sh(`serin set shop/dev "banner=$1"`, "a\r\nb\nc");
  await me.signIn(shop.user("ada", "editor"), shop.path());
  await me.do("Edit: banner", "Save", { Value: "a\nb\nchanged" });
  shop.sh("serin publish shop/dev");
  expect(shop.sh("serin get shop/dev banner")).toBe("a\r\nb\nchanged");
});

test("a colleague's secret is not said to be merged, and a hidden one is not added to", async ({
  shop,
  me,
}) => {
  await open(shop, me, "first");
  shop.sh(`serin secret mark ${FILE}`);
  await me.page.reload();
  await expect(editorOf(me)).toContainText("<secret hidden>");
  await expect(me.button("Import")).toBeEnabled();

  await type(me, ["ControlOrMeta+End"], "more");
  await pressSave(me);
  await expect(me.main).toContainText("can only be kept or replaced as a whole");

  await type(me, ["ControlOrMeta+A"], "mine");
  store(shop, "theirs");
  await pressSave(me);
  await expect(me.main).toContainText("They may also have changed a secret");
  expect(shop.sh(`serin secret reveal ${FILE} --draft`)).toBe("theirs");
});
