import { expect, test, type Visitor } from "./fixtures";

/** Lets the next call of `method` reach the server, and loses its answer. */
async function loseAnswer(me: Visitor, method: string): Promise<void> {
  await me.page.route(
    `**/${method}`,
    async (route) => {
      await route.fetch();
      await route.abort();
    },
    { times: 1 },
  );
}

test("a write whose answer is lost is made once, though it is sent again", async ({ shop, me }) => {
  await me.signIn(shop.user("ada", "owner", "revealer"), `/apps/${shop.app}/envs/dev/keys`);
  await loseAnswer(me, "CreateAccessKey");
  await me.button("New key").click();
  await me.send("Create");
  await expect(me.dialog.getByRole("alert")).toBeVisible();

  await me.send("Create");

  await expect(me.dialog).toContainText("the answer with its secret was lost");
  expect(JSON.parse(shop.sh("serin key list shop/dev --json"))).toHaveLength(1);
});

test("a typed reason is kept where no request is needed", async ({ shop, me }) => {
  shop.sh("serin set shop/dev pool=8; serin publish shop/dev; serin branch create shop/dev trial");
  await me.signIn(shop.user("ada", "owner"), `${shop.path()}/branches/trial/gray`);

  await me.do("Edit the rules", "Set the rules", { Percentage: "5", Reason: "A small start" });

  expect(shop.sh("serin audit list shop --json")).toContain('"message":"A small start"');
});
