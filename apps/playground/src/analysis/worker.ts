/** The worker's script: one analysis for each question. A fault reaches the page as the worker's `error` event. */
import { analyse } from "./analyse";
import type { Question } from "./analysis";

addEventListener("message", ({ data }: MessageEvent<Question>) => {
  analyse(data).then((analysis) => postMessage(analysis), reportError);
});
