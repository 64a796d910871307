import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { somaServe } from "../../cli/test/serving";
import { folder } from "../../cli/test/soma";

test("soma-serve is soma serve", async () => {
  const program = fileURLToPath(new URL("../dist/soma-serve.js", import.meta.url));
  const { post, stop } = await somaServe(folder({ "a.cell": "cell A { on one() { 1 } }" }), ["a.cell"], {}, [program]);
  expect((await post("/one")).json).toEqual({ result: 1 });
  expect(await stop("SIGTERM")).toBe(0);
});
