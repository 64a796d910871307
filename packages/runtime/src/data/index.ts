/** What `soma data` does to a project's stored data. All of it is safe beside a live server. */
export { databaseFile } from "../storage/sqlite/files";
export type { RecordedTransition } from "../storage/storage";
export { auditData } from "./audit";
export { backUpData } from "./backup";
export { dropData } from "./drop";
export type { DataFinding } from "./findings";
export { moveInstance, resetInstance } from "./migrate";
export { type InstanceView, viewData } from "./view";
