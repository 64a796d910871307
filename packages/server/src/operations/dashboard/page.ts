/** The frame around the dashboard's sections, and the page that asks for a token. */
import { createHash } from "node:crypto";
import { type Content, Html, html } from "./html";
import { SCRIPT } from "./script";
import { STYLE } from "./style";

/** Should stored text ever get into the markup, it could still run nothing and load nothing. */
const POLICY = [
  "default-src 'none'",
  `script-src ${hashOf(SCRIPT)}`,
  `style-src ${hashOf(STYLE)}`,
  "img-src data:",
  "connect-src 'self'",
  "form-action 'self'",
  "base-uri 'none'",
  "frame-ancestors 'none'",
].join("; ");

export const PAGE_HEADERS = { "Content-Type": "text/html; charset=utf-8", "Content-Security-Policy": POLICY } as const;

/** The icon is empty so that a browser does not ask the program for `/favicon.ico`. */
export function page(title: string, header: Html, sections: readonly Html[]): string {
  return html`<!doctype html>
<html lang="en">
<head>
  <meta charset="utf-8">
  <meta name="viewport" content="width=device-width, initial-scale=1">
  <title>${title}</title>
  <link rel="icon" href="data:,">
  <style>${new Html(STYLE)}</style>
  <script type="module">${new Html(SCRIPT)}</script>
</head>
<body>
  <header>${header}</header>
  <p id="trouble" role="alert"></p>
  <main>${sections}</main>
</body>
</html>
`.markup;
}

export function framed(id: string, title: Content, content: Content): Html {
  return html`<section id="${id}"><h2>${title}</h2>${content}</section>`;
}

/** It says nothing about the program. Its input has no name, so that without the script no token gets into a URL. */
export function signInPage(): string {
  const form = html`<form>
    <input type="password" aria-label="Token" placeholder="Token" autocomplete="off" required autofocus>
    <button>Open</button>
  </form>
  <p class="aside">It is the value of the variable that <code>token_env</code> names. This tab keeps it until it closes.</p>`;
  return page("Soma", html`<h1>Soma</h1>`, [framed("sign-in", "This service needs its token", form)]);
}

function hashOf(text: string): string {
  return `'sha256-${createHash("sha256").update(text).digest("base64")}'`;
}
