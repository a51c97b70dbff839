// Requests to the service that served this page.

import { ask } from "./dom.js";

const TOKEN = "cavil.token";
const RETRIES = 30;

class Unreachable extends Error {}

/** Asks for the token when it is needed, unless `isQuiet`. An error status is left to the caller. */
async function send(method, path, { body, isQuiet, ...more } = {}) {
  for (;;) {
    const token = sessionStorage.getItem(TOKEN);
    const headers = { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${token}` }) };
    const response = await fetch(path, { method, headers, body: body && JSON.stringify(body), ...more }).catch(() => {
      throw new Unreachable("The service cannot be reached.");
    });
    if (response.status !== 401 || isQuiet) return response;
    const given = await ask({
      title: token ? "That token is wrong" : "This service needs a token",
      text: "Its operator has it. It is kept until you close this tab.",
      button: "Use it",
      type: "password",
      value: "",
    });
    if (given === null) return response;
    // A header can hold nothing else.
    sessionStorage.setItem(TOKEN, given.replace(/[^ -~]/g, "?").trim());
  }
}

async function insist(method, path, options) {
  const response = await send(method, path, options);
  if (response.ok) return response;
  const { message = `status ${response.status}` } = await response.json().catch(() => ({}));
  throw new Error(`The service refused: ${message}.`);
}

export async function actors() {
  return (await (await insist("GET", "v1/actors")).json()).actors;
}

/** The errors and warnings that reading a problem gives. Nothing is checked. */
export async function faults(check, signal) {
  const response = await send("POST", "v1/check", { body: { ...check, only: [] }, signal, isQuiet: true });
  const { diagnostic, warnings = [] } = await response.json();
  return [diagnostic, ...warnings].filter((it) => it?.location);
}

export class Job {
  #path;

  static async submit(work) {
    const job = new Job();
    const response = await insist("POST", "v1/jobs", { body: { ...work, with: ["html"] } });
    job.#path = `v1/jobs/${(await response.json()).id}`;
    return job;
  }

  /** Each state until the end, with the new events. `isFresh` says that they start again. */
  async *states() {
    let [seen, attempt, failures] = [0, 0, 0];
    for (;;) {
      let state;
      try {
        state = await (await insist("GET", `${this.#path}?after=${seen}&wait=20`)).json();
      } catch (error) {
        // The job outlives a restart of the service.
        if (!(error instanceof Unreachable) || ++failures > RETRIES) throw error;
        yield { state: "unreachable", events: [] };
        await new Promise((resolve) => setTimeout(resolve, 1000));
        continue;
      }
      const isFresh = state.attempt !== attempt;
      if (isFresh && seen > 0) {
        seen = 0;
        continue;
      }
      [seen, attempt, failures] = [seen + state.events.length, state.attempt, 0];
      yield { ...state, isFresh };
      if (state.state !== "queued" && state.state !== "running") return;
    }
  }

  async cancel() {
    await insist("POST", `${this.#path}/cancel`);
  }

  async artifacts() {
    return (await insist("GET", `${this.#path}/artifacts`)).blob();
  }

  forget() {
    send("DELETE", this.#path, { isQuiet: true, keepalive: true }).catch(() => {});
  }
}
