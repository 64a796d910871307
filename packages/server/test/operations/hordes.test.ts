import { expect, test } from "vitest";
import { held } from "../../../runtime/test/agents/support";
import { servedShop } from "./support";

const CREW = `cell Crew {
  on _work(n: Int) { return n }
  on gather() { return horde(_work, [1, 2, 3], map("budget_tokens", 1500)) }
  on hold() { horde(_work, [1])  sleep(1) }
}`;

test("the committed hordes are listed, also while a handler holds the lock", async () => {
  const [entry, exit] = [held(), held()];
  const sleep = async () => {
    entry.give();
    await exit.step();
  };
  const { url, post } = await servedShop({ schedule: false, host: { sleep } }, CREW);
  const read = async (path: string) => (await fetch(`${url}/__soma/${path}`)).text();
  expect([await read("hordes"), await read("")]).toEqual(["[]", expect.not.stringContaining("Ceiling")]);
  await post("/gather");
  const holding = post("/hold");
  await entry.step();
  const [list, page] = [JSON.parse(await read("hordes")), await read("")];
  exit.give();
  await holding;
  const counts = { total: 3, queued: 3, running: 0, done: 0, failed: 0, cancelled: 0, tokens: 0, budget_tokens: 1500 };
  expect(list).toEqual([{ id: "Crew:h1", target: "Crew._work", status: { state: "running", ...counts } }]);
  expect(page).toMatch(/<td>Crew:h1<\/td><td>Crew._work<\/td>.*running.*<td>1,500<\/td>/);
});
