/** The dashboard in real Chromium. With SOMA_CHROMIUM set, as in CI, these tests fail rather than skip. */
import type { Browser, Page } from "playwright-core";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { CHROMIUM, launchChromium, NO_CHROMIUM } from "./chromium";
import { servedShop, shop } from "./support";

if (!CHROMIUM) process.stderr.write(`\n${NO_CHROMIUM}\n`);

describe.skipIf(!CHROMIUM)("in Chromium", () => {
  let browser: Browser;
  beforeAll(async () => {
    browser = await launchChromium();
  });
  afterAll(() => browser?.close());

  /** `troubles` gathers script errors, breaches of the page's policy, and requests for anything but `/__soma`. */
  async function visit(origin: string, path: string) {
    const page = await browser.newPage();
    onTestFinished(() => page.close());
    page.setDefaultTimeout(60_000);
    const troubles: string[] = [];
    page.on("pageerror", ({ message }) => troubles.push(message));
    page.on("console", (line) => /\b401\b/.test(line.text()) || troubles.push(line.text()));
    page.on("request", (request) => request.url().startsWith(`${origin}/__soma`) || troubles.push(request.url()));
    await page.clock.install();
    await page.goto(origin + path);
    return { page, troubles };
  }

  const rowsOf = async (page: Page, selector: string) =>
    (await page.locator(`${selector} tbody tr`).allInnerTexts()).map((row) => row.replace(/\s+/g, " ").trim());

  test("it draws and counts each machine, and shows history, findings and budgets", async () => {
    const old = await servedShop({}, shop("placed -> gone"));
    await old.go("o-0", "gone");
    const location = { file: "app.cell", line: 3, column: 1 };
    const finding = {
      property: "never",
      verdict: "failed",
      cell: "Shop",
      message: "`<b>` is reached",
      location,
    } as const;
    const { url, go } = await servedShop({ directory: old.directory, findings: async () => [finding] });
    for (const id of ["o-1", "o-2", "o-3"]) await go(id, "review");
    await go("o-1", "paid");

    const { page, troubles } = await visit(url, "/__soma");
    expect(await page.locator("svg text").allTextContents()).toEqual(["placed", "review", "paid", "2", "1"]);
    expect(await rowsOf(page, ".counts")).toEqual(["placed 0", "review 2", "paid 1", "gone not in the program 1"]);
    expect(await rowsOf(page, "#findings")).toEqual(["Shop never <b> is reached app.cell:3"]);
    expect(await rowsOf(page, "#budgets")).toEqual(["Shop latency 2000 ms 500 ms nap"]);

    await page.getByPlaceholder("Instance id").fill("o-1");
    await page.getByRole("button", { name: "Show history" }).click();
    await page.getByText("o-1 of Shop is in paid.").waitFor();
    expect((await rowsOf(page, "#history")).map((row) => row.slice(20))).toEqual(["placed → review", "review → paid"]);
    await page.getByRole("link", { name: "health" }).click();
    await page.waitForURL(`${url}/__soma/health`);
    expect(troubles.filter((trouble) => !/favicon|404/.test(trouble))).toEqual([]);
  });

  test("a stored id stays text, in the page and in its link", async () => {
    const id = `"'><img src=x><script>document.title="x"</script> &amp; #?&cell=a+b%41`;
    const { url, go } = await servedShop();
    await go(id, "review");
    const { page, troubles } = await visit(url, "/__soma/");
    await page.getByRole("link", { name: id, exact: true }).click();
    expect(await page.locator("#history p").textContent()).toBe(`${id} of Shop is in review.`);
    expect([await page.locator("body img, body script").count(), await page.title()]).toEqual([0, "Shop · Soma"]);
    expect(troubles).toEqual([]);
  });

  test("with a token it asks once, follows links, keeps itself live, and says when it cannot", async () => {
    const { url, go, close } = await servedShop({ token: "secret" });
    await go("o-1", "review");
    const { page, troubles } = await visit(url, "/__soma/");
    await page.getByLabel("Token").fill("wrong");
    await page.keyboard.press("Enter");
    await page.getByText("That is not this service's token.").waitFor();
    await page.getByLabel("Token").fill("secret");
    await page.keyboard.press("Enter");
    await page.getByRole("link", { name: "metrics" }).click();
    await page.getByText("soma_instances").waitFor();
    await page.goBack();
    await page.getByRole("link", { name: "o-1" }).click();
    await page.getByText("o-1 of Shop is in review.").waitFor();
    expect([page.url(), await page.context().cookies()]).toEqual([`${url}/__soma/?cell=Shop&id=o-1`, []]);

    await page.getByLabel("live").check();
    await go("o-1", "paid");
    await page.clock.fastForward(5000);
    await page.getByText("o-1 of Shop is in paid.").waitFor();
    expect(troubles).toEqual([]);
    await close();
    await page.clock.fastForward(5000);
    await page.getByText("This page is out of date").waitFor();
  });
});
