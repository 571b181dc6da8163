import type { Locator } from "@playwright/test";

import { expect, test } from "./fixtures";

function report(what: string, milliseconds: number[]): void {
  const sorted = milliseconds.toSorted((a, b) => a - b);
  const at = (share: number) => sorted[Math.ceil(share * sorted.length) - 1].toFixed(0);
  console.log(`${what}: median ${at(0.5)} ms, worst ${at(1)} ms, of ${sorted.length}`);
}

/** For each key, the time from its press until the next frame has been painted. */
async function typingDelays(input: Locator, text: string): Promise<number[]> {
  const delays: number[] = [];
  for (const key of text) {
    const timer = await input.evaluateHandle((element) => ({
      delay: new Promise<number>((resolve) => {
        const time = ({ timeStamp }: Event) =>
          requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - timeStamp)));
        element.addEventListener("keydown", time, { once: true });
      }),
    }));
    await input.press(key);
    delays.push(await timer.evaluate(({ delay }) => delay));
  }
  return delays;
}

test("a namespace of 5,000 keys", async ({ shop, me }) => {
  shop.sh(`seq 5000 | sed 's/.*/key.&=value-&/' | serin import shop/dev -; serin publish shop/dev`);
  await me.signIn(shop.user("ada", "owner"));

  const openings: number[] = [];
  for (let i = 0; i < 9; i++) {
    await me.go(shop.path());
    const shown = await me.page.waitForFunction(
      () => document.querySelector("td") && performance.now(),
    );
    openings.push(Number(await shown.jsonValue()));
  }
  report("Loading the page", openings);

  const frames = await me.main.getByRole("group", { name: "Keys" }).evaluate(async (table) => {
    const gaps: number[] = [];
    for (let last = await new Promise(requestAnimationFrame); gaps.length < 300;) {
      table.scrollBy(0, 120);
      const now = await new Promise(requestAnimationFrame);
      gaps.push(now - last);
      last = now;
    }
    return gaps;
  });
  report("A frame while scrolling", frames);

  report(
    "A key in the filter",
    await typingDelays(me.page.getByLabel("Filter keys and values"), "value-4321"),
  );
  await expect(me.main.getByRole("row")).toHaveCount(2);

  await me.follow("Text");
  report(
    "A key in the editor",
    await typingDelays(
      me.page.getByRole("textbox", { name: "The draft as text" }),
      "abcdefghij".repeat(5),
    ),
  );
});
