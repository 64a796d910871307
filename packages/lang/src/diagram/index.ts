/** State machines as pictures. It is apart from the main entry because it loads a layout library. */
export { countingDiagram, type DiagramFormat, type DiagramOptions, drawMachine } from "./draw";
export { DiagramTooLargeError } from "./svg-layout";
