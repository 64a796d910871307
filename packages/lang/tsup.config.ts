import { library } from "../../tsup.base";

export default library([
  "src/index.ts",
  "src/internal.ts",
  "src/diagram/index.ts",
  "src/format/index.ts",
  "src/syntax/tree.ts",
]);
