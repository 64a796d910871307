/** The built page in real Chromium, opened from its file with the network off. */
import type { Browser } from "playwright-core";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { CHROMIUM, launchChromium, NO_CHROMIUM } from "../../../packages/server/test/operations/chromium";

const PAGE = new URL("../dist/index.html", import.meta.url).href;

if (!CHROMIUM) process.stderr.write(`\n${NO_CHROMIUM}\n`);

describe.skipIf(!CHROMIUM)("in Chromium", () => {
  let browser: Browser;
  beforeAll(async () => {
    browser = await launchChromium();
  });
  afterAll(() => browser?.close());

  /** A script error, a breach of the page's policy or a request to a server fails the test. */
  async function visit() {
    const page = await browser.newPage({ offline: true, viewport: { width: 1280, height: 860 } });
    page.setDefaultTimeout(60_000);
    const troubles: string[] = [];
    page.on("pageerror", ({ message }) => troubles.push(message));
    page.on("console", (line) => troubles.push(line.text()));
    page.on("request", (request) => /^(file|blob|data):/.test(request.url()) || troubles.push(request.url()));
    onTestFinished(async () => {
      await page.close();
      expect(troubles).toEqual([]);
    });
    const settled = () => page.locator('#results[aria-busy="false"]').waitFor();
    const texts = (selector: string) => page.locator(selector).allTextContents();
    await page.goto(PAGE);
    await settled();
    return {
      page,
      settled,
      texts,
      verdict: () => page.getByRole("status").innerText(),
      highlighted: () => texts('#machines g:has(rect[stroke="#c62828"]) text'),
      async write(file: string, text: string) {
        await page.getByRole("textbox", { name: file }).press("ControlOrMeta+a");
        await page.keyboard.insertText(text);
        await settled();
      },
    };
  }

  test("it opens on a counterexample, which goes when the edge is deleted", async () => {
    const { page, settled, texts, verdict, highlighted } = await visit();
    expect(await verdict()).toMatch(/^Verify failed 1 failed, \d+ proven$/);
    expect(await texts(".trail")).toEqual(["new → placed → packed → shipped"]);
    expect(await highlighted()).toEqual(["new", "placed", "packed", "shipped"]);
    expect(await texts(".cm-content .keyword")).toEqual(expect.arrayContaining(["cell", "state", "invariant"]));
    expect(await texts(".cm-content .builtin")).toContain("transition");
    if (process.env.SOMA_SCREENSHOT) await page.screenshot({ path: process.env.SOMA_SCREENSHOT });

    await page.locator(".cm-line", { hasText: "placed -> packed" }).click();
    await page.keyboard.press("ControlOrMeta+Shift+k");
    await settled();
    expect(await verdict()).toMatch(/^Verify OK \d+ proven$/);
    expect(await highlighted()).toEqual([]);
    expect(await texts(".cm-lintRange")).toEqual([]);
  });

  test("a mistake in either file is underlined where it is, and a click leads there", async () => {
    const { page, texts, verdict, write } = await visit();
    await write("soma.toml", '# 🚚\n[verify]\nnever = ["shiped"]');
    expect(await texts('[id="soma.toml"] .cm-lintRange-error')).toEqual(['"shiped"']);
    expect(await texts("#remarks .error .fix")).toEqual([expect.stringContaining("Did you mean shipped?")]);

    await write("app.cell", 'cell A {\r\n  on f(amount: Int) { print("🚚", amuont) }\r\n}');
    expect(await verdict()).toBe("Check failed 1 error");
    expect(await texts(".cm-lintRange-error")).toEqual(["amuont"]);
    expect(await page.locator("#machines.stale svg").count()).toBe(1);
    await page.locator("#remarks .error").click();
    expect(await page.evaluate("getSelection().toString()")).toBe("amuont");
  });

  test("each counterexample is drawn when it is chosen", async () => {
    const { page, settled, highlighted, write } = await visit();
    await write("soma.toml", '[verify]\nnever = ["refunded"]\n[verify.before.cancelled]\nrequires = ["paid"]');
    expect(await highlighted()).toEqual(["new", "placed", "paid", "refunded"]);
    await page.locator("#remarks .failed", { hasText: "precedence" }).click();
    await settled();
    expect(await highlighted()).toEqual(["new", "placed", "cancelled"]);
  });

  test("a program's text stays text, in messages and in the picture", async () => {
    const { page, texts, write } = await visit();
    const markup = "</text><img src=x><b>&amp;";
    await write("soma.toml", `[verify]\nnever = ["${markup}"]`);
    await write("app.cell", `cell A { state s { a -> b { guard { _id != "${markup}" } } } }`);
    expect((await texts("#remarks .error .message")).join()).toContain(markup);
    expect((await texts("#machines text")).join("").replaceAll(" ", "")).toContain(markup.replaceAll(" ", ""));
    expect(await page.locator("#results :is(img, b)").count()).toBe(0);
  });

  test("a rule is never shown as proven, and a machine too large to draw is still verified", async () => {
    const { texts, verdict, write } = await visit();
    const chain = Array.from({ length: 120 }, (_, index) => `s${index}`).join("\n-> ");
    await write("soma.toml", "# nothing");
    await write("app.cell", `cell A { memory { n: Map<String, Int> } prove { few: n.len < 2 } state s { ${chain} } }`);
    expect(await verdict()).toMatch(/^Partly proven/);
    expect(await texts("#remarks .unproven strong")).toContain("rule");
    expect(await texts("#remarks .proven strong")).toContain("liveness");
    expect(await texts("figure p")).toEqual([expect.stringContaining("120 states")]);
  });

  test("the other examples pass, and opening one can be undone", async () => {
    const { page, settled, texts, verdict } = await visit();
    const [, ...names] = await texts("option");
    await page.getByRole("combobox").selectOption(names[0]);
    await page.getByRole("textbox", { name: "app.cell" }).press("ControlOrMeta+z");
    expect(await texts(".cm-line")).toContain("cell Orders {");
    for (const name of names.toReversed()) {
      await page.getByRole("combobox").selectOption(name);
      await settled();
      expect(await verdict(), name).toMatch(/^(Verify OK|Partly proven) /);
    }
  });
});
