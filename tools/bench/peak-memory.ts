/** The most memory that this process has used. It imports nothing, since its text is also run in other processes. */
export function peakMemory(): number {
  // On Linux `maxRSS` starts at that of the parent process, which may be far larger.
  if (process.platform !== "linux") return 1024 * process.resourceUsage().maxRSS;
  const status = process.getBuiltinModule("node:fs").readFileSync("/proc/self/status", "utf8");
  return 1024 * Number(/VmHWM:\s*(\d+)/.exec(status)?.[1]);
}
