import { library } from "../../tsup.base";

export default library(["src/index.ts", "src/data/index.ts", "src/hosting.ts", "src/providers/index.ts"]);
