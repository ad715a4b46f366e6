// Ask the server to run a task, and follow its events.

// A busy server waits a little before it says so, and what keeps it busy is often this page's own.
const [BUSY, MOST_TRIES] = [429, 15];

/** Resolves to the last result. Aborting `signal` closes the connection, which stops the task. */
export async function ask(task, body, { signal, onProgress, onNote, onResult } = {}) {
  let last = null;
  for await (const event of events(task, body, signal)) {
    signal?.throwIfAborted();
    if (event.error) throw new Error(event.error);
    if (event.progress) onProgress?.(event.progress);
    if (event.note) onNote?.(event.note);
    if (event.result) {
      last = event.result;
      onResult?.(last);
    }
  }
  signal?.throwIfAborted();
  if (!last) throw new Error("the server gave no answer");
  return last;
}

async function* events(task, body, signal) {
  try {
    const headers = { "content-type": "application/json" };
    const request = { method: "POST", headers, body: JSON.stringify(body), signal };
    // The page's own address carries the token, if the server wants one.
    const address = `api/${task}${location.search}`;
    let response = await fetch(address, request);
    for (let tries = 1; response.status === BUSY && tries < MOST_TRIES; tries += 1)
      response = await fetch(address, request);
    if (!response.ok) {
      yield { error: (await response.text()) || `the server said ${response.status}` };
      return;
    }
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    let pending = "";
    for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
      const lines = (pending + chunk.value).split("\n");
      pending = lines.pop();
      yield* lines.map((line) => JSON.parse(line));
    }
  } catch (cause) {
    signal?.throwIfAborted();
    throw new Error("the server cannot be reached; is crossword-cp serve still running?", {
      cause,
    });
  }
}

/** A line of questions in which only the newest matters. */
export class Latest {
  #controller = new AbortController();
  #running = Promise.resolve();

  /** Abandon the question before, and give the signal for the next. */
  next() {
    this.cancel();
    this.#controller = new AbortController();
    return this.#controller.signal;
  }

  cancel() {
    this.#controller.abort();
  }

  /** Run `action(signal)` after a pause and after the action before, unless a newer one comes. */
  soon(milliseconds, action, onError) {
    const signal = this.next();
    const run = async () => {
      try {
        if (!signal.aborted) await action(signal);
      } catch (error) {
        if (!signal.aborted) onError(error);
      }
    };
    setTimeout(() => (this.#running = this.#running.then(run)), milliseconds);
  }
}
