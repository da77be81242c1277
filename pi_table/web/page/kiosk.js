// Talking to the kiosk: whole views come down one stream, and requests go up as JSON.

import { byId, notice, words } from "./dom.js";

const SILENCE_MS = 10_000; // a stream can die unnoticed, so the kiosk sends heartbeats
const RETRY_MS = 1000;
const DOUBLE_TAP_MS = 350;
const QUESTION = 428;

let shownRevision, latestRevision, stream, isWaiting, isOff, ignoreTimer;

// A button speaks of the view that is on the screen, which lags behind while dice tumble.
export function setShownRevision(view) {
  shownRevision = view.revision;
}

// Ignores the finger for a moment, because other buttons may have come beneath it.
export function ignoreTapsBriefly() {
  document.body.classList.add("ignoring-taps");
  clearTimeout(ignoreTimer);
  ignoreTimer = setTimeout(() => document.body.classList.remove("ignoring-taps"), DOUBLE_TAP_MS);
}

// Gives {tab} if it was done, {question} if the kiosk asks back, and {} after a refusal.
export async function sendRequest(request) {
  if (isWaiting) return {};
  isWaiting = true;
  const revision = request.do === "PressButton" ? shownRevision : latestRevision;
  ignoreTapsBriefly();
  const timeout = new AbortController();
  const timer = setTimeout(() => timeout.abort(), SILENCE_MS);
  try {
    const response = await fetch("do", {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify({ ...request, revision }),
      signal: timeout.signal,
    });
    const text = await response.text();
    if (response.status === QUESTION) return { question: text };
    notice(response.ok ? "" : text);
    return response.ok ? { done: true, tab: text } : {};
  } catch {
    notice(words.offline);
    return {};
  } finally {
    clearTimeout(timer);
    isWaiting = false;
  }
}

// Calls onView with every view, until the link ends.
export async function follow(onView) {
  const reopen = () => document.hidden || stream?.abort();
  document.addEventListener("visibilitychange", reopen);
  for (const name of ["online", "offline"]) addEventListener(name, reopen);
  addEventListener("pageshow", (event) => event.persisted && reopen());
  for (;;) {
    stream = new AbortController();
    const began = Date.now();
    const refusal = await listen(stream, onView).catch(() => null);
    if (refusal?.status === 404) return;
    if (!isOff) byId("connection").textContent = refusal?.text || words.reconnecting || "…";
    await new Promise((wake) => setTimeout(wake, began + RETRY_MS - Date.now()));
  }
}

async function listen(controller, onView) {
  let timer;
  const restartTimer = () => {
    clearTimeout(timer);
    timer = setTimeout(() => controller.abort(), SILENCE_MS);
  };
  restartTimer();
  try {
    const { signal } = controller;
    const response = await fetch("views", { signal });
    if (!response.ok) return { status: response.status, text: await response.text() };
    Object.assign(words, await (await fetch("words", { signal })).json());
    const [reader, decoder] = [response.body.getReader(), new TextDecoder()];
    for (let rest = "", part; !(part = await reader.read()).done; restartTimer()) {
      const events = (rest + decoder.decode(part.value, { stream: true })).split("\n\n");
      rest = events.pop();
      const latest = events.filter((each) => each.startsWith("data:")).pop();
      const view = latest && JSON.parse(latest.slice("data:".length));
      if (view) [latestRevision, isOff] = [view.revision, view.isOff];
      const isStalled = events.pop() === ":stalled";
      byId("connection").textContent = isOff ? words.off : isStalled ? words.stalled : "";
      if (view) onView(view);
    }
  } finally {
    clearTimeout(timer);
  }
}
