/** The dashboard's style sheet. It is part of the page, and uses the system's fonts, so nothing is fetched. */
export const STYLE = `
:root { --ink: #1e293b; --faint: #5b6b80; --line: #e2e8f0; --accent: #0f766e; }
* { box-sizing: border-box; }
body { margin: 0; background: #f4f6f8; color: var(--ink); font: 14px/1.5 system-ui, sans-serif; }
code, time, pre, .id { font: 12.5px/1.5 ui-monospace, Menlo, Consolas, "DejaVu Sans Mono", monospace; }
a { color: var(--accent); }
small, .aside, time, th { color: var(--faint); font-weight: 400; }

header { display: flex; flex-wrap: wrap; align-items: baseline; gap: 4px 20px; background: var(--ink); color: #fff;
  padding: 14px max(16px, 50% - 564px); }
h1 { margin: 0 auto 0 0; font-size: 18px; }
h1 a { color: inherit; text-decoration: none; }
h1 small { margin-left: 6px; color: #a8b5c7; font-size: 13px; }
nav { display: flex; flex-wrap: wrap; gap: 18px; }
nav a { color: #99f6e4; }
#trouble { margin: 0; padding: 8px 16px; background: #fee2e2; color: #991b1b; text-align: center; }
#trouble:empty { display: none; }

main { display: grid; gap: 16px; max-width: 1160px; margin: 0 auto; padding: 16px; }
section { padding: 16px 20px; overflow-x: auto; background: #fff; border: 1px solid var(--line); border-radius: 10px; }
h2 { margin: 0 0 10px; font-size: 16px; }
h2 small { margin-left: 6px; font-size: 13px; }
.machine { display: flex; flex-wrap: wrap; gap: 16px 32px; }
.machine > * { flex: 1 1 420px; min-width: 0; }
figure { margin: 0; align-self: center; text-align: center; }
svg { max-width: 100%; height: auto; }

table { width: 100%; margin-bottom: 14px; border-collapse: collapse; }
th, td { padding: 4px 14px 4px 0; border-bottom: 1px solid var(--line); text-align: left; vertical-align: baseline; }
th { font-size: 12px; }
time { white-space: nowrap; }
.id { overflow-wrap: anywhere; white-space: pre-wrap; }
td .id { display: block; max-height: 4.5em; overflow: hidden; }
.counts td:nth-child(2) { width: 45%; }
.counts tr > :last-child { padding-right: 0; text-align: right; font-variant-numeric: tabular-nums; }
progress { appearance: none; width: 100%; min-width: 80px; height: 8px; vertical-align: middle; border: 0;
  border-radius: 4px; overflow: hidden; background: #eef2f6; }
progress::-webkit-progress-bar { background: none; }
progress::-webkit-progress-value { background: var(--accent); }
progress::-moz-progress-bar { background: var(--accent); }

summary { padding: 4px 0; cursor: pointer; }
.tag { padding: 2px 9px; border-radius: 10px; font-size: 12px; font-weight: 600; white-space: nowrap; }
.good { background: #d1fae5; color: #065f46; }
.bad { background: #fee2e2; color: #991b1b; }
.doubtful { background: #fef3c7; color: #854d0e; }
.plain { background: var(--line); }

form { display: flex; gap: 8px; max-width: 560px; }
form input, button { padding: 6px 12px; border: 1px solid #cbd5e1; border-radius: 6px; font: inherit; }
form input { flex: 1; min-width: 0; }
button { border-color: var(--accent); background: var(--accent); color: #fff; cursor: pointer; }
`;
