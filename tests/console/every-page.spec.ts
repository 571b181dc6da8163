import { expect, test, type Shop } from "./fixtures";

/** Gives every page something to show, with `text` wherever a user can put some. Returns their paths. */
async function furnish(shop: Shop, text: string): Promise<string[]> {
  shop.sh(
    `serin app update shop --display-name "$1" --description "$1"
    serin set shop/dev pool=8 "value=$1" --comment "$1"; serin set shop/dev "\${1//=/}=key"; serin publish shop/dev -m "$1"
    serin set shop/dev pool=9 "value=$1 2"; serin publish shop/dev -m "$1"
    serin set shop/prod "value=$1"; serin publish shop/prod
    serin set shop/dev "value=$1 3"; serin publish shop/dev --at 1h -m "$1"
    serin secret mark shop/dev "unused\${1//=/}"
    serin namespace create shop page.txt; serin import shop/dev/default/page.txt - <<<"$1"; serin publish shop/dev/default/page.txt
    serin branch create shop/dev trial; serin set shop/dev@trial pool=0 "value=$1"; serin publish shop/dev@trial
    serin branch rules shop/dev@trial --label "$1"
    serin instance add shop/dev 10.0.0.7:80 --metadata "note=$1"
    serin key create shop/dev --mode observe --description "$1"
    serin branch create shop/dev rolling; serin set shop/dev@rolling pool=7; serin publish shop/dev@rolling
    jq -n --arg text "$1" '{stages: [{type: "approval", name: $text, instructions: $text}]}' | serin rollout start shop/dev@rolling --file -`,
    text,
  );
  shop.client(text.replaceAll("/", ""), { label: text, complaint: text });
  await expect.poll(() => shop.sh("serin clients shop/dev")).toContain("rejected");
  const request = shop.sh("serin request list shop --json | jq -r '.[0].name'");
  const [main, branch, dev] = [
    shop.path(),
    `${shop.path()}/branches/trial`,
    `/apps/${shop.app}/envs/dev`,
  ];
  return [
    ...["", "/text", "/gray", "/history", "/compare", "/clients", "/secrets"].map(
      (tab) => main + tab,
    ),
    ...["", "/gray"].map((tab) => branch + tab),
    ...["", "/history"].map((tab) => shop.path("dev", "page.txt") + tab),
    ...["/rollouts/1", "/keys", "/settings"].map((page) => dev + page),
    `/${request}`,
    "/requests",
    `/envs/dev/tenants/public/groups/DEFAULT_GROUP/services/${shop.app}`,
    `/apps?q=${shop.app}`,
  ];
}

test("markup shows as text everywhere", async ({ shop, me }) => {
  const markup = `<img src=x onerror=alert(1)><b class=injected>"'&amp;</b>`;
  const pages = await furnish(shop, markup);
  const event = shop.sh(
    `serin audit list shop/dev/default/application --json | jq -r 'map(select(.method | endswith("EditDraft")))[-1].id'`,
  );
  await me.signIn(shop.user("ada", "owner"));

  for (const page of [...pages, `/audit/${event}`, `/apps?q=onerror&keys=onerror`]) {
    await me.go(page);
    await expect(me.main, page).toContainText(markup.slice(0, 48));
    await expect(me.page.locator(".injected, img[src=x]"), page).toHaveCount(0);
  }
  await me.go(shop.path());
  await me.button("Publish").click();
  await expect(me.dialog).toContainText(markup);
  await expect(me.page.locator(".injected")).toHaveCount(0);
});

test("a viewer can change nothing, and is told why", async ({ shop, me }) => {
  const pages = await furnish(shop, "plain");
  const harmless = /^(Export|Look in keys and values too)$/;
  await me.signIn(shop.user("vera", "viewer"));
  const before = shop.sh("serin audit list shop --json");

  let refused = 0;
  for (const page of [...pages, `/apps/${shop.app}/envs/dev/rollouts`]) {
    await me.go(page);
    await expect(me.main.getByRole("heading", { level: 1 })).toBeVisible();
    await expect(me.page.locator("[aria-busy=true]")).toHaveCount(0);
    await expect(me.main.getByRole("alert"), page).toHaveCount(0);
    for (const button of await me.main.getByRole("button").filter({ hasNotText: harmless }).all()) {
      await expect(button, page).toHaveAccessibleDescription(/^This needs the \w+ role on /);
      await expect(button).toBeDisabled();
      await button.dispatchEvent("click");
      refused++;
    }
    await expect(me.dialog).toHaveCount(0);
  }
  expect(refused).toBeGreaterThan(60);

  await me.go(`${shop.path()}/text`);
  await expect(me.page.getByRole("textbox", { name: "The draft as text" })).toHaveAttribute(
    "aria-readonly",
    "true",
  );
  await me.button("Publish").focus();
  await expect(me.page.getByRole("tooltip")).toContainText("This needs the releaser role");
  await me.inspect("viewer");
  await me.go("/admin/users");
  await expect(me.main).toContainText("Only an administrator");
  expect(shop.sh("serin audit list shop --json")).toBe(before);

  // The server refuses too, whatever the page does.
  const publish = await me.page.request.post(
    `${process.env.SERIN_PORTAL_URL}/serin.v1.ReleaseService/Publish`,
    { headers: { "X-Serin-Console": "1" }, data: { name: shop.path().slice(1) } },
  );
  expect(publish.status()).toBe(403);
});

test("a page says what is missing, and that the portal cannot be reached", async ({ shop, me }) => {
  await me.signIn(shop.user("ada", "owner"), shop.path("dev", "missing"));
  await expect(me.main.getByRole("alert")).toContainText("not found");
  await me.inspect("error");
  await me.go("/nowhere");
  await expect(me.main).toContainText("There is no such page");

  await me.go(`/apps/${shop.app}/envs/dev/workloads`);
  await expect(me.main).toContainText("Nothing has been deployed");
  await me.page.context().setOffline(true);
  await expect(me.main.getByRole("alert")).toContainText("The portal cannot be reached");
  await me.page.context().setOffline(false);
  await expect(me.main.getByRole("alert")).toHaveCount(0);
});

test("the language and the theme are remembered", async ({ shop, me }) => {
  shop.sh(`serin set shop/prod db.pool=16 --comment 'Connections to the main database'
    serin set shop/prod checkout.timeout=30s checkout.retries=2 search.backend=opensearch feature.wishlist=false log.level=info legacy.cart=true
    echo hunter2 | serin secret set shop/prod db.password; serin namespace create shop routes.yaml; serin publish shop/prod
    serin set shop/prod checkout.timeout=5s feature.gift-cards=true; serin unset shop/prod legacy.cart`);
  await me.signIn(shop.user("ada", "owner"), shop.path("prod"));
  await expect(me.row("legacy.cart")).toContainText("Deleted, unpublished");
  await expect(me.row("checkout.timeout").getByRole("deletion")).toHaveText("30s");
  await me.inspect("namespace");

  await me.button("中文").click();
  await expect(me.main).toContainText("生产环境：prod");
  await me.inspect("chinese");
  await me.button("深色").click();
  await me.page.reload();

  await expect(me.main).toContainText("3 项未发布");
  await expect(me.page.locator("html")).toHaveAttribute("lang", "zh-CN");
  await expect(me.page.locator("html")).toHaveAttribute("data-mantine-color-scheme", "dark");
});
