// The service's routes. Whatever goes wrong becomes a Fault.

import { language } from "./language.js";
import { recall } from "./storage.js";

const MAX_FILE_BYTES = 64 * 1024 * 1024;
const CHECK_SECONDS = 20;
const SCAN_SECONDS = 120;
const STATES = {
  401: "key-required",
  413: "too-large",
  415: "unsupported",
  422: "damaged",
  429: "rate-limited",
  503: "busy",
};

/** `state` names one of the words' `faults`; `detail` is the service's own sentence. */
export class Fault extends Error {
  constructor(state, { detail, wait } = {}) {
    super(state);
    Object.assign(this, { state, detail, wait });
  }
}

export const check = (text, signal) => post("v1/check", { url: wellFormed(text), explain: true }, signal);

export const report = (url, label) => post("v1/reports", { url, label });

export async function scan(file, signal) {
  if (file.size > MAX_FILE_BYTES) throw new Fault("too-large");
  // A dropped folder, or a file that has gone, would otherwise fail as if the network had.
  await file
    .slice(0, 1)
    .arrayBuffer()
    .catch(() => Promise.reject(new Fault("damaged")));
  return post("v1/scan?explain=true", file, signal);
}

const wellFormed = (text) => text.replace(/\p{Surrogate}/gu, "\ufffd");

async function post(route, content, signal) {
  const isFile = content instanceof Blob;
  const headers = {
    "Accept-Language": language,
    "Content-Type": isFile ? "application/octet-stream" : "application/json",
  };
  if (recall("key")) headers.Authorization = `Bearer ${encodeURI(recall("key"))}`;

  signal?.throwIfAborted();
  const request = new AbortController();
  const abort = () => request.abort();
  const timer = setTimeout(abort, 1000 * (isFile ? SCAN_SECONDS : CHECK_SECONDS));
  signal?.addEventListener("abort", abort);
  let response, answer;
  try {
    const body = isFile ? content : JSON.stringify(content);
    response = await fetch(route, { method: "POST", headers, body, signal: request.signal });
    answer = await response.json();
  } catch {
    signal?.throwIfAborted();
    if (!response) throw new Fault("offline");
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener("abort", abort);
  }
  // A hotspot's sign-in page also answers 200.
  if (response.ok && (answer?.verdict ?? answer?.label)) return answer;
  const state = answer?.code === "payload-too-large" ? "too-large" : (STATES[response.status] ?? "failed");
  throw new Fault(state, { detail: answer?.detail, wait: Number(response.headers.get("Retry-After")) });
}
