import { expect, test, type Visitor } from "./fixtures";

/** Types key by key, since that is how an input comes to drop or change some. */
async function expectRefused(me: Visitor, label: string, text: string, submit: string) {
  const input = me.dialog.getByRole("textbox", { name: label });
  await input.fill("");
  await input.pressSequentially(text);
  await me.send(submit);
  await expect(input).toHaveValue(text);
  await expect(me.dialog, text).toContainText(/Enter a (whole )?number|in steps of 0.01/);
}

test("a percentage that is out of range, too fine or no number is refused", async ({
  shop,
  me,
}) => {
  shop.sh("serin branch create shop/dev@gray; serin branch rules shop/dev@gray --percent 5");
  await me.signIn(shop.user("ada", "owner"), `${shop.path()}/branches/gray/gray`);
  await me.button("Edit the rules").click();
  await expectRefused(me, "Percentage", "150", "Set the rules");
  await me.inspect("rules-refused");
  for (const text of ["-5", "1o", "1,000", "0.125"])
    await expectRefused(me, "Percentage", text, "Set the rules");
  expect(JSON.parse(shop.sh("serin branch show shop/dev@gray --json"))).toMatchObject({
    rules: [{ percent: 5 }],
  });

  await me.send("Set the rules", { Percentage: "1,5" });
  await expect(me.main).toContainText("for: 1.5%");
});

test("other numbers are taken as they were typed, or refused", async ({ shop, me }) => {
  shop.sh("serin instance add shop/dev 10.0.0.7:80");
  await me.signIn(
    shop.user("root", "administrator"),
    `/envs/dev/tenants/public/groups/DEFAULT_GROUP/services/${shop.app}`,
  );
  await me.button("Edit: 10.0.0.7:80").click();
  for (const text of ["10001", "1x0"]) await expectRefused(me, "Weight", text, "Save");
  await me.dialog.getByRole("textbox", { name: "Weight" }).fill("");
  await me.dialog.getByRole("textbox", { name: "Weight" }).pressSequentially("1,5");
  await me.send("Save");
  await expect(me.row("10.0.0.7")).toContainText("1.5 *");

  await me.go("/admin/environments");
  await me.button("Edit: prod").click();
  for (const text of ["11", "0.5"]) await expectRefused(me, "Required approvals", text, "Save");
  await me.send("Save", { "Required approvals": "" });
  await expect(me.dialog.locator("input:invalid")).toHaveAttribute("name", "approvals");
});
