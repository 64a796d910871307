/** Every folder of examples/ is a project that a reader may copy, so each must be clean. */
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { ROOT } from "../workspace";
import { foldersIn, read, soma } from "./support";

describe.each(foldersIn("examples"))("examples/%s", (name) => {
  const project = join(ROOT, "examples", name);

  test("checks without warnings", () => {
    expect(soma(project, ["check"])).toEqual({ status: 0, stdout: "CHECK OK — 1 program\n", stderr: "" });
  });

  const replicates = read(`examples/${name}/app.cell`).includes("shard:");

  if (replicates) {
    test("leaves nothing unproven but its replication", () => {
      const { findings } = JSON.parse(soma(project, ["verify", "--json"]).stdout);
      const open = findings.filter(({ verdict }: { verdict: string }) => verdict !== "proven");
      expect(open).toMatchObject([{ property: "scale", verdict: "unproven" }]);
    });
  } else {
    test("verifies strictly, with properties of its own", () => {
      const { status, stdout } = soma(project, ["verify", "--strict", "--json"]);
      expect(status, stdout).toBe(0);
      expect(JSON.parse(stdout).findings).toContainEqual(
        expect.objectContaining({ property: "precedence", verdict: "proven" }),
      );
    });
  }

  test("passes its tests", () => {
    expect(soma(project, ["test"])).toMatchObject({ status: 0, stdout: expect.stringContaining("TEST OK") });
  });

  test("is listed in the README", () => {
    expect(read("examples/README.md")).toContain(`](${name}/`);
  });
});
