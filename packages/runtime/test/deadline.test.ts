/** Work that would run for minutes or hours is stopped at the deadline, also where no loop counts many rounds. */
import { expect, onTestFinished, test, vi } from "vitest";
import { open } from "./support";

/** Each look at the clock finds it a second later, so the deadline passes after a few. */
async function run(body: string) {
  const app = await open(`cell App { on takes(xs: List<Float>) { 1 }  on main() { ${body} } }`, { deadline: 10_000 });
  let now = 0;
  const clock = vi.spyOn(performance, "now").mockImplementation(() => (now += 1000));
  onTestFinished(() => clock.mockRestore());
  return app.call("main");
}

test.each(["n * n", "xs == xs", "xs + xs", '"{xs}"', "takes(xs)", "let ys = xs  ys[0] = 1"])(
  "a few hundred rounds of `%s`",
  async (step) => {
    const body = `let n = shl(1, 64)  let xs = [1, 2]  for i in range(0, 300) { ${step} }`;
    await expect(run(body)).rejects.toMatchObject({ kind: "deadline" });
  },
);

test.each([
  "pow_mod(3, shl(1, 100), ipow(7, 100))",
  'regex_count(pad_left("", 100, "a"), "a*b|a")',
  'regex_replace(pad_left("", 100, "a"), "a*b|a", "")',
])("one call of %s", async (call) => {
  await expect(run(call)).rejects.toMatchObject({ kind: "deadline" });
});

test("cheap steps do not look at the clock", async () => {
  expect(await run("let n = 0  for i in range(0, 300) { n += i }  n")).toBe(44850);
});
