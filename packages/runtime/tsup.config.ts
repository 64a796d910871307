import { library } from "../../tsup.base";

export default library(["src/index.ts", "src/hosting.ts", "src/providers/index.ts"]);
