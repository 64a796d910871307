import { library } from "../../tsup.base";

export default library(["src/index.ts", "src/delta/index.ts", "src/z3.ts"]);
