/**
 * The dashboard's script, which only fetches the page again: to send a token, which a browser cannot do when it
 * follows a link, and to keep it live. The token stays in the tab's session storage, never in a URL or a cookie.
 */
export const SCRIPT = `
const REFRESH_MS = 5000;
const received = new Map();

function tell(trouble) {
  document.getElementById("trouble").textContent = trouble;
}

function remember() {
  for (const section of document.querySelectorAll("section")) received.set(section.id, section.outerHTML);
}

function showPage(page) {
  const ids = (root) => [...root.querySelectorAll("section")].map(({ id }) => id).join();
  if (ids(page) !== ids(document)) {
    document.title = page.title;
    document.body.replaceWith(page.body);
    return start();
  }
  // Whatever has not changed, or is being typed in, is left as it is.
  for (const section of page.querySelectorAll("section")) {
    const old = document.getElementById(section.id);
    if (received.get(section.id) === section.outerHTML || old.querySelector("input:focus")) continue;
    received.set(section.id, section.outerHTML);
    old.replaceWith(section);
  }
}

function showText(text) {
  const block = Object.assign(document.createElement("pre"), { textContent: text });
  document.querySelector("section").replaceChildren(block);
}

async function load() {
  const token = sessionStorage.getItem("soma-token");
  try {
    const response = await fetch(location.href, { headers: token ? { Authorization: "Bearer " + token } : {} });
    const text = await response.text();
    if (response.status === 401) {
      sessionStorage.removeItem("soma-token");
      return document.getElementById("sign-in") ? tell("That is not this service's token.") : location.reload();
    }
    tell(response.ok ? "" : "The server answered " + response.status + ": " + text);
    if (!response.ok) return;
    const isPage = response.headers.get("Content-Type").startsWith("text/html");
    if (isPage) showPage(new DOMParser().parseFromString(text, "text/html"));
    else showText(text);
  } catch (error) {
    tell("This page is out of date: " + error.message);
  }
}

function start() {
  remember();
  const live = document.getElementById("live");
  if (live) {
    live.checked = sessionStorage.getItem("soma-live") === "true";
    live.addEventListener("change", () => {
      sessionStorage.setItem("soma-live", live.checked);
      if (live.checked) load();
    });
  }
  document.querySelector("#sign-in form")?.addEventListener("submit", (event) => {
    event.preventDefault();
    sessionStorage.setItem("soma-token", event.target.querySelector("input").value.trim());
    load();
  });
}

start();
if (document.getElementById("sign-in") && sessionStorage.getItem("soma-token")) load();
setInterval(() => !document.hidden && document.getElementById("live")?.checked && load(), REFRESH_MS);
`;
